/* The host's own frames, above entries and beneath imports. */
#include "profiler/sampler/unwinder.h"
#include "profiler/support/nanoseconds.h"
#include "tests/sampler/harness.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    RUN_MS = 200
};

/* The store after its last call keeps such a function's frame on the stack. */
#define KEPT __attribute__((noinline))
static volatile int returns;

static const wt_sampler_options native = {.native_frames = true};
static struct guest guest;

static void assert_mostly(const struct trial *trial, const char *pattern)
{
    if (samples_in(trial->profile, pattern) > trial->stats.samples / 2)
        return;
    print_stacks(trial->profile);
    fail_msg("few samples are in %s", pattern);
}

KEPT static void inner_host(void)
{
    guest_run(&guest, "dive", 3, RUN_MS);
    returns++;
}

KEPT static void outer_host(void)
{
    guest_run(&guest, "call_host", 0, 0);
    returns++;
}

static void a_stack_reads_host_wasm_host_wasm(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, native);
    guest.work = inner_host;
    outer_host();
    trial_stop(&trial);
    assert_mostly(&trial, "*;main;*;outer_host;*(entry);call_host;(import) host.work;*"
                          "work;inner_host;*(entry);dive;down x3;spin");
    assert_in_range(trial.stats.cut, 0, trial.stats.samples / 10);
    trial_free(&trial);
}

/* Named as C++ would name space::count(int). */
KEPT static void count(int to) __asm__("_ZN5space5countEi");
static void count(int to)
{
    for (volatile int i = 0; i < to; i++)
        continue;
}

KEPT static void count_in_import(void)
{
    count(1000000 + returns);
    returns++;
}

static void the_innermost_frame_may_be_native(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, native);
    guest.work = count_in_import;
    guest_run(&guest, "call_host", 0, RUN_MS);
    trial_stop(&trial);
    assert_mostly(&trial, "*;main;*(entry);call_host;(import) host.work;*"
                          "work;count_in_import;space::count(int)");
    const Wt__Pprof__Profile *profile = trial.profile;
    assert_string_equal(profile->string_table[profile->mapping[0]->filename], "guest");
    for (size_t i = 0; i < profile->n_sample; i++)
        if (stack_matches(profile, profile->sample[i], "*space::count(int)"))
            assert_int_equal(function_at(profile, profile->sample[i], 0)->kind,
                             WT__PPROF__KIND__KIND_NATIVE);
    trial_free(&trial);
}

KEPT static void *thread_outside_wasm(void *unused UNUSED)
{
    wt_sampler_include_thread();
    burn(RUN_MS);
    returns++;
    return NULL;
}

static void time_outside_wasm_has_stacks_too(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, native);
    pthread_t thread;
    assert_false(pthread_create(&thread, NULL, thread_outside_wasm, NULL));
    assert_false(pthread_join(thread, NULL));
    trial_stop(&trial);
    assert_mostly(&trial, "*;thread_outside_wasm;burn*");
    assert_in_range(trial.stats.cut, 0, trial.stats.samples / 10);
    trial_free(&trial);
}

KEPT static void large_frame(void)
{
    volatile char room[2 * WT_SLICE_MAX_BYTES];
    room[returns % sizeof room] = 0;
    guest_run(&guest, "spin", 0, RUN_MS);
    returns += room[returns % sizeof room];
}

static void frames_past_the_slice_are_marked_as_omitted(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, native);
    large_frame();
    trial_stop(&trial);
    assert_mostly(&trial, "(native frames omitted);*large_frame;*(entry);spin");
    trial_free(&trial);
}

static void native_frames_surround_a_cut_stack(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, native);
    guest_run(&guest, "dive", 5000, RUN_MS);
    trial_stop(&trial);
    assert_mostly(&trial, "*;main;*(entry);dive;down x2046;(779 frames omitted);down x2175;spin");
    trial_free(&trial);
}

static void do_nothing(void)
{
}

