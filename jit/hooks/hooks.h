/* A public hook is made of parts, each a code hook on one module. */
#ifndef WT_JIT_HOOKS_HOOKS_H
#define WT_JIT_HOOKS_HOOKS_H

#include <wasmtrail/hooks.h>

#include "frames/hooks.h"
#include "jit/module/module.h"

typedef struct wt_hook_part {
    wt_code_hook code;
    wt_hook *hook;
    struct wt_hook_part *next;
} wt_hook_part;

struct wt_hook {
    wt_hook_callbacks callbacks;
    atomic_uint references; /* its owner's, and one for each part */
    wt_engine *engine;      /* it holds one of these two */
    wt_module *module;
    wt_hook_part *parts;
    wt_hook *next; /* among its engine's */
};

/* A module gets its engine's hooks once it is compiled, and loses them before it is freed. */
WT_MUST_USE wt_error *wt_hooks_add_module(wt_module *module);
void wt_hooks_remove_module(wt_module *module);

/* The callbacks of a part's code hook: see events.c. */
void wt_hook_part_enter(wt_code_hook *part, const wt_hooked_frame *frame);
void wt_hook_part_leave(wt_code_hook *part, const wt_hooked_frame *frame, wt_leaving why);

/* Which calls a hook is for. */
typedef struct wt_call_filter {
    uint32_t callee; /* or WT_NO_FUNCTION for any */
    uint32_t caller; /* likewise */
    uint32_t offset; /* of the call, or 0 for any */
} wt_call_filter;

/* Chooses the cheapest way to see those calls, and sets the code hook's ranges, caller and links,
 * which are then the caller's to free. It needs wt_hooks_lock(). See targets.c. */
WT_MUST_USE wt_error *wt_aim_code_hook(wt_module *module, wt_call_filter filter,
                                       wt_code_hook *hook);

/* The filter for one instruction, if that is a call. */
bool wt_filter_for_call_site(const wt_module *module, uint32_t offset, wt_call_filter *filter);

#endif
