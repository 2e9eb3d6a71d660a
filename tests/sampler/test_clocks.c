/* Every clock must charge time to where it was spent. The guests run for set amounts of CPU time,
 * so a busy machine changes little; the margins are wide, and the benchmark has tight ones. */
#include "profiler/sampler/clock.h"
#include "profiler/support/nanoseconds.h"
#include "tests/sampler/forbid_perf.h"
#include "tests/sampler/harness.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    PHASE_MS = 200
};

struct clock_case {
    const char *name;
    wt_sampler_options options;
};

static struct guest guest;
static int zeros;
static int interruptions;

static void read_zeros(void)
{
    static char buffer[1 << 18];
    assert_true(read(zeros, buffer, sizeof buffer) > 0);
}

static void sleep_for_a_phase(void)
{
    struct timespec until =
        wt_timespec(wt_clock_now(CLOCK_MONOTONIC) + (int64_t)PHASE_MS * WT_MILLISECOND);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        interruptions++;
}

/* Perf events are the one clock that a system may lack. */
static void start(struct trial *trial, const struct clock_case *clock, unsigned hz)
{
    wt_sampler_options options = clock->options;
    options.hz = hz;
    trial_start(trial, options);
    trial_stop(trial);
    const char *chosen = trial->stats.clock;
    trial_free(trial);
    if (!strncmp(clock->name, "perf", 4) && !strcmp(chosen, "thread CPU timer"))
        skip();
    assert_string_equal(chosen, clock->name);
    trial_start(trial, options);
}

static void assert_about_a_phase(const struct trial *trial, const char *pattern)
{
    int64_t time = (int64_t)samples_in(trial->profile, pattern) * trial->profile->period;
    if (time < WT_MILLISECOND * 6 / 10 * PHASE_MS || time > WT_MILLISECOND * 14 / 10 * PHASE_MS)
        fail_msg("%s has %d ms of %d", pattern, (int)(time / WT_MILLISECOND), PHASE_MS);
}

static void user_kernel_and_host_time_are_told_apart(void **state)
{
    for (unsigned hz = 1000; hz <= 10000; hz *= 10) {
        struct trial trial;
        start(&trial, *state, hz);
        guest.work = read_zeros;
        guest_run(&guest, "call_host", 0, PHASE_MS);
        guest_run(&guest, "spin", 0, PHASE_MS);
        burn(PHASE_MS);
        trial_stop(&trial);

        assert_about_a_phase(&trial, "(entry);call_host;(import) host.work");
        assert_about_a_phase(&trial, "(entry);spin");
        assert_about_a_phase(&trial, "(host)");
        trial_free(&trial);
    }
}

static void *spin_while(void *flag)
{
    while (*(atomic_bool *)flag)
        continue;
    return NULL;
}

/* The guest's calls of the CPU clock are where the scheduler takes it off, and where it resumes. */
static void waiting_for_a_cpu_moves_no_time(void **state)
{
    static atomic_bool contending = true;
    cpu_set_t allowed, one = {0};
    assert_false(sched_getaffinity(0, sizeof allowed, &allowed));
    CPU_SET(sched_getcpu(), &one);
    assert_false(sched_setaffinity(0, sizeof one, &one));
    pthread_t rival;
    assert_false(pthread_create(&rival, NULL, spin_while, &contending));

    struct trial trial;
    start(&trial, *state, 1000);
    guest_run(&guest, "spin", 0, PHASE_MS);
    trial_stop(&trial);
    contending = false;
    pthread_join(rival, NULL);
    sched_setaffinity(0, sizeof allowed, &allowed);

    assert_in_range(samples_in(trial.profile, "*host.more"), 0, trial.stats.samples / 10);
    trial_free(&trial);
}

static void sleeping_is_not_cpu_time(void **state)
{
    const struct clock_case *clock = *state;
    struct trial trial;
    start(&trial, clock, 10000);
    guest.work = sleep_for_a_phase;
    interruptions = 0;
    guest_run(&guest, "call_host", 0, 0);
    trial_stop(&trial);

    assert_in_range(trial.stats.samples, 0, PHASE_MS); /* a tenth of the sleep */
    if (!clock->options.allow_monotonic_timer)
        assert_in_range(interruptions, 0, 1); /* a tick may land as the call begins */
    trial_free(&trial);
}

