/* Hooks on the entry to and the exit from code ranges, switched while the code runs.
 *
 * A hook on a range turns its two patch sites into calls of the segment's probes (probes.h). A hook
 * on calls leaves the callee alone: it is on a wrapper of the callee, and turns the call sites, or
 * the thunks that they go through, to that. With no hook left, the code is what it was. */
#ifndef WT_FRAMES_HOOKS_H
#define WT_FRAMES_HOOKS_H

#include <stdatomic.h>

#include "frames/code_segment.h"

/* Why a hook is left. */
typedef enum wt_leaving {
    WT_LEAVING_RETURNED,
    WT_LEAVING_UNWOUND,  /* its frame is gone */
    WT_LEAVING_DETACHED, /* its frame may be gone, or still running */
} wt_leaving;

typedef struct wt_hooked_frame {
    uint32_t range;
    uintptr_t fp;       /* its stack arguments and results lie above the record */
    uintptr_t probe_fp; /* for wt_probed_register(); 0 if it leaves otherwise than by returning */
} wt_hooked_frame;

typedef struct wt_code_hook wt_code_hook;

/* Its owner fills in all but the private part. */
struct wt_code_hook {
    /* These run on the thread that runs the code, with no lock held. Each enter is followed by
     * one leave, in the opposite order, before its activation ends. */
    void (*enter)(wt_code_hook *hook, const wt_hooked_frame *frame);
    void (*leave)(wt_code_hook *hook, const wt_hooked_frame *frame, wt_leaving why);
    /* Optional. Runs on any thread, once it is detached and every leave has been; the lock may be
     * held. From then on the hook may be freed, or attached again. */
    void (*release)(wt_code_hook *hook);

    wt_code_segment *segment;
    uint32_t first_range, end_range; /* functions, exits or a wrapper */

    /* If not 0, only calls from this range count; and only those from this source. */
    uint32_t caller, caller_source;

    /* If the range is a wrapper: the range that it calls, and the links to that which are to go to
     * the wrapper instead, as rising offsets in the segment. */
    uint32_t wrapped;
    const uint32_t *links;
    uint32_t link_count;

    /* Private. */
    atomic_uint references;
    atomic_bool is_detached;
    wt_code_hook *next;
};

/* The calls below need this lock, which is one for the process and survives fork(). */
void wt_hooks_lock(void);
void wt_hooks_unlock(void);

/* Whether a link could be turned to a wrapper that is added to the segment. */
bool wt_link_can_be_wrapped(const wt_code_segment *segment, uint32_t link_at);

/* Returns 0 or an errno value. After a failure the hook is still the caller's. */
int wt_code_hook_attach(wt_code_hook *hook);

/* A thread that has found the hook already may still enter it. An errno value means that some code
 * still calls the probes, which then do nothing. Pass false for `restores` if the segment is about
 * to be destroyed. */
int wt_code_hook_detach(wt_code_hook *hook, bool restores);

/* For the probes: calls `found` for each hook on the range whose caller fits, with a reference
 * that it must give back if it returns true. */
void wt_hooks_find(const wt_code_segment *segment, uint32_t range, uint32_t call_offset,
                   bool (*found)(wt_code_hook *hook, void *data), void *data);
void wt_code_hook_put(wt_code_hook *hook);

#endif
