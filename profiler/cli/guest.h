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
    wt_engine *engine;
    wt_store *store;
    wt_wasi *wasi;
    wt_module **modules; /* the preloads, then the main module */
    size_t module_count;
    wt_instance *instance;
    wt_function *entry;
    wt_value *values; /* the entry's parameters, then its results */
};

/* Compiles the modules and opens the directories. No guest code runs. The guest's standard output
 * will be the descriptor `output`. */
WT_MUST_USE wt_error *guest_load(struct guest *guest, const struct run_options *options,
                                 int output);

/* Starts the watchdog, instantiates the modules, which runs their start functions, and finds the
 * export to call. */
WT_MUST_USE wt_error *guest_link(struct guest *guest);

/* Calls that export, and stops the watchdog. */
WT_MUST_USE wt_error *guest_call(struct guest *guest);

/* True if guest code has run into this error; false if the error kept it from running. */
bool is_guest_outcome(const wt_error *error);

/* Takes the last step's error, or NULL. Tells the user how the run ended, frees the guest and
 * returns the exit status. Results go to `results`. */
int guest_finish(struct guest *guest, wt_error *error, FILE *results);

#endif