/* Calls this short put samples into every part of the entries and exits. */
static void brief_calls_unwind_to_the_top(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.native_frames = true, .wall = true, .hz = 5000});
    guest.work = do_nothing;
    wt_function *function = wt_instance_function(guest.instance, wt_name_of("dive_to_host"));
    for (int i = 0; i < 2000000; i++)
        assert_ok(wt_call(function, &(wt_value){.type = WT_I32, .i32 = 1}, 1, NULL));
    trial_stop(&trial);
    const Wt__Pprof__Profile *profile = trial.profile;
    uint64_t walked = trial.stats.samples - trial.stats.dropped - samples_in(profile, "(unattr*");
    if (samples_in(profile, "*;main;*") < walked * 9 / 10) {
        print_stacks(profile);
        fail();
    }
    trial_free(&trial);
}

KEPT static void *compute_in_a_new_library(int milliseconds)
{
    void *library = dlopen("libm.so.6", RTLD_NOW);
    assert_non_null(library);
    double (*cube_root)(double) = dlsym(library, "cbrt");
    int64_t end = wt_clock_now(CLOCK_THREAD_CPUTIME_ID) + (int64_t)milliseconds * WT_MILLISECOND;
    while (wt_clock_now(CLOCK_THREAD_CPUTIME_ID) < end)
        for (int i = 0; i < 1000; i++)
            cube_root(i);
    return library;
}

static void libraries_may_be_unloaded_while_their_samples_wait(void **state UNUSED)
{
    wt_sampler_include_thread();
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.native_frames = true, .hz = 10000});
    for (int i = 0; i < 100; i++)
        dlclose(compute_in_a_new_library(1));
    void *library = compute_in_a_new_library(2 * RUN_MS);
    trial_stop(&trial);
    dlclose(library);
    assert_mostly(&trial, "*;main;*compute_in_a_new_library*;*cbrt*");
    trial_free(&trial);
}

static void any_slice_can_be_unwound_without_a_fault(void **state UNUSED)
{
    enum {
        WORDS = 64
    };
    assert_ok(wt_unwinder_prepare());
    struct wt_slice *slice = malloc(sizeof *slice + WORDS * sizeof(uintptr_t));
    assert_non_null(slice);
    const uintptr_t base = 0x10000, code[] = {(uintptr_t)outer_host, (uintptr_t)qsort, 8, base};
    unsigned seed = 1;
    size_t deepest = 0;
    for (int round = 0; round < 500; round++) {
        for (size_t i = 0; i < WORDS; i++)
            slice->words[i] = code[rand_r(&seed) % 4] + (uintptr_t)(rand_r(&seed) % WORDS) * 8;
        *slice = (struct wt_slice){
            .registers = {slice->words[0], base, slice->words[1], slice->words[2]},
            .address = base,
            .count = WORDS,
        };
        struct wt_native_frames frames;
        wt_unwind(slice, &frames);
        assert_in_range(frames.count, 1, WORDS + 2);
        deepest = frames.count > deepest ? frames.count : deepest;
    }
    assert_true(deepest > 2);
    free(slice);
}

static void assert_not_from_libunwind(const char *name)
{
    Dl_info info;
    void *address = dlsym(RTLD_DEFAULT, name);
    if (address && dladdr(address, &info))
        assert_null(strstr(info.dli_fname, "libunwind"));
}

static void libunwind_displaces_nothing_of_the_hosts(void **state UNUSED)
{
    assert_ok(wt_unwinder_prepare());
    assert_not_from_libunwind("backtrace");
    assert_not_from_libunwind("_Unwind_RaiseException");
    assert_not_from_libunwind("unw_backtrace");
    void *frames[4];
    assert_int_equal(backtrace(frames, 4), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_reads_host_wasm_host_wasm),
        cmocka_unit_test(the_innermost_frame_may_be_native),
        cmocka_unit_test(time_outside_wasm_has_stacks_too),
        cmocka_unit_test(frames_past_the_slice_are_marked_as_omitted),
        cmocka_unit_test(native_frames_surround_a_cut_stack),
        cmocka_unit_test(brief_calls_unwind_to_the_top),
        cmocka_unit_test(libraries_may_be_unloaded_while_their_samples_wait),
        cmocka_unit_test(any_slice_can_be_unwound_without_a_fault),
        cmocka_unit_test(libunwind_displaces_nothing_of_the_hosts),
    };
    guest_load(&guest, "guest");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    guest_free(&guest);
    return failures;
}
