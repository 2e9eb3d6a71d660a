/* Enter and leave hooks, attached and detached from any thread while others run the code. Nothing
 * is recompiled, and once the last hook is detached the code is byte for byte what it was. */
#ifndef WASMTRAIL_HOOKS_H
#define WASMTRAIL_HOOKS_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

typedef struct wt_hook wt_hook;

typedef enum wt_call_state {
    WT_CALL_ENTERED,  /* `values` are the arguments */
    WT_CALL_RETURNED, /* they are the results */
    WT_CALL_UNWOUND,  /* a trap, an error or an interrupt ended it; reported as wt_call() returns */
    WT_CALL_DETACHED, /* the hook was detached first: see wt_hook_detach() */
} wt_call_state;

/* It and its values are good until the callback returns. */
typedef struct wt_hook_event {
    wt_call_state state;
    const wt_module *module;
    uint32_t function_index; /* counting imports */
    const wt_value *values;
    size_t value_count;
} wt_hook_event;

/* Any of the functions may be NULL. The first two run on the thread that makes the call, so
 * perhaps on several at once, and may use the whole API, the frame iterators included.
 *
 * They are balanced: on each thread, every enter has one leave, in the opposite order, before
 * wt_call() returns. A call that was under way when the hook was attached gets neither. */
typedef struct wt_hook_callbacks {
    void (*enter)(void *data, const wt_hook_event *event);
    void (*leave)(void *data, const wt_hook_event *event);
    /* The last call, on any thread, once the hook is detached and every leave has been. */
    void (*release)(void *data);
    void *data;
} wt_hook_callbacks;

/* Each copies the callbacks, and gives a hook that keeps its engine or module alive until the
 * caller detaches it. A call that several hooks cover goes to each. After an error it is
 * as if the hook had been detached at once: `release` runs.
 *
 * An import counts as a function of its module if the host defines it. If it comes from another
 * instance, it is that module's function. */

/* Every function of every module of the engine, also of those compiled later. */
WT_MUST_USE wt_error *wt_hook_engine(wt_engine *engine, const wt_hook_callbacks *callbacks,
                                     wt_hook **hook);
WT_MUST_USE wt_error *wt_hook_module(wt_module *module, const wt_hook_callbacks *callbacks,
                                     wt_hook **hook);
WT_MUST_USE wt_error *wt_hook_function(wt_module *module, uint32_t function_index,
                                       const wt_hook_callbacks *callbacks, wt_hook **hook);

/* The calls, direct or indirect, that one function makes to another of the same module. */
WT_MUST_USE wt_error *wt_hook_edge(wt_module *module, uint32_t caller_index, uint32_t callee_index,
                                   const wt_hook_callbacks *callbacks, wt_hook **hook);

/* The calls that the `call` or `call_indirect` at a file offset makes within the module. */
WT_MUST_USE wt_error *wt_hook_call_site(wt_module *module, uint32_t offset,
                                        const wt_hook_callbacks *callbacks, wt_hook **hook);

/* Frees the hook, and does not wait for other threads: one may still be on its way into `enter`.
 * A call that has been entered gets a WT_CALL_DETACHED leave, at its thread's next hooked call or
 * return, or as wt_call() returns. So `data` must last until `release`.
 *
 * An error means that some code could not be restored. It runs rightly, but slower. */
WT_MUST_USE wt_error *wt_hook_detach(wt_hook *hook);

WT_END_DECLS

#endif
