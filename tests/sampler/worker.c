#include "tests/sampler/worker.h"

#include "profiler/support/nanoseconds.h"

#include <limits.h>
#include <unistd.h>

static void *run(void *opaque)
{
    struct worker *worker = opaque;
    worker->id = gettid();
    guest_run(&worker->guest, "dive", worker->depth, INT_MAX);
    return NULL;
}

void worker_start(struct worker *worker, int32_t depth)
{
    guest_load(&worker->guest, "worker");
    worker->depth = depth;
    assert_false(pthread_create(&worker->thread, NULL, run, worker));
    while (!worker->guest.has_asked)
        usleep(1000);
}

void worker_wait(const struct worker *worker, int milliseconds)
{
    clockid_t clock;
    assert_false(pthread_getcpuclockid(worker->thread, &clock));
    int64_t end = wt_clock_now(clock) + (int64_t)milliseconds * WT_MILLISECOND;
    while (wt_clock_now(clock) < end)
        usleep(5000);
}

void worker_stop(struct worker *worker)
{
    worker->guest.deadline = 0;
    assert_false(pthread_join(worker->thread, NULL));
    guest_free(&worker->guest);
}