static void sleeping_is_wall_time(void **state UNUSED)
{
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.wall = true});
    guest.work = sleep_for_a_phase;
    guest_run(&guest, "call_host", 0, 0);
    trial_stop(&trial);

    const Wt__Pprof__Profile *profile = trial.profile;
    assert_string_equal(profile->string_table[profile->period_type->type], "wall");
    assert_true(samples_in(profile, "(entry);call_host;(import) host.work") >= PHASE_MS - 2);
    trial_free(&trial);
}

/* A clock at 1 kHz, to be fed made-up signals. Its first tick finds it in user mode. */
static const struct wt_clock fake_perf_clock = {
    .kind = WT_CLOCK_PERF,
    .meter = {.period = WT_MILLISECOND, .patience = WT_SECOND},
    .dither.period = WT_MILLISECOND,
    .perf_fd = -1,
    .kernel_lead = INT64_MAX,
};

static uint64_t fake_signal(struct wt_clock *clock, int code, int64_t nanoseconds)
{
    return wt_clock_charge(clock, &(siginfo_t){.si_code = code}, &(ucontext_t){0}, nanoseconds);
}

static uint64_t worth_of_event_after_tick(int64_t tick_us, int64_t event_us)
{
    struct wt_clock clock = fake_perf_clock;
    assert_int_equal(fake_signal(&clock, POLL_IN, WT_MILLISECOND), 1);
    assert_int_equal(fake_signal(&clock, SI_TIMER, tick_us * 1000), 0);
    return fake_signal(&clock, POLL_IN, event_us * 1000);
}

static void an_event_lost_to_a_tick_is_not_kernel_time(void **state UNUSED)
{
    assert_int_equal(worth_of_event_after_tick(1980, 3000), 2);
    assert_int_equal(worth_of_event_after_tick(2020, 3000), 2);
    assert_int_equal(worth_of_event_after_tick(2020, 5000), 2); /* the rest was the kernel's */
    assert_int_equal(worth_of_event_after_tick(1980, 2000), 1); /* it came after all */
    assert_int_equal(worth_of_event_after_tick(1500, 3000), 1); /* a system call hid it */
}

static void an_event_that_slips_leaves_no_time_behind(void **state UNUSED)
{
    struct wt_clock clock = fake_perf_clock;
    int64_t now = 0;
    for (int i = 0; i < 10000; i++) {
        now += wt_dither_interval(&clock.dither) + 5000;
        assert_in_range(fake_signal(&clock, POLL_IN, now), 1, 2);
    }
    assert_in_range(wt_clock_charge_rest(&clock, now), 0, 1);
}

static int forbid_perf(void **state UNUSED)
{
    /* Where filters are missing, as under qemu-user, so are perf events. */
    forbid_perf_events();
    return 0;
}

#define CLOCK_TESTS(clock, setup)                                                          \
    {#clock ": time is told apart", user_kernel_and_host_time_are_told_apart, setup, NULL, \
     &(clock)},                                                                            \
    {                                                                                      \
#clock ": sleep is not CPU time", sleeping_is_not_cpu_time, setup, NULL, &(clock)  \
    }

int main(void)
{
    struct clock_case perf = {"perf task clock", {0}};
    struct clock_case cpu_timer = {"thread CPU timer", {0}};
    struct clock_case monotonic = {"monotonic timer with thread CPU clock",
                                   {.allow_monotonic_timer = true}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sleeping_is_wall_time),
        cmocka_unit_test(an_event_lost_to_a_tick_is_not_kernel_time),
        cmocka_unit_test(an_event_that_slips_leaves_no_time_behind),
        CLOCK_TESTS(perf, NULL), /* first, since a filter cannot be lifted */
        CLOCK_TESTS(cpu_timer, forbid_perf),
        CLOCK_TESTS(monotonic, forbid_perf),
        cmocka_unit_test_prestate_setup_teardown(waiting_for_a_cpu_moves_no_time, forbid_perf, NULL,
                                                 &monotonic),
    };
    zeros = open("/dev/zero", O_RDONLY);
    guest_load(&guest, "guest");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    guest_free(&guest);
    return failures;
}
