/* A thread that is being sampled, and what it does at each signal. */
#ifndef PROFILER_SAMPLER_THREAD_H
#define PROFILER_SAMPLER_THREAD_H

#include "frames/threads.h"
#include "profiler/sampler/clock.h"
#include "profiler/sampler/ring.h"

#include <semaphore.h>

/* Samples that have no stack of their own. */
enum wt_tally {
    WT_TALLY_DROPPED,      /* the ring was full */
    WT_TALLY_SAMPLER,      /* spent in walking deep stacks */
    WT_TALLY_UNATTRIBUTED, /* still owed at the end */
    WT_TALLY_LAST_DEEP,    /* still deferred at the end: they go to the last deep stack */
    WT_TALLIES,
};

struct wt_sampled_thread {
    /* The thread fills these, and the collector empties them. */
    struct wt_ring ring;
    _Atomic uint64_t tallies[WT_TALLIES];
    wt_known_thread *known; /* whose `data` points here while it is sampled */

    /* The signal handler's own, between the start and the stop. */
    struct wt_clock clock;
    sem_t *wake_collector;
    bool takes_slices;
    int64_t next_deep_walk; /* the earliest time for one */
    uint64_t deferred;      /* samples in deep stacks that wait for that walk */
};

/* Returns false without memory or a timer. Any thread may make this call and the next three. */
bool wt_sampled_thread_open(struct wt_sampled_thread *thread, wt_known_thread *known,
                            const wt_sampler_options *options);

/* Posts to the semaphore whenever the ring is filling up. */
void wt_sampled_thread_start(struct wt_sampled_thread *thread, sem_t *wake_collector);

/* Closes the clock. Returns the nanoseconds that were sampled. */
int64_t wt_sampled_thread_stop(struct wt_sampled_thread *thread);

/* After the stop, once the collector has let go of the thread. */
void wt_sampled_thread_destroy(struct wt_sampled_thread *thread);

/* For a signal that the thread's clock has sent. Async-signal-safe. */
void wt_sampled_thread_take_sample(struct wt_sampled_thread *thread, const siginfo_t *info,
                                   const void *ucontext);

#endif
