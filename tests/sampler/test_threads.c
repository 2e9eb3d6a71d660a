/* One sampler and many threads: starting, rotating and stopping while they run, come and go. */
#include "frames/activation.h"
#include "profiler/support/nanoseconds.h"
#include "tests/sampler/harness.h"
#include "tests/sampler/worker.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    WORKERS = 3,
    RUN_MS = 60
};

static const wt_sampler_options usual = {0};
static struct guest guest;

static uint64_t samples_of_thread(const Wt__Pprof__Profile *profile, pid_t id, const char *pattern)
{
    uint64_t total = 0;
    for (size_t i = 0; i < profile->n_sample; i++) {
        const Wt__Pprof__Sample *sample = profile->sample[i];
        if (label_of(profile, sample, WT_PPROF_LABEL_THREAD)->num == id &&
            stack_matches(profile, sample, pattern))
            total += (uint64_t)sample->value[WT_PPROF_VALUE_COUNT];
    }
    return total;
}

static void calls_in_progress_have_whole_stacks_from_the_start(void **state UNUSED)
{
    struct worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        worker_start(&workers[i], 10 + i);
    struct trial trial;
    trial_start(&trial, usual);
    for (int i = 0; i < WORKERS; i++)
        worker_wait(&workers[i], RUN_MS);
    trial_stop(&trial);

    for (int i = 0; i < WORKERS; i++) {
        char stack[64];
        snprintf(stack, sizeof stack, "(entry);dive;down x%d;spin*", 10 + i);
        uint64_t whole = samples_of_thread(trial.profile, workers[i].id, stack);
        assert_true(whole > RUN_MS / 2);
        assert_int_equal(whole + samples_of_thread(trial.profile, workers[i].id, "(unattr*"),
                         samples_of_thread(trial.profile, workers[i].id, "*"));
        worker_stop(&workers[i]);
    }
    assert_int_equal(trial.stats.missed_threads, 0);
    trial_free(&trial);
}

static void threads_may_come_and_go(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, usual);
    struct worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        worker_start(&workers[i], 5);
        worker_wait(&workers[i], RUN_MS);
        worker_stop(&workers[i]);
    }
    trial_stop(&trial);
    for (int i = 0; i < WORKERS; i++)
        assert_true(samples_of_thread(trial.profile, workers[i].id, "*x5;spin*") > RUN_MS / 2);
    trial_free(&trial);
}

static void on_new_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    assert_false(pthread_create(&thread, NULL, run, argument));
    assert_false(pthread_join(thread, NULL));
}

static void *run_for_two_milliseconds(void *unused UNUSED)
{
    wt_sampler_include_thread(); /* so that setting up its clock is not part of the two */
    guest_run(&guest, "spin", 0, 2);
    return NULL;
}

static void threads_shorter_than_a_period_add_up(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.hz = 50});
    for (int i = 0; i < 100; i++)
        on_new_thread(run_for_two_milliseconds, NULL);
    trial_stop(&trial);
    assert_true(trial.stats.samples >= 8);
    trial_free(&trial);
}

static void *burn_outside_wasm(void *id)
{
    *(pid_t *)id = gettid();
    burn(RUN_MS);
    return NULL;
}

static void *burn_once_included(void *id)
{
    wt_sampler_include_thread();
    return burn_outside_wasm(id);
}

static void other_threads_are_left_alone_unless_they_ask(void **state UNUSED)
{
    pid_t stranger, included;
    struct trial trial;
    trial_start(&trial, usual);
    on_new_thread(burn_outside_wasm, &stranger);
    on_new_thread(burn_once_included, &included);
    trial_stop(&trial);
    assert_int_equal(samples_of_thread(trial.profile, stranger, "*"), 0);
    assert_true(samples_of_thread(trial.profile, included, "(host)") > RUN_MS / 2);
    trial_free(&trial);
}

static char fiber_stack[512 << 10];

static void spin_on_fiber(void)
{
    wt_call_options options = {.stack = fiber_stack, .stack_size = sizeof fiber_stack};
    guest_run_with(&guest, &options, "spin", 0, RUN_MS);
}

static void *switch_to_fiber(void *id)
{
    *(pid_t *)id = gettid();
    ucontext_t thread, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = fiber_stack, .ss_size = sizeof fiber_stack};
    fiber.uc_link = &thread;
    makecontext(&fiber, spin_on_fiber, 0);
    swapcontext(&thread, &fiber);
    return NULL;
}

