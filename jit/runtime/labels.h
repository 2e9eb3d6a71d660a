/* The labels of the calls in progress on a thread. */
#ifndef WT_JIT_RUNTIME_LABELS_H
#define WT_JIT_RUNTIME_LABELS_H

#include <wasmtrail/labels.h>

/* Lives in the frame of the call. Scopes have their own list, so a plain call pays nothing. */
typedef struct wt_label_scope {
    const wt_sample_label *labels;
    size_t count;
    const struct wt_label_scope *outer;
} wt_label_scope;

/* Leave the scope only after a success. */
WT_MUST_USE wt_error *wt_label_scope_enter(wt_label_scope *scope, const wt_sample_label *labels,
                                           size_t count);
void wt_label_scope_leave(const wt_label_scope *scope);

#endif
