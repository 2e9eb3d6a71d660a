/* What a recording holds, and how the sampler behaves when things go wrong. */
#include "profiler/pprof/locations.h"
#include "profiler/sampler/ring.h"
#include "tests/sampler/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const wt_sampler_options fast = {.hz = 10000, .allow_monotonic_timer = true};
static struct guest guest;

static void a_sample_says_where_when_and_who(void **state UNUSED)
{
    enum {
        SPIN = 2
    };
    struct trial trial;
    trial_start(&trial, fast);
    guest_run(&guest, "spin", 0, 50);
    trial_stop(&trial);
    const Wt__Pprof__Profile *profile = trial.profile;
    assert_int_equal(profile->n_mapping, 1);
    assert_string_equal(profile->string_table[profile->mapping[0]->filename], "guest");
    assert_false(profile->mapping[0]->is_go);

    wt_function_code code;
    assert_true(wt_module_function_code(guest.module, SPIN, &code));
    assert_true(samples_in(profile, "(entry);spin") > 0);
    for (size_t i = 0; i < profile->n_sample; i++) {
        const Wt__Pprof__Sample *sample = profile->sample[i];
        assert_int_equal(label_of(profile, sample, WT_PPROF_LABEL_THREAD)->num, gettid());
        assert_in_range(label_of(profile, sample, WT_PPROF_LABEL_TIME)->num, 1,
                        profile->duration_nanos);
        if (strcmp(name_at(profile, sample, 0), "spin") != 0)
            continue;
        assert_int_equal(function_at(profile, sample, 0)->kind, WT__PPROF__KIND__KIND_WASM);
        assert_int_equal(function_at(profile, sample, 0)->index, SPIN);
        assert_int_equal(function_at(profile, sample, 1)->kind, WT__PPROF__KIND__KIND_RUNTIME);
        wt_place place;
        int64_t offset = label_of(profile, sample, WT_PPROF_LABEL_MACHINE_OFFSET)->num;
        assert_true(wt_place_at((uintptr_t)(code.machine_code + offset), &place));
        assert_int_equal(location_at(profile, sample, 0)->address, place.offset);
    }
    trial_free(&trial);
}

static void spin_again(void)
{
    guest_run(&guest, "spin", 0, 50);
}

static void stacks_run_through_the_host(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, fast);
    guest.work = spin_again;
    guest_run(&guest, "call_host", 0, 0);
    trial_stop(&trial);
    assert_true(samples_in(trial.profile, "(entry);call_host;(import) host.work;(entry);spin") >
                trial.stats.samples / 2);
    trial_free(&trial);
}

/* Most of the time must be in this stack, and the file must stay small. */
static void check_dive(int32_t depth, const char *stack)
{
    struct trial trial;
    trial_start(&trial, fast);
    guest_run(&guest, "dive", depth, 300);
    trial_stop(&trial);
    assert_true(samples_in(trial.profile, stack) > trial.stats.samples / 2);
    struct stat file;
    assert_int_equal(fstat(fileno(trial.file), &file), 0);
    assert_in_range(file.st_size, 1, 200000);
    trial_free(&trial);
}

static void stacks_are_whole_up_to_the_limit(void **state UNUSED)
{
    check_dive(4096, "(entry);dive;down x4096;spin");
    check_dive(WT_STACK_MAX - 3, "(entry);dive;down x4221;spin");
}

static void deeper_stacks_keep_both_ends(void **state UNUSED)
{
    check_dive(WT_STACK_MAX - 2, "(entry);dive;down x2046;(1 frames omitted);down x2175;spin");
    check_dive(100000, "(entry);dive;down x2046;(95779 frames omitted);down x2175;spin");
}

static void deep_stacks_take_no_time_from_shallow_ones(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, fast);
    for (int i = 0; i < 10; i++) {
        guest_run(&guest, "dive", 50000, 20);
        guest_run(&guest, "spin", 0, 20);
    }
    trial_stop(&trial);
    assert_in_range(samples_in(trial.profile, "(entry);spin*"), 1500, 2600);
    assert_true(samples_in(trial.profile, "(entry);dive*") > 1200);
    trial_free(&trial);
}

static void modules_may_be_freed_while_their_samples_wait(void **state UNUSED)
{
    enum {
        MODULES = 5
    };
    struct trial trial;
    trial_start(&trial, fast);
    for (int i = 0; i < MODULES; i++) {
        struct guest passing;
        guest_load(&passing, (char[]){(char)('a' + i), '\n', '\0'});
        guest_run(&passing, "spin", 0, 40);
        guest_free(&passing);
    }
    trial_stop(&trial);

    const Wt__Pprof__Profile *profile = trial.profile;
    assert_int_equal(samples_in(profile, "*(unknown)*"), 0);
    assert_int_equal(profile->n_mapping, MODULES);
    assert_string_equal(profile->string_table[profile->mapping[MODULES - 1]->filename], "e\\x0a");
    trial_free(&trial);
}

/* A destination that passes on to a file, until it is told to block or to fail. */
static struct {
    struct trial *trial;
    sem_t wrote, may_write;
    _Atomic bool blocks, fails;
    _Atomic int failures;
} sink;

