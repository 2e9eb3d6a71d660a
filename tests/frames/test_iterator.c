/* The synchronous iterator, and both on stacks and registers that make no sense. */
#include <signal.h>

#include "frames/activation.h"
#include "tests/frames/walk.h"

enum {
    THREAD_STACK_BYTES = 256 << 10,
    RANDOM_WALKS = 200000
};

static world w;
static walk seen;
static wt_exit_reason seen_reason;

static void look(void)
{
    wt_frame_iter iter;
    wt_frame_iter_init(&iter);
    finish_walk(&iter, &seen);
    seen_reason = wt_current_exit_reason();
}

static void look_from(void (*action)(void), int activations, int depth)
{
    seen = (walk){.count = SIZE_MAX};
    w = open_walk(activations, action);
    call(w.instance, "descend", depth);
}

static void assert_saw_nothing(void)
{
    assert_int_equal(seen.count, 0);
    assert_true(seen.was_whole);
    assert_int_equal(seen_reason, WT_EXIT_NONE);
}

TEST(a_thread_has_no_frames_before_or_after_a_call)
{
    look();
    assert_saw_nothing();
    look_from(look, 1, 0);
    assert_string_equal(seen.labels, "[import] host.bottom;descend;[entry];");
    look();
    assert_saw_nothing();
    close_world(&w);
}

static void *look_on_this_thread(void *unused)
{
    look();
    return unused;
}

static void look_on_another_thread(void)
{
    run_on_thread(THREAD_STACK_BYTES, look_on_this_thread, NULL);
}

TEST(a_thread_does_not_see_the_frames_of_another)
{
    look_from(look_on_another_thread, 1, 3);
    assert_saw_nothing();
    close_world(&w);
}

TEST(an_import_sees_every_activation)
{
    look_from(look, 2, 2);
    assert_string_equal(seen.labels, "[import] host.bottom;descend;descend;[entry];"
                                     "[import] host.bottom;descend;descend;descend;[entry];");
    assert_true(seen.was_whole);
    assert_int_equal(seen_reason, WT_EXIT_IMPORT_INTERP);

    uint32_t descend = find_function(w.module, "descend");
    for (size_t i = 1; i < seen.count; i++) {
        const wt_frame *frame = &seen.frames[i];
        assert_true(frame->stack_address > frame[-1].stack_address);
        assert_true(frame->fp > frame[-1].fp);
        if (frame->kind != WT_CODE_FUNCTION)
            continue;
        wt_place place;
        assert_true(wt_place_at(frame->site, &place));
        assert_ptr_equal(place.module, w.module);
        assert_int_equal(place.function_index, descend);
        const char *call = frame[-1].kind == WT_CODE_EXIT ? "call#2" : "call#1";
        assert_int_equal(place.offset, find_instruction(w.module, descend, call));
    }
    close_world(&w);
}

static void look_in_handler(int signal)
{
    (void)signal;
    look();
}

static void look_from_a_signal(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = look_in_handler}, NULL);
    raise(SIGUSR1);
}

TEST(a_handler_that_interrupts_an_import_needs_no_registers)
{
    look_from(look_from_a_signal, 1, 1);
    assert_string_equal(seen.labels, "[import] host.bottom;descend;descend;[entry];");
    assert_true(seen.was_whole);
    close_world(&w);
}

/* As a second signal handler would see them, on top of one that has interrupted the guest. */
static bool look_with_hidden_registers(const wt_registers *registers)
{
    wt_registers hidden = *registers;
    hidden.pc = (uintptr_t)look_with_hidden_registers;
    wt_frame_iter iter;
    wt_frame_iter_init_async(&iter, &hidden);
    finish_walk(&iter, &seen);
    return false;
}

TEST(a_walk_without_the_guests_registers_says_that_it_is_not_whole)
{
    w = open_walk(1, NULL);
    sample_hanging_guest(&w, look_with_hidden_registers);
    assert_string_equal(seen.labels, "[entry];");
    assert_false(seen.was_whole);
    close_world(&w);
}