static void a_thread_that_calls_only_on_fibers_is_sampled(void **state UNUSED)
{
    pid_t id;
    struct trial trial;
    trial_start(&trial, usual);
    on_new_thread(switch_to_fiber, &id);
    trial_stop(&trial);
    assert_true(samples_of_thread(trial.profile, id, "(entry);spin*") > RUN_MS / 2);
    trial_free(&trial);
}

static void *start_trial(void *trial)
{
    trial_start(trial, usual);
    return NULL;
}

static void *stop_trial(void *trial)
{
    trial_stop(trial);
    return NULL;
}

static void the_starting_thread_need_not_stay(void **state UNUSED)
{
    struct trial trial;
    on_new_thread(start_trial, &trial);
    guest_run(&guest, "spin", 0, RUN_MS);
    on_new_thread(stop_trial, &trial);
    assert_true(samples_in(trial.profile, "(entry);spin*") > RUN_MS / 2);
    trial_free(&trial);
}

static void rotated_recordings_stand_alone_and_lose_no_time(void **state UNUSED)
{
    enum {
        PARTS = 4
    };
    wt_sampler_buffer buffers[PARTS] = {0};
    wt_sampler_stats stats[PARTS];
    wt_sampler *sampler;
    assert_ok(wt_sampler_start(&(wt_sampler_options){.buffer = buffers}, &sampler));
    int64_t began = wt_clock_now(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < PARTS - 1; i++) {
        guest_run(&guest, "dive", 2 + i, RUN_MS);
        wt_sampler_options next = {.buffer = &buffers[i + 1]};
        assert_ok(wt_sampler_rotate(sampler, &next, &stats[i]));
    }
    guest_run(&guest, "dive", 1 + PARTS, RUN_MS);
    int64_t spent = wt_clock_now(CLOCK_THREAD_CPUTIME_ID) - began;
    assert_ok(wt_sampler_stop(sampler, &stats[PARTS - 1]));

    uint64_t total = 0;
    for (int i = 0; i < PARTS; i++) {
        Wt__Pprof__Profile *profile = read_buffer(&buffers[i]);
        check_profile(profile, &stats[i]);
        char stack[64];
        snprintf(stack, sizeof stack, "(entry);dive;down x%d;spin*", 2 + i);
        assert_true(samples_in(profile, stack) > RUN_MS / 2);
        assert_int_equal(samples_in(profile, stack), samples_in(profile, "*spin*"));
        total += stats[i].samples;
        wt__pprof__profile__free_unpacked(profile, NULL);
        free(buffers[i].bytes);
    }
    assert_in_range(total, spent / WT_MILLISECOND - 3, spent / WT_MILLISECOND + RUN_MS / 2);
}

static void an_error_ends_only_its_own_recording(void **state UNUSED)
{
    wt_sampler_buffer small = {.limit = 400}, roomy = {0};
    wt_sampler *sampler;
    assert_ok(wt_sampler_start(&(wt_sampler_options){.buffer = &small}, &sampler));
    guest_run(&guest, "spin", 0, RUN_MS);
    assert_error(wt_sampler_rotate(sampler, &(wt_sampler_options){.fd = -1}, NULL),
                 "the recording has outgrown its 400 bytes");
    assert_error(wt_sampler_rotate(sampler, &(wt_sampler_options){.buffer = &roomy}, NULL),
                 "cannot write the recording: Bad file descriptor");
    guest_run(&guest, "spin", 0, RUN_MS);
    assert_ok(wt_sampler_stop(sampler, NULL));

    assert_in_range(small.size, 1, small.limit);
    wt__pprof__profile__free_unpacked(read_buffer(&small), NULL);
    Wt__Pprof__Profile *profile = read_buffer(&roomy);
    assert_true(samples_in(profile, "(entry);spin*") > RUN_MS / 2);
    wt__pprof__profile__free_unpacked(profile, NULL);
    free(small.bytes);
    free(roomy.bytes);
}

static atomic_bool is_churning;

static void *use_a_new_module(void *unused UNUSED)
{
    struct guest passing;
    guest_load(&passing, "passing");
    guest_run(&passing, "dive", 20, 0);
    guest_free(&passing);
    return NULL;
}

