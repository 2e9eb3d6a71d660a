/* A thread that stays in one call of the guest until it is told to stop. */
#ifndef TESTS_SAMPLER_WORKER_H
#define TESTS_SAMPLER_WORKER_H

#include "tests/sampler/harness.h"

#include <pthread.h>

struct worker {
    struct guest guest;
    pthread_t thread;
    pid_t id;
    int32_t depth;
};

/* Returns once the thread spins below `depth` frames of $down. *worker must not move. */
void worker_start(struct worker *worker, int32_t depth);

/* Returns once the thread has had this much more CPU time. */
void worker_wait(const struct worker *worker, int milliseconds);

/* Returns once the thread has exited. */
void worker_stop(struct worker *worker);

#endif
