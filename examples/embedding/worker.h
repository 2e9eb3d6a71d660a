/* A thread that stays in one call to the plugin until it is interrupted. */
#ifndef WORKER_H
#define WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "example.h"

struct worker {
    const struct plugin *plugin;
    pthread_t thread;
    wt_error *error;
    atomic_bool done;
};

static inline void *worker_run(void *data)
{
    struct worker *worker = data;
    wt_value result;
    worker->error = plugin_call(worker->plugin, "forever", 20, &result);
    worker->done = true;
    return NULL;
}

static inline void worker_start(struct worker *worker)
{
    int failure = pthread_create(&worker->thread, NULL, worker_run, worker);
    if (failure)
        check(wt_error_from_errno(failure, "cannot start a thread"));
}

/* The caller owns the error that ended the call. */
static inline wt_error *worker_stop(struct worker *worker)
{
    /* An interrupt does nothing if the call has not begun yet. */
    while (!worker->done) {
        check(wt_store_interrupt(worker->plugin->store));
        usleep(1000);
    }
    pthread_join(worker->thread, NULL);
    return worker->error;
}

#endif
