/* Code ranges, the map that finds them, and its observers. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "frames/arch/layout.h"
#include "jit/module/module.h"
#include "tests/api/binary.h"
#include "tests/frames/stepper.h"
#include "tests/frames/walk.h"

/* Hand-written code of every kind, and enough functions for many batches. */
static void check_sample_modules(void (*check)(const wt_module *module))
{
    const wt_engine_options modes[] = {DEFAULTS, EXPLICIT_CHECKS};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        wt_engine *engine = new_engine(modes[i]);
        wt_module *modules[] = {load_fixture(engine, "frames/stepping"), NULL};
        assert_ok(compile_hex(engine, &modules[1],
                              "01 (01 60 01 7f 01 7f) 03 (#600 [600 00])"
                              "0a (#600 [200 (00 20 00 0b) (00 00 0b) (00 20 00 [150 10 $] 0b)])"));
        for (size_t j = 0; j < WT_COUNT(modules); j++) {
            check(modules[j]);
            wt_module_release(modules[j]);
        }
        wt_engine_release(engine);
    }
}

static void check_ranges_tile_the_code(const wt_module *module)
{
    const wt_code_segment *segment = &module->code;
    uintptr_t base = (uintptr_t)segment->base;
    uint32_t offset = 0;
    /* All that comes before the first range is what aligns it. */
    for (; offset < segment->ranges.items[0].begin; offset++)
        assert_null(wt_code_locate(base + offset).range);
    assert_true(offset < WT_ENTRY_ALIGNMENT);

    for (uint32_t i = 0; i < segment->ranges.count; i++) {
        const wt_code_range *range = &segment->ranges.items[i];
        uint32_t end = wt_code_range_end(segment, range);
        assert_int_equal(range->begin, offset);
        assert_in_range(range->data_at, range->begin + 1, end);
        for (; offset < end; offset++) {
            wt_code_location at = wt_code_locate(base + offset);
            assert_true(at.segment == segment && at.range == range && at.offset == offset);
        }
    }
    assert_int_equal(offset, wt_module_get_info(module).machine_bytes);
    assert_true(wt_code_locate(base + offset).segment != segment);
    assert_true(wt_code_locate(base - 1).segment != segment);
}

TEST(every_generated_byte_lies_in_exactly_one_range)
{
    check_sample_modules(check_ranges_tile_the_code);
}

/* The iterators rely on it, also for code that the stepping test does not run. */
static void check_returns(const wt_module *module)
{
    uintptr_t base = (uintptr_t)module->code.base;
    for (uint32_t i = 0; i < module->code.ranges.count; i++) {
        const wt_code_range *range = &module->code.ranges.items[i];
        uintptr_t pc = base + range->begin;
        while (pc < base + range->data_at) {
            instruction next = decode_instruction(pc);
            assert_int_equal(next.flow == FLOW_RETURN, pc == base + range->return_at);
            pc = next.end;
        }
        assert_int_equal(pc, base + range->data_at);
    }
}

TEST(a_range_returns_only_where_it_says)
{
    check_sample_modules(check_returns);
}

static void check_function_places(const wt_module *module)
{
    wt_module_info info = wt_module_get_info(module);
    bool *is_instruction = calloc(info.size, sizeof(bool));
    wt_function_code code;
    for (uint32_t i = info.imported_functions; wt_module_function_code(module, i, &code); i++) {
        char text[1];
        is_instruction[code.body_offset] = true;
        for (uint32_t at = code.first_instruction_offset; at < code.end_offset;) {
            is_instruction[at] = true;
            at = wt_module_print_instruction(module, at, text, sizeof text);
        }
        for (size_t at = 0; at < code.machine_size; at++) {
            wt_place place;
            assert_true(wt_place_at((uintptr_t)code.machine_code + at, &place));
            assert_true(place.function_index == i && place.machine_offset == at);
            assert_in_range(place.offset, code.body_offset, code.end_offset - 1);
            assert_true(is_instruction[place.offset]);
            assert_true(at > 0 || place.offset == code.body_offset);
        }
    }
    free(is_instruction);
}

TEST(every_byte_of_a_function_maps_to_one_of_its_instructions)
{
    check_sample_modules(check_function_places);
}

TEST(other_addresses_are_in_no_range)
{
    wt_place place;
    const uintptr_t addresses[] = {0,         1,         (uintptr_t)&place, (uintptr_t)wt_call,
                                   1UL << 47, 1UL << 48, UINTPTR_MAX};
    world w = open_walk(1, NULL);
    for (size_t i = 0; i < WT_COUNT(addresses); i++)
        assert_false(wt_place_at(addresses[i], &place));
    close_world(&w);
}

