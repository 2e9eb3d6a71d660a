/* The timers that interrupt one thread, and what each of their signals means. Any thread may
 * set a clock up and take it down; in between it belongs to that thread's signal handler. */
#ifndef PROFILER_SAMPLER_CLOCK_H
#define PROFILER_SAMPLER_CLOCK_H

#include "profiler/sampler/dither.h"
#include "profiler/sampler/meter.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <wasmtrail/frames.h>
#include <wasmtrail/profiler.h>

enum wt_clock_kind {
    WT_CLOCK_PERF,      /* a perf event for user mode, and a CPU timer for the kernel */
    WT_CLOCK_MONOTONIC, /* a monotonic timer, checked against the CPU clock */
    WT_CLOCK_CPU_TIMER, /* fires only at the kernel's tick */
    WT_CLOCK_WALL,
};

struct wt_clock {
    enum wt_clock_kind kind;
    struct wt_meter meter;
    struct wt_dither dither;
    pid_t thread;
    int signal;
    clockid_t source; /* of the time that is being sampled */
    timer_t timer;

    /* For WT_CLOCK_PERF. */
    int perf_fd;
    int64_t kernel_lead;       /* system time less user time, at the last tick */
    wt_registers last_sampled; /* where and when the event last fired */
    int64_t last_sampled_at;
    bool tick_met_event; /* since then, a tick in user mode came just as the event was due */
    int64_t missed_user_time;

    /* For WT_CLOCK_MONOTONIC. */
    long sleeps;               /* how often the thread had slept, at the last signal */
    int64_t due_at;            /* when the timer fires next */
    int64_t cpu_time_when_due; /* if the thread runs until then */
};

/* Chooses the best clock that the options and the system allow. It does not run yet. The options'
 * defaults must have been filled in. */
WT_MUST_USE wt_error *wt_clock_open(struct wt_clock *clock, pthread_t thread, pid_t thread_id,
                                    const wt_sampler_options *options);

/* Takes the present for the start of the sampled time. */
void wt_clock_zero(struct wt_clock *clock);

/* The handler must have the clock before it starts, and keep it until it has stopped. A signal may
 * still come after that. */
void wt_clock_start(const struct wt_clock *clock);
void wt_clock_stop(const struct wt_clock *clock);

void wt_clock_close(struct wt_clock *clock);

/* Closes a forked child's copy, and leaves the parent's clock running. */
void wt_clock_disown(struct wt_clock *clock);

/* A static string. */
const char *wt_clock_name(const struct wt_clock *clock);

/* The rest is async-signal-safe. */

/* The time that is being sampled: the thread's CPU time, or wall time. */
int64_t wt_clock_read(const struct wt_clock *clock);

bool wt_clock_sent(const struct wt_clock *clock, const siginfo_t *info);

/* Whether a signal that is not from the thread's present clock is from one that has stopped. */
bool wt_clock_once_sent(const siginfo_t *info);

/* How many samples to charge to the stack that one of our signals has interrupted. */
uint64_t wt_clock_charge(struct wt_clock *clock, const siginfo_t *info, const void *ucontext,
                         int64_t now);

/* How many samples are still owed, once no more signals will come. */
uint64_t wt_clock_charge_rest(struct wt_clock *clock, int64_t now);

#endif