static wt_error *write_to_sink(void *data UNUSED, const void *bytes, size_t size)
{
    if (sink.fails) {
        sink.failures++;
        return wt_error_new(WT_ERROR_SYSTEM, "no room");
    }
    bool complete = write(fileno(sink.trial->file), bytes, size) == (ssize_t)size;
    bool blocks = sink.blocks;
    sem_post(&sink.wrote);
    if (blocks)
        sem_wait(&sink.may_write);
    return complete ? NULL : wt_error_new(WT_ERROR_SYSTEM, "short write");
}

static void start_with_sink(struct trial *trial)
{
    memset(&sink, 0, sizeof sink);
    sink.trial = trial;
    sem_init(&sink.wrote, false, 0);
    sem_init(&sink.may_write, false, 0);
    trial_start(trial, (wt_sampler_options){.hz = 10000, .wall = true, .write = write_to_sink});
    assert_int_equal(sem_trywait(&sink.wrote), 0);
}

static void run_until_the_sink_blocks(void)
{
    sink.blocks = true;
    do
        guest_run(&guest, "spin", 0, 20);
    while (sem_trywait(&sink.wrote));
}

static void unblock_the_sink(void)
{
    sink.blocks = false;
    sem_post(&sink.may_write);
}

static void the_file_is_a_profile_before_the_end(void **state UNUSED)
{
    struct trial trial;
    start_with_sink(&trial);
    run_until_the_sink_blocks();
    Wt__Pprof__Profile *early = trial_read(&trial);
    unblock_the_sink();
    trial_stop(&trial);

    assert_true(samples_in(early, "(entry);spin") > 0);
    assert_true(early->duration_nanos > 0);
    assert_null(early->summary);
    wt__pprof__profile__free_unpacked(early, NULL);
    trial_free(&trial);
}

static void overfill_the_ring(void)
{
    /* Each pause ends with a sample of 2 KiB, and a ring holds a third of these. */
    for (int i = 0; i < 6000; i++)
        pause();
}

static void a_blocked_writer_costs_stacks_but_no_time(void **state UNUSED)
{
    struct trial trial;
    start_with_sink(&trial);
    run_until_the_sink_blocks();
    guest.work = overfill_the_ring;
    guest_run(&guest, "dive_to_host", 240, 0);
    unblock_the_sink();
    trial_stop(&trial);
    assert_true(trial.stats.dropped > 0);
    assert_true(samples_in(trial.profile, "*x241;(import) host.work") > 1000);
    trial_free(&trial);
}

static void *use_a_new_module(void *unused UNUSED)
{
    struct guest passing;
    guest_load(&passing, "passing");
    guest_run(&passing, "dive", 7, 20);
    guest_free(&passing);
    return NULL;
}

static void a_blocked_writer_holds_up_no_other_thread(void **state UNUSED)
{
    struct trial trial;
    start_with_sink(&trial);
    run_until_the_sink_blocks();
    pthread_t thread;
    assert_false(pthread_create(&thread, NULL, use_a_new_module, NULL));
    assert_false(pthread_join(thread, NULL));
    unblock_the_sink();
    trial_stop(&trial);
    assert_true(samples_in(trial.profile, "(entry);dive;down x7;spin") > 0);
    trial_free(&trial);
}

static void wait_for_a_sample(void)
{
    pause();
}

static void serve_request(struct guest *server, int number)
{
    char values[WT_MAX_LABELS][WT_MAX_LABEL_BYTES];
    wt_sample_label labels[WT_MAX_LABELS];
    for (int i = 0; i < WT_MAX_LABELS; i++) {
        snprintf(values[i], sizeof values[i], "%08d.%0112d", i, number);
        labels[i] = (wt_sample_label){values[i], values[i]};
    }
    wt_call_options options = {.labels = labels, .label_count = WT_MAX_LABELS};
    server->work = wait_for_a_sample;
    guest_run_with(server, &options, "dive_to_host", 0, 0);
}

/* Freeing a module empties the rings, so these never fill. Its samples have 12 MB of labels. */
static void a_blocked_writer_takes_bounded_memory(void **state UNUSED)
{
    struct trial trial;
    start_with_sink(&trial);
    run_until_the_sink_blocks();
    size_t allocated = allocated_bytes();
    for (int module = 0; module < 24; module++) {
        struct guest passing;
        guest_load(&passing, "passing");
        for (int i = 0; i < 500; i++)
            serve_request(&passing, module * 500 + i);
        guest_free(&passing);
    }
    size_t at_most = allocated_bytes();
    unblock_the_sink();
    trial_stop(&trial);
    assert_in_range(at_most, 0, allocated + (11 << 20)); /* a buffer is half empty once it grows */
    assert_true(trial.stats.dropped > 0);
    trial_free(&trial);
}

