/* Samples carry the labels of the instance and the call that they fell in. */
#include "profiler/pprof/recording.h"
#include "profiler/support/nanoseconds.h"
#include "tests/sampler/harness.h"

#include <stdlib.h>
#include <string.h>

static uint64_t samples_labelled(const Wt__Pprof__Profile *profile, const char *key,
                                 const char *value)
{
    uint64_t total = 0;
    for (size_t i = 0; i < profile->n_sample; i++) {
        const Wt__Pprof__Label *label = label_of(profile, profile->sample[i], key);
        if (label && !strcmp(profile->string_table[label->str], value))
            total += (uint64_t)profile->sample[i]->value[WT_PPROF_VALUE_COUNT];
    }
    return total;
}

static void load_tenant(struct guest *guest, const char *name)
{
    guest_load(guest, "guest");
    assert_ok(wt_instance_set_labels(guest->instance, &(wt_sample_label){"tenant", name}, 1));
}

static int64_t time_of_turn(struct guest *guest, int milliseconds)
{
    int64_t began = wt_clock_now(CLOCK_THREAD_CPUTIME_ID);
    guest_run(guest, "spin", 0, milliseconds);
    return wt_clock_now(CLOCK_THREAD_CPUTIME_ID) - began;
}

static void two_instances_on_one_thread_get_their_shares(void **state UNUSED)
{
    struct guest large, small;
    load_tenant(&large, "large");
    load_tenant(&small, "small");
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){0});
    int64_t large_time = 0, small_time = 0;
    /* The turns are long enough for a clock that is bound to the kernel's tick. */
    for (int turn = 0; turn < 4; turn++) {
        large_time += time_of_turn(&large, 450);
        small_time += time_of_turn(&small, 50);
    }
    trial_stop(&trial);

    double total = (double)(large_time + small_time), samples = (double)trial.stats.samples;
    assert_float_equal((double)large_time / total, 0.9, 0.03);
    assert_float_equal((double)samples_labelled(trial.profile, "tenant", "large") / samples,
                       (double)large_time / total, 0.03);
    assert_float_equal((double)samples_labelled(trial.profile, "tenant", "small") / samples,
                       (double)small_time / total, 0.03);
    trial_free(&trial);
    guest_free(&large);
    guest_free(&small);
}

static void labels_are_copied_whole_and_made_printable(void **state UNUSED)
{
    char longest[WT_MAX_LABEL_BYTES] = {0}, request[] = "a\nb";
    memset(longest, 'x', sizeof longest - 1);
    wt_sample_label labels[] = {{"request", request}, {"empty", ""}, {longest, longest}};
    struct guest guest;
    load_tenant(&guest, "t");
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){0});
    guest_run_with(&guest, &(wt_call_options){.labels = labels, .label_count = 3}, "dive", 5000,
                   60);
    request[0] = 'z';
    guest_free(&guest);
    burn(40);
    trial_stop(&trial);

    const Wt__Pprof__Profile *profile = trial.profile;
    uint64_t in_wasm = samples_in(profile, "(entry);*"),
             labelled = samples_labelled(profile, "tenant", "t");
    assert_true(in_wasm > 30);
    assert_in_range(labelled, in_wasm, in_wasm + 10); /* some may fall just outside the entry */
    assert_in_range(samples_labelled(profile, "request", "a\\x0ab"), labelled, labelled + 10);
    assert_in_range(samples_labelled(profile, "empty", ""), labelled, labelled + 10);
    assert_in_range(samples_labelled(profile, longest, longest), labelled, labelled + 10);
    trial_free(&trial);
}

static void a_new_value_for_each_request_takes_no_memory(void **state UNUSED)
{
    static struct wt_recording recording;
    wt_recording_open(&recording);
    size_t allocated = allocated_bytes();
    int64_t last = 0;
    for (int request = 0; request < 100000; request++) {
        char value[16];
        snprintf(value, sizeof value, "%d", request);
        int64_t index = wt_recording_label_text(&recording, value);
        assert_true(index > last);
        assert_int_equal(wt_recording_label_text(&recording, value), index);
        last = index;
        free(wt_recording_take(&recording).bytes);
    }
    assert_in_range(allocated_bytes(), 0, allocated + 4096);
    assert_ok(wt_recording_close(&recording));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_instances_on_one_thread_get_their_shares),
        cmocka_unit_test(labels_are_copied_whole_and_made_printable),
        cmocka_unit_test(a_new_value_for_each_request_takes_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
