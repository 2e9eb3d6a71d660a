/* Runs a WASI command and times each step, as peers/run.mjs does on Node.js.
 * The guest sees DATA as /data and DATA/share as /share. Times go to standard error as JSON. */
#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <wasmtrail/module.h>
#include <wasmtrail/wasi.h>

#include "bench/host.h"

static wt_wasi *new_wasi(const char *data, char **args, int arg_count)
{
    static const int stdio[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    wt_wasi_options options = {
        .args = (const char *const *)args,
        .arg_count = (size_t)arg_count,
        .stdio = stdio,
    };
    char share[PATH_MAX];
    snprintf(share, sizeof share, "%s/share", data);
    wt_wasi *wasi;
    check(wt_wasi_new(&options, &wasi));
    check(wt_wasi_preopen(wasi, data, "/data"));
    check(wt_wasi_preopen(wasi, share, "/share"));
    return wasi;
}

static int exit_status(wt_error *error)
{
    if (!error)
        return 0;
    if (wt_error_kind_of(error) != WT_ERROR_EXIT)
        check(error);
    int status = (int)wt_error_exit_status(error);
    wt_error_free(error);
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: timed-run DATA MODULE.wasm [ARG...]");
    wt_wasi *wasi = new_wasi(argv[1], argv + 2, argc - 2);
    wt_engine *engine;
    wt_store *store;
    check(wt_engine_new(NULL, &engine));
    check(wt_store_new(engine, &store));
    check(wt_wasi_define(wasi, store));

    wt_module *module;
    wt_instance *instance;
    double start = now_seconds();
    check(wt_module_load(engine, argv[2], &module));
    double compiled = now_seconds();
    check(wt_instantiate(store, module, &instance));
    double instantiated = now_seconds();
    int status = exit_status(wt_call(exported(instance, "_start"), NULL, 0, NULL));
    fprintf(stderr, "{\"compile\":%f,\"instantiate\":%f,\"execute\":%f}\n", compiled - start,
            instantiated - compiled, now_seconds() - instantiated);

    wt_store_free(store);
    wt_wasi_free(wasi);
    wt_module_release(module);
    wt_engine_release(engine);
    return status;
}