/* Nonsense that is near enough to the truth to get past a careless check. */
static uintptr_t random_word(uint64_t *seed)
{
    uint64_t choice = next_random(seed);
    uintptr_t bits = next_random(seed);
    const wt_frame *frame = &seen.frames[bits % seen.count];
    uintptr_t nudge = (bits >> 32) % 64 - 32;
    wt_function_code code;
    wt_module_function_code(w.module, find_function(w.module, "hang"), &code);
    const uintptr_t words[] = {
        0,
        nudge,
        bits,
        bits >> 17,
        frame->pc,
        frame->pc + nudge,
        (uintptr_t)code.machine_code + code.machine_size -
            bits % wt_module_get_info(w.module).machine_bytes,
        frame->fp,
        frame->fp + nudge,
        frame->fp + nudge * sizeof bits,
        frame->fp - bits % (16 << 20) * sizeof bits,
        wt_this_thread.activation->stack_floor + nudge * sizeof bits,
    };
    return words[choice % WT_COUNT(words)];
}

static struct tally {
    unsigned long whole, cut, bad;
} walks;

/* Rising addresses within the stack are what makes a walk end. */
static void walk_nonsense(wt_frame_iter *iter)
{
    wt_frame frame;
    uintptr_t below = 0;
    int entries = 0;
    while (wt_frame_iter_next(iter, &frame)) {
        if (frame.stack_address <= below) {
            walks.bad++;
            return;
        }
        below = frame.stack_address;
        entries += frame.kind == WT_CODE_ENTRY;
    }
    walks.bad += entries != 2 || below != seen.frames[seen.count - 1].stack_address;
    ++*(wt_frame_iter_was_whole(iter) ? &walks.whole : &walks.cut);
}

static void walk_from_random_registers(uint64_t *seed)
{
    uintptr_t words[4];
    for (size_t i = 0; i < WT_COUNT(words); i++)
        words[i] = random_word(seed);
    wt_frame_iter iter;
    wt_frame_iter_init_async(&iter, &(wt_registers){words[0], words[1], words[2], words[3]});
    walk_nonsense(&iter);
}

static void try_random_registers(void)
{
    uint64_t seed = 1;
    look();
    for (int i = 0; i < RANDOM_WALKS; i++)
        walk_from_random_registers(&seed);
}

/* Damages up to a few frame records, and the words next to them, and then mends them. */
static void try_scribbled_stacks(void)
{
    uint64_t seed = 2;
    look();
    for (int i = 0; i < RANDOM_WALKS; i++) {
        struct {
            uintptr_t *at, was;
        } damage[8];
        size_t count = 1 + next_random(&seed) % WT_COUNT(damage);
        for (size_t j = 0; j < count; j++) {
            uintptr_t *record = (uintptr_t *)seen.frames[next_random(&seed) % seen.count].fp;
            damage[j].at = record - 1 + next_random(&seed) % 3;
            damage[j].was = *damage[j].at;
            *damage[j].at = random_word(&seed);
        }
        wt_frame_iter iter;
        wt_frame_iter_init(&iter);
        walk_nonsense(&iter);
        walk_from_random_registers(&seed);
        while (count--)
            *damage[count].at = damage[count].was;
    }
}

static void *descend(void *error)
{
    *(wt_error **)error = try_call(w.instance, "descend", 5, NULL);
    return NULL;
}

/* The main thread's stack grows on demand, and another's ends at a guard page. */
static void assert_walks_end_well(void (*action)(void))
{
    w = open_walk(2, action);
    for (int is_main = 0; is_main < 2; is_main++) {
        wt_error *error = NULL;
        walks = (struct tally){0};
        if (is_main)
            descend(&error);
        else
            run_on_thread(THREAD_STACK_BYTES, descend, &error);
        assert_ok(error);
        assert_int_equal(walks.bad, 0);
        assert_true(walks.whole > 0 && walks.cut > 0);
    }
    close_world(&w);
}

TEST(random_registers_never_fault_or_loop)
{
    assert_walks_end_well(try_random_registers);
}

TEST(a_scribbled_stack_never_faults_or_loops)
{
    assert_walks_end_well(try_scribbled_stacks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_has_no_frames_before_or_after_a_call),
        cmocka_unit_test(a_thread_does_not_see_the_frames_of_another),
        cmocka_unit_test(an_import_sees_every_activation),
        cmocka_unit_test(a_handler_that_interrupts_an_import_needs_no_registers),
        cmocka_unit_test(a_walk_without_the_guests_registers_says_that_it_is_not_whole),
        cmocka_unit_test(random_registers_never_fault_or_loop),
        cmocka_unit_test(a_scribbled_stack_never_faults_or_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