static void *churn(void *unused UNUSED)
{
    while (is_churning)
        on_new_thread(use_a_new_module, NULL);
    return NULL;
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    assert_non_null(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void toggle_among_busy_threads(int times)
{
    pthread_t churners[2];
    is_churning = true;
    for (int i = 0; i < 2; i++)
        assert_false(pthread_create(&churners[i], NULL, churn, NULL));
    struct worker worker;
    worker_start(&worker, 300);
    uint64_t stacks = 0;
    for (int i = 0; i < times || !stacks; i++) {
        wt_sampler_options options = {.write = write_nowhere, .hz = 5000, .wall = i % 2};
        wt_sampler *sampler;
        wt_sampler_stats first, second;
        assert_ok(wt_sampler_start(&options, &sampler));
        assert_ok(wt_sampler_rotate(sampler, &options, &first));
        assert_ok(wt_sampler_stop(sampler, &second));
        assert_int_equal(first.cut + second.cut + first.missed_threads + second.missed_threads, 0);
        stacks += first.stacks + second.stacks;
    }
    worker_stop(&worker);
    is_churning = false;
    for (int i = 0; i < 2; i++)
        pthread_join(churners[i], NULL);
}

static void toggling_leaves_nothing_behind(void **state UNUSED)
{
    toggle_among_busy_threads(10);
    int descriptors = count_descriptors();
    size_t allocated = allocated_bytes();
    const char *times = getenv("TOGGLES");
    toggle_among_busy_threads(times ? (int)strtol(times, NULL, 10) : 100);
    assert_int_equal(count_descriptors(), descriptors);
    /* The code map may have gained a few nodes, and malloc an arena. */
    assert_in_range(allocated_bytes(), 0, allocated + (256 << 10));
}

static void a_missed_thread_counts_in_each_recording_that_it_lives_in(void **state UNUSED)
{
    wt_sampler_options options = {.write = write_nowhere};
    wt_sampler *sampler;
    assert_ok(wt_sampler_start(&options, &sampler));
    /* A timer counts as a pending signal. */
    struct rlimit limit;
    assert_false(getrlimit(RLIMIT_SIGPENDING, &limit));
    assert_false(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, limit.rlim_max}));
    struct worker worker;
    worker_start(&worker, 1);
    assert_false(setrlimit(RLIMIT_SIGPENDING, &limit));

    wt_sampler_stats first, second, third;
    assert_ok(wt_sampler_rotate(sampler, &options, &first));
    worker_stop(&worker);
    assert_ok(wt_sampler_rotate(sampler, &options, &second));
    assert_ok(wt_sampler_stop(sampler, &third));
    assert_int_equal(first.missed_threads, 1);
    assert_int_equal(second.missed_threads, 1);
    assert_int_equal(third.missed_threads, 0);
}

static void *find_stack(void *found)
{
    *(wt_stack *)found = *wt_find_thread_stack((uintptr_t)__builtin_frame_address(0));
    return NULL;
}

static void a_stack_within_the_main_one_has_its_own_bounds(void **state UNUSED)
{
    _Alignas(64) char memory[512 << 10];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_false(pthread_attr_setstack(&attributes, memory, sizeof memory));
    pthread_t thread;
    wt_stack found;
    assert_false(pthread_create(&thread, &attributes, find_stack, &found));
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_int_equal(found.low, (uintptr_t)memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_in_progress_have_whole_stacks_from_the_start),
        cmocka_unit_test(threads_may_come_and_go),
        cmocka_unit_test(threads_shorter_than_a_period_add_up),
        cmocka_unit_test(other_threads_are_left_alone_unless_they_ask),
        cmocka_unit_test(a_thread_that_calls_only_on_fibers_is_sampled),
        cmocka_unit_test(the_starting_thread_need_not_stay),
        cmocka_unit_test(a_stack_within_the_main_one_has_its_own_bounds),
        cmocka_unit_test(rotated_recordings_stand_alone_and_lose_no_time),
        cmocka_unit_test(an_error_ends_only_its_own_recording),
        cmocka_unit_test(a_missed_thread_counts_in_each_recording_that_it_lives_in),
        cmocka_unit_test(toggling_leaves_nothing_behind),
    };
    wt_sampler_include_thread();
    guest_load(&guest, "guest");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    guest_free(&guest);
    return failures;
}
