/* WASI preview1. A guest gets the arguments, environment, streams and directories that it is given
 * here, the clocks and random bytes, and nothing else. One thread at a time may use a context.
 *
 * proc_exit makes wt_call() return a WT_ERROR_EXIT. So does a write to a standard output or error
 * that nobody reads any more, with WT_WASI_BROKEN_PIPE_STATUS. The host never gets a SIGPIPE on the
 * guest's account; if it ignores that signal before wt_wasi_new(), writes to pipes are cheaper.
 *
 * Signals that the host handles are hidden from the guest. A blocked call ends early only when one
 * of them finds wt_caller_interrupted() true. */
#ifndef WASMTRAIL_WASI_H
#define WASMTRAIL_WASI_H

#include <wasmtrail/store.h>

WT_BEGIN_DECLS

typedef struct wt_wasi wt_wasi;

/* What a shell reports for a native program that SIGPIPE has killed. */
enum {
    WT_WASI_BROKEN_PIPE_STATUS = 141
};

/* Zero gives the guest nothing, for each field. */
typedef struct wt_wasi_options {
    /* The program's name, then its arguments. */
    const char *const *args;
    size_t arg_count;
    /* Each is "NAME=value". */
    const char *const *env;
    size_t env_count;
    /* Three host descriptors: standard input, output and error. They stay the host's, which keeps
     * them open as long as the context lives: the guest cannot close them or change their flags.
     * In place of one that is negative or closed, the guest gets /dev/null. */
    const int *stdio;
} wt_wasi_options;

/* `options` may be NULL; all that it points to is copied. The caller frees *wasi, which closes the
 * guest's files, once no guest will call it again. */
WT_MUST_USE wt_error *wt_wasi_new(const wt_wasi_options *options, wt_wasi **wasi);
void wt_wasi_free(wt_wasi *wasi);

/* Lets the guest read and change all that lies beneath the directory `host_path`, which it knows
 * as `guest_name`, such as "/" or "/data". Call it before the guest starts. The name is copied. */
WT_MUST_USE wt_error *wt_wasi_preopen(wt_wasi *wasi, const char *host_path, const char *guest_name);

/* Defines every function of the module "wasi_snapshot_preview1". The store borrows the context. */
WT_MUST_USE wt_error *wt_wasi_define(wt_wasi *wasi, wt_store *store);

WT_END_DECLS

#endif
