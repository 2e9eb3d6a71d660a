/* Labels say on whose behalf a guest runs, such as a tenant or a request, so that a profile can be
 * split by them. They belong to an instance, or to one call: see wt_call_with(). */
#ifndef WASMTRAIL_LABELS_H
#define WASMTRAIL_LABELS_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

enum {
    WT_MAX_LABELS = 8,       /* of one instance, or of one call */
    WT_MAX_LABEL_BYTES = 128 /* of a key or a value, with its terminator */
};

/* Neither is NULL, and the key is not empty. If a list repeats a key, the first one counts. */
typedef struct wt_sample_label {
    const char *key, *value;
} wt_sample_label;

/* Replaces the instance's labels with a copy of these. A host function may do so in mid-call. */
WT_MUST_USE wt_error *wt_instance_set_labels(wt_instance *instance, const wt_sample_label *labels,
                                             size_t count);

/* The instance whose code, or whose import, this thread is running; NULL outside any call.
 * Async-signal-safe. */
wt_instance *wt_current_instance(void);

/* Writes up to `capacity` of the labels in force on this thread, and returns how many it wrote:
 * those of its calls from the innermost outwards, and then those of wt_current_instance(). Each key
 * appears once, with the first value found. Async-signal-safe.
 *
 * The strings are borrowed, so a signal handler must copy them before it returns. */
size_t wt_current_labels(wt_sample_label *labels, size_t capacity);

WT_END_DECLS

#endif
