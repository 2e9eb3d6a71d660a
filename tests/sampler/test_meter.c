/* The meter, against simulated threads whose true division of time is known. */
#include "profiler/sampler/dither.h"
#include "profiler/sampler/meter.h"

#include "tests/sampler/cmocka.h"

#include <stdlib.h>

enum {
    PERIOD = 1000,
    TICK = 4 * PERIOD,
    PATIENCE = 4 * TICK,
    PERIODS = 100000
};

static struct wt_meter new_meter(void)
{
    srand48(1);
    return (struct wt_meter){.period = PERIOD, .patience = PATIENCE};
}

static int64_t jitter(int64_t most)
{
    return lrand48() % (2 * most + 1) - most;
}

static void jitter_leaves_one_sample_a_signal(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    for (int64_t i = 1; i <= PERIODS; i++)
        assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, i * PERIOD + jitter(PERIOD / 3)),
                         1);
}

static void a_late_signal_is_worth_all_that_it_missed(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, 3700), 3);
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, 7400), 4);
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, 11100), 4);
}

static void a_thread_that_did_not_run_is_not_charged(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, PERIOD), 1);
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, PERIOD + 10), 0);
    assert_int_equal(wt_meter_charge(&meter, WT_ONE_PERIOD_HERE, PERIOD + 20), 0);
}

/* The event and the tick each find the thread in the kernel with the given chance. */
static void check_kernel_share(int percent, int64_t event_phase, int64_t tick_phase)
{
    struct wt_meter meter = new_meter();
    uint64_t user = 0, kernel = 0;
    for (int64_t now = PERIOD + event_phase; now < (int64_t)PERIODS * PERIOD; now += PERIOD) {
        if (lrand48() % 100 >= percent)
            user += wt_meter_charge(&meter, WT_ONE_PERIOD_HERE, now);
        if (now / PERIOD % (TICK / PERIOD))
            continue;
        if (lrand48() % 100 < percent)
            kernel += wt_meter_charge(&meter, WT_KERNEL_TIME_HERE, now + tick_phase);
        else
            user += wt_meter_charge(&meter, WT_NO_EVIDENCE, now + tick_phase);
    }
    assert_in_range(user + kernel, PERIODS - PATIENCE / PERIOD - 4, PERIODS);
    assert_in_range(kernel, (percent - 1) * PERIODS / 100, (percent + 1) * PERIODS / 100);
}

static void kernel_time_is_charged_once_whatever_the_phase(void **state UNUSED)
{
    for (int percent = 10; percent < 100; percent += 40)
        for (int64_t event_phase = -450; event_phase <= 450; event_phase += 300)
            for (int64_t tick_phase = 50; tick_phase < PERIOD; tick_phase += 300)
                check_kernel_share(percent, event_phase, tick_phase);
}

static void time_that_no_tick_explains_is_not_kept_for_ever(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    assert_int_equal(wt_meter_charge(&meter, WT_NO_EVIDENCE, PATIENCE), 0);
    assert_int_equal(wt_meter_charge(&meter, WT_NO_EVIDENCE, PATIENCE + 11 * PERIOD), 10);
}

static void waking_a_sleeper_costs_it_nothing(void **state UNUSED)
{
    enum {
        WAKE_COST = PERIOD / 3
    };
    struct wt_meter meter = new_meter();
    int64_t now = 0;
    for (int i = 0; i < 1000; i++)
        assert_int_equal(wt_meter_charge(&meter, WT_ASLEEP_HERE, now += WAKE_COST), 0);
    assert_in_range(now - meter.origin, 0, PERIOD);
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, now + 1), 1);
}

static void a_long_system_call_before_a_sleep_is_charged(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    assert_int_equal(wt_meter_charge(&meter, WT_ASLEEP_HERE, 50 * PERIOD + 600), 49);
}

/* Of ten signals, three find the thread computing and five asleep. Two are in doubt, and the CPU
 * clock alone shows how many of those were really work. */
static void doubtful_signals_get_only_the_time_that_is_left(void **state UNUSED)
{
    for (int working = 0; working <= 2; working++) {
        struct wt_meter meter = new_meter();
        uint64_t computing = 0, doubtful = 0;
        for (int64_t i = 1; i <= PERIODS; i++) {
            int64_t now = i * PERIOD * (3 + working) / 10;
            if (i % 10 % 3 == 1)
                computing += wt_meter_charge(&meter, WT_SPENT_HERE, now);
            else if (i % 10 == 0 || i % 10 == 6)
                doubtful += wt_meter_charge(&meter, WT_MAYBE_ASLEEP_HERE, now);
            else
                assert_int_equal(wt_meter_charge(&meter, WT_ASLEEP_HERE, now), 0);
        }
        assert_in_range(computing, PERIODS * 3 / 10 - 2, PERIODS * 3 / 10);
        assert_in_range(doubtful + 3, PERIODS * working / 10, PERIODS * working / 10 + 3);
    }
}

static void overhead_adds_up_and_is_not_charged_again(void **state UNUSED)
{
    struct wt_meter meter = new_meter();
    assert_int_equal(wt_meter_charge_overhead(&meter, 600), 0);
    assert_int_equal(wt_meter_charge_overhead(&meter, 2500), 3);
    assert_int_equal(wt_meter_charge(&meter, WT_SPENT_HERE, 10000), 7);
}

/* The guest is in one function for the first half of each cycle, and in another for the rest. */
static void a_guest_cannot_hide_between_signals(void **state UNUSED)
{
    enum {
        MILLISECOND = 1000000,
        SIGNALS = 20000
    };
    for (int64_t cycles = 1; cycles <= 5; cycles++) {
        struct wt_meter meter = {.period = MILLISECOND};
        struct wt_dither dither = {.period = MILLISECOND};
        int64_t now = 0, first_halves = 0;
        for (int i = 0; i < SIGNALS; i++) {
            now += wt_dither_interval(&dither);
            wt_dither_advance(&dither, now);
            first_halves +=
                (int64_t)wt_meter_charge(&meter, WT_SPENT_HERE, wt_dither_time(&dither, now)) *
                (now * cycles % MILLISECOND < MILLISECOND / 2);
        }
        assert_in_range(first_halves, SIGNALS * 47 / 100, SIGNALS * 53 / 100);
        assert_in_range(meter.charged, now - 2 * MILLISECOND, now + 2 * MILLISECOND);
        assert_in_range(now / MILLISECOND, SIGNALS * 99 / 100, SIGNALS * 101 / 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jitter_leaves_one_sample_a_signal),
        cmocka_unit_test(a_late_signal_is_worth_all_that_it_missed),
        cmocka_unit_test(a_thread_that_did_not_run_is_not_charged),
        cmocka_unit_test(kernel_time_is_charged_once_whatever_the_phase),
        cmocka_unit_test(time_that_no_tick_explains_is_not_kept_for_ever),
        cmocka_unit_test(waking_a_sleeper_costs_it_nothing),
        cmocka_unit_test(a_long_system_call_before_a_sleep_is_charged),
        cmocka_unit_test(doubtful_signals_get_only_the_time_that_is_left),
        cmocka_unit_test(a_guest_cannot_hide_between_signals),
        cmocka_unit_test(overhead_adds_up_and_is_not_charged_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
