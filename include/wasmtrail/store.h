/* Linking and running. A store holds names to import, and instances that may refer to each
 * other; all are freed together. One thread at a time may use a store and what it holds. */
#ifndef WASMTRAIL_STORE_H
#define WASMTRAIL_STORE_H

#include <wasmtrail/base.h>
#include <wasmtrail/externs.h>
#include <wasmtrail/labels.h>

WT_BEGIN_DECLS

/* The caller frees *store, when none of its functions is running. */
WT_MUST_USE wt_error *wt_store_new(wt_engine *engine, wt_store **store);
void wt_store_free(wt_store *store);

/* Zero is the default for each field. */
typedef struct wt_store_limits {
    /* The sum over all of the store's memories, and over all of its tables. Past either,
     * memory.grow and table.grow give -1, and what would create one gives a WT_ERROR_LIMIT.
     * Default: no limit. */
    size_t memory_bytes;
    size_t table_elements;
    /* The native stack that a call may use, with all that is nested in it, if its thread has so
     * much. Past it the guest traps. Default: 8 MiB. */
    size_t stack_bytes;
} wt_store_limits;

/* Replaces all the limits, for what grows, is created or is called from now on. */
void wt_store_set_limits(wt_store *store, wt_store_limits limits);

/* Host functions */

/* Stands for a call to a host function, until that returns. */
typedef struct wt_caller wt_caller;

/* The slow path. The `results` start as zeros of their types. An error that it returns unwinds the
 * guest and comes out of wt_call(). */
typedef wt_error *wt_callback(wt_caller *caller, const wt_value *args, wt_value *results);

/* The fast path: a C function `R f(wt_caller *, P1, P2, ...)` cast to this type, with at most 16
 * parameters and one result. Each is a 32 or 64-bit integer, float, double or pointer. */
typedef void wt_native(void);

/* Both give a meaning to the import `module`.`field`, replacing any earlier one. The strings are
 * copied. `signature` has a letter for each parameter, a colon, and one for each result, as in
 * "iI:f": i is i32, I i64, f f32, F f64, v v128, r funcref and e externref. */
WT_MUST_USE wt_error *wt_store_define_callback(wt_store *store, const char *module,
                                               const char *field, const char *signature,
                                               wt_callback *callback, void *data);
WT_MUST_USE wt_error *wt_store_define_native(wt_store *store, const char *module, const char *field,
                                             const char *signature, wt_native *native, void *data);

/* From now on, a function import that nothing defines links, and traps if it is called. */
void wt_store_stub_missing_imports(wt_store *store);

/* The `data` that the host function was defined with. */
void *wt_caller_data(const wt_caller *caller);

/* The instance that imported the host function. */
wt_instance *wt_caller_instance(const wt_caller *caller);

/* The memory of the importing instance, exported or not; empty if it has none. */
wt_bytes wt_caller_memory(const wt_caller *caller);

/* Takes the error, which unwinds the guest once the host function has returned. */
void wt_caller_fail(wt_caller *caller, wt_error *error);

/* True once an interrupt has asked the guest to stop. A host function that blocks should then
 * return, with any result: the guest will not see it. */
bool wt_caller_interrupted(const wt_caller *caller);

/* Instances */

/* Links and initializes an instance, which the store owns, and runs its start function. An error
 * of kind WT_ERROR_LINK means that nothing has run or been changed. */
WT_MUST_USE wt_error *wt_instantiate(wt_store *store, wt_module *module, wt_instance **instance);

/* Its two halves, for a host that must know that several modules link before any of them runs.
 * Linking runs nothing and changes no other instance. Starting, which may be done once, writes the
 * active segments and runs the start function. In between, exports can be looked up and imported,
 * but should not be called. */
WT_MUST_USE wt_error *wt_instance_link(wt_store *store, wt_module *module, wt_instance **instance);
WT_MUST_USE wt_error *wt_instance_start(wt_instance *instance);

/* Lets later instances import the exports of `instance` from the module `name`, which is copied. */
WT_MUST_USE wt_error *wt_store_define_instance(wt_store *store, const char *name,
                                               wt_instance *instance);

/* Shortcuts for wt_instance_export(). Each gives NULL or false if there is no export of that name
 * and kind. */
wt_function *wt_instance_function(wt_instance *instance, wt_name name);
bool wt_instance_global(const wt_instance *instance, wt_name name, wt_value *value);
bool wt_instance_memory(const wt_instance *instance, wt_name name, wt_bytes *memory);

/* Borrows a C string. */
wt_name wt_name_of(const char *text);

/* Calls */

/* The store owns the result. */
const wt_signature *wt_function_signature(const wt_function *function);

/* Checks `args` against the signature and calls. `results` has room for all that it returns. The
 * guest runs on the calling thread's stack, within the store's limit. */
WT_MUST_USE wt_error *wt_call(wt_function *function, const wt_value *args, size_t arg_count,
                              wt_value *results);

/* Zero is the default for each field. */
typedef struct wt_call_options {
    /* In force during this call and those nested in it, and borrowed for that long. */
    const wt_sample_label *labels;
    size_t label_count;
    /* The lowest address and the size of the stack that the caller is on, for a host on fibers.
     * Default: the stack of the call around this one, or else the thread's own. The lowest quarter,
     * at least 64 KiB and at most 256 KiB, is kept for host functions and signal handlers.
     *
     * A host function may switch fibers, but a thread's calls must return in the reverse order of
     * their starts, and on that thread. */
    void *stack;
    size_t stack_size;
} wt_call_options;

/* wt_call() with options, which may be NULL. */
WT_MUST_USE wt_error *wt_call_with(wt_function *function, const wt_call_options *options,
                                   const wt_value *args, size_t arg_count, wt_value *results);

/* Interrupts */

/* Asks the store's call in progress to stop, with all that is nested in it, and does not wait.
 * That call returns WT_ERROR_INTERRUPTED, unless it ends first; no later call is affected. The
 * guest stops anywhere, even within a memory.copy, so its own data may be left inconsistent.
 * Any thread may call this, so long as the store is not freed meanwhile.
 *
 * It sends the engine's interrupt_signal to the guest's thread, which must not block that.
 * The first use installs a handler, which passes other senders' signals to the one before it. The
 * signal repeats until the call returns, so that blocking system calls in host functions fail with
 * EINTR. If the call was just ending, one system call after it may do so too. */
WT_MUST_USE wt_error *wt_store_interrupt(wt_store *store);

/* For a host that sends its own signals. Stops the guest that one has interrupted: its innermost
 * wt_call() will return WT_ERROR_INTERRUPTED. Pass the third argument of an SA_SIGINFO handler.
 * Async-signal-safe.
 *
 * Returns true if the guest unwinds as soon as the handler returns. Otherwise the thread is in a
 * host function, between two frames or outside wasm: the request takes effect when a host
 * function next returns, so keep sending the signal until wt_call() has returned. */
bool wt_interrupt(void *ucontext);

WT_END_DECLS

#endif
