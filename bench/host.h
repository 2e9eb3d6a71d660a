/* What the benchmark's C programs share. They use only the public API. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <err.h>
#include <stdlib.h>
#include <time.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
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

/* For a process that ends with its measurement, and so frees nothing. */
static inline wt_instance *load_descend(const char *path, wt_native *bottom)
{
    wt_engine *engine;
    wt_store *store;
    wt_module *module;
    wt_instance *instance;
    check(wt_engine_new(NULL, &engine));
    check(wt_store_new(engine, &store));
    check(wt_store_define_native(store, "host", "bottom", ":", bottom, NULL));
    check(wt_module_load(engine, path, &module));
    check(wt_instantiate(store, module, &instance));
    return instance;
}

static inline double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
