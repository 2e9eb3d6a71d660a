/* What the benchmark's C programs share. They use only the public API. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <err.h>
#include <stdlib.h>
#include <time.h>
#include <wasmtrail/error.h>
#include <wasmtrail/store.h>

static inline void check(const wt_error *error)
{
    if (error)
        errx(EXIT_FAILURE, "%s", wt_error_message(error));
}

static inline wt_function *exported(wt_instance *instance, const char *name)
{
    wt_function *function = wt_instance_function(instance, wt_name_of(name));
    if (!function)
        errx(EXIT_FAILURE, "the module exports no function %s", name);
    return function;
}

static inline double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