static uintptr_t first_function(const wt_module *module)
{
    wt_function_code code = {0};
    wt_module_function_code(module, wt_module_get_info(module).imported_functions, &code);
    return (uintptr_t)code.machine_code;
}

enum {
    LOADERS = 2,
    MIN_LOADS = 1000,
    MIN_SAMPLES = 500
};

static struct {
    atomic_uint loads, samples, wrong;
    atomic_bool is_over;
} race;

static void *load_and_free(void *engine)
{
    wt_module *modules[7] = {0};
    for (unsigned i = 0; !race.is_over; i++, race.loads++) {
        wt_module **module = &modules[i % WT_COUNT(modules)];
        wt_module_release(*module);
        /* Sizes vary, so that each takes over parts of the pages of others. */
        unsigned count = 1 + i * 37 % 300;
        wt_place place;
        assert_ok(compile_hex(engine, module,
                              "01 (01 60 00 00) 03 (#%u [%u 00]) 0a (#%u [%u (00 0b)])", count,
                              count, count, count));
        race.wrong += !wt_place_at(first_function(*module), &place) || place.module != *module;
    }
    for (size_t i = 0; i < WT_COUNT(modules); i++)
        wt_module_release(modules[i]);
    return NULL;
}

static bool check_sample(const wt_registers *registers)
{
    wt_frame_iter iter;
    walk seen;
    wt_frame_iter_init_async(&iter, registers);
    finish_walk(&iter, &seen);
    race.wrong += !seen.was_whole || (strcmp(seen.labels, "spin;hang;[entry];") != 0 &&
                                      strcmp(seen.labels, "hang;[entry];") != 0);
    return ++race.samples < MIN_SAMPLES || race.loads < MIN_LOADS;
}

TEST(a_handler_walks_while_other_threads_load_and_free_modules)
{
    world w = open_walk(1, NULL);
    pthread_t loaders[LOADERS];
    pthread_attr_t attributes;
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &alarm);
    for (int i = 0; i < LOADERS; i++)
        assert_int_equal(pthread_create(&loaders[i], &attributes, load_and_free, w.engine), 0);
    pthread_attr_destroy(&attributes);

    sample_hanging_guest(&w, check_sample);
    race.is_over = true;
    for (int i = 0; i < LOADERS; i++)
        pthread_join(loaders[i], NULL);
    assert_int_equal(race.wrong, 0);
    close_world(&w);
}

typedef struct watcher {
    wt_code_observer observer;
    uintptr_t address;
    int calls;
    const char *label; /* of the address, if it was in the code that went */
} watcher;

static void note_unload(wt_code_observer *self, uintptr_t begin, uintptr_t end)
{
    watcher *w = (watcher *)self;
    wt_place place;
    w->calls++;
    if (w->address >= begin && w->address < end && wt_place_at(w->address, &place))
        w->label = label_of(&place);
}

TEST(observers_can_resolve_code_just_before_it_goes)
{
    world w = open_walk(1, NULL);
    watcher watchers[3];
    for (size_t i = 0; i < WT_COUNT(watchers); i++) {
        watchers[i] =
            (watcher){{.before_unload = note_unload}, .address = first_function(w.module)};
        wt_code_observer_add(&watchers[i].observer);
    }
    wt_code_observer_remove(&watchers[1].observer);

    /* A module that fails never had code, and this one's instance keeps it. */
    wt_module *invalid = NULL;
    assert_error(compile_hex(w.engine, &invalid, ONE_FUNCTION("00 6a 0b")), WT_ERROR_INVALID, "");
    wt_module_release(w.module);
    w.module = NULL;
    assert_int_equal(watchers[0].calls, 0);

    close_world(&w);
    for (size_t i = 0; i < WT_COUNT(watchers); i += 2) {
        wt_code_observer_remove(&watchers[i].observer);
        assert_int_equal(watchers[i].calls, 1);
        assert_non_null(watchers[i].label);
        assert_string_equal(watchers[i].label, "descend");
    }
    assert_int_equal(watchers[1].calls, 0);
    wt_place place;
    assert_false(wt_place_at(watchers[0].address, &place));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_generated_byte_lies_in_exactly_one_range),
        cmocka_unit_test(a_range_returns_only_where_it_says),
        cmocka_unit_test(every_byte_of_a_function_maps_to_one_of_its_instructions),
        cmocka_unit_test(other_addresses_are_in_no_range),
        cmocka_unit_test(a_handler_walks_while_other_threads_load_and_free_modules),
        cmocka_unit_test(observers_can_resolve_code_just_before_it_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