static void a_drained_ring_starts_again_at_its_first_page(void **state UNUSED)
{
    struct wt_ring ring;
    assert_true(wt_ring_init(&ring));
    struct wt_raw_stack *first = wt_ring_reserve(&ring);
    for (int round = 0; round < 2; round++) {
        assert_ptr_equal(wt_ring_reserve(&ring), first);
        for (uint64_t i = 0; i < 3; i++) {
            *wt_ring_reserve(&ring) = (struct wt_raw_stack){.count = i, .size = sizeof *first};
            wt_ring_commit(&ring);
        }
        for (uint64_t i = 0; i < 3; i++, wt_ring_pop(&ring))
            assert_int_equal(wt_ring_peek(&ring, wt_ring_end(&ring))->count, i);
    }
    wt_ring_destroy(&ring);
}

static void a_write_error_is_reported_at_the_end(void **state UNUSED)
{
    struct trial trial;
    start_with_sink(&trial);
    sink.fails = true;
    while (!sink.failures)
        guest_run(&guest, "spin", 0, 20);
    guest_run(&guest, "dive", 10, 20);
    wt_error *error = wt_sampler_stop(trial.sampler, &trial.stats);

    assert_non_null(error);
    assert_string_equal(wt_error_message(error), "no room");
    assert_int_equal(sink.failures, 1);
    assert_true(trial.stats.samples > 0);
    trial.profile = trial_read(&trial);
    assert_null(trial.profile->summary);
    wt_error_free(error);
    trial_free(&trial);
}

static void check_refused(wt_sampler_options options, const char *message)
{
    wt_sampler *sampler = NULL;
    assert_error(wt_sampler_start(&options, &sampler), message);
    assert_null(sampler);
}

static void a_bad_start_is_refused(void **state UNUSED)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    check_refused((wt_sampler_options){.fd = ends[1]}, "cannot write the recording: Broken pipe");
    close(ends[1]);
    check_refused((wt_sampler_options){.fd = -1, .hz = 20001},
                  "cannot sample at 20001 Hz: the limit is 20000 Hz");

    struct trial trial;
    trial_start(&trial, fast);
    check_refused((wt_sampler_options){.fd = -1}, "this process is already being sampled");
    guest_run(&guest, "spin", 0, 40);
    trial_stop(&trial);
    assert_true(samples_in(trial.profile, "(entry);spin") > 0);
    trial_free(&trial);
}

static void a_refusal_leaves_a_buffer_empty_unless_it_is_in_use(void **state UNUSED)
{
    wt_sampler_buffer buffer = {.bytes = &buffer, .size = 1};
    check_refused((wt_sampler_options){.buffer = &buffer, .signal = -1},
                  "cannot sample with signal -1");
    assert_null(buffer.bytes);
    assert_int_equal(buffer.size, 0);

    wt_sampler_options options = {.buffer = &buffer};
    wt_sampler *sampler;
    wt_sampler_stats stats;
    assert_ok(wt_sampler_start(&options, &sampler));
    guest_run(&guest, "spin", 0, 20);
    check_refused(options, "this process is already being sampled");
    assert_error(wt_sampler_rotate(sampler, &options, NULL),
                 "cannot rotate into the current buffer");
    assert_ok(wt_sampler_stop(sampler, &stats));
    Wt__Pprof__Profile *profile = read_buffer(&buffer);
    check_profile(profile, &stats);
    wt__pprof__profile__free_unpacked(profile, NULL);
    free(buffer.bytes);
}

static void ever_new_depths_take_bounded_memory(void **state UNUSED)
{
    size_t allocated = allocated_bytes();
    struct wt_stream stream;
    struct wt_locations table;
    wt_stream_open(&stream);
    wt_locations_init(&table, &stream);
    for (uint32_t frames = 1; frames <= 50000; frames++) {
        assert_int_equal(wt_location_of_omission(&table, frames), frames);
        free(wt_stream_take(&stream).bytes);
    }
    assert_in_range(allocated_bytes(), 0, allocated + (1 << 20));
    wt_locations_destroy(&table);
    assert_ok(wt_stream_close(&stream));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_says_where_when_and_who),
        cmocka_unit_test(stacks_run_through_the_host),
        cmocka_unit_test(stacks_are_whole_up_to_the_limit),
        cmocka_unit_test(deeper_stacks_keep_both_ends),
        cmocka_unit_test(ever_new_depths_take_bounded_memory),
        cmocka_unit_test(deep_stacks_take_no_time_from_shallow_ones),
        cmocka_unit_test(modules_may_be_freed_while_their_samples_wait),
        cmocka_unit_test(the_file_is_a_profile_before_the_end),
        cmocka_unit_test(a_blocked_writer_costs_stacks_but_no_time),
        cmocka_unit_test(a_blocked_writer_takes_bounded_memory),
        cmocka_unit_test(a_drained_ring_starts_again_at_its_first_page),
        cmocka_unit_test(a_write_error_is_reported_at_the_end),
        cmocka_unit_test(a_bad_start_is_refused),
        cmocka_unit_test(a_refusal_leaves_a_buffer_empty_unless_it_is_in_use),
        cmocka_unit_test(a_blocked_writer_holds_up_no_other_thread),
    };
    guest_load(&guest, "guest");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    guest_free(&guest);
    return failures;
}
