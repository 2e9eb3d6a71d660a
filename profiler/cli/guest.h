/* One run of a module, in steps, so that a command can do its own work between them. After a step
 * has failed, only guest_finish() may follow. */
#ifndef PROFILER_CLI_GUEST_H
#define PROFILER_CLI_GUEST_H

#include <wasmtrail/module.h>
#include <wasmtrail/store.h>
#include <wasmtrail/wasi.h>

#include "profiler/cli/run_options.h"

struct guest {
    const struct run_options *options;
    const char *subject; /* the file that a failure is about, or NULL */
    FILE *output;
    wt_engine *engine;
    wt_store *store;
    wt_wasi *wasi;
    wt_module **modules; /* the preloads, then the main module */
    size_t module_count;
    struct guest_instance *instances; /* one for each module */
    wt_function *entry;
    wt_value *values; /* the entry's parameters, then its results */
};

/* Compiles the modules. Then it starts the watchdog, which the caller stops after the last step. */
WT_MUST_USE wt_error *guest_load(struct guest *guest, const struct run_options *options);

/* Links the modules and finds the export to call. No guest code runs. The guest's standard output
 * will go to `output`. */
WT_MUST_USE wt_error *guest_link(struct guest *guest, FILE *output);

/* Starts and initializes each module, and calls that export. The timeout counts from here. */
WT_MUST_USE wt_error *guest_run(struct guest *guest);

/* Takes the last step's error, or NULL. Tells the user how the run ended, frees the guest and
 * returns the exit status. */
int guest_finish(struct guest *guest, wt_error *error);

#endif
