/* A stack as a signal handler takes it: raw addresses, to be resolved later. */
#ifndef PROFILER_SAMPLER_STACK_H
#define PROFILER_SAMPLER_STACK_H

#include "profiler/sampler/slices.h"

#include <wasmtrail/labels.h>
#include <wasmtrail/profiler.h>

enum {
    /* The frames kept at each end: 4,096, and some more for those around a recursion that deep. */
    WT_STACK_INNER = 2048 + 128,
    WT_STACK_OUTER = 2048,
    WT_STACK_MAX = WT_STACK_INNER + WT_STACK_OUTER,
    /* A stack with more frames is deep: too costly to take at every signal. */
    WT_STACK_SHALLOW = 256,
};

/* The sites are followed by the labels' keys and values, each with its terminator, and then
 * by any slices. */
struct wt_raw_stack {
    int64_t time;       /* on the monotonic clock */
    uint64_t count;     /* of samples */
    uint32_t size;      /* in bytes, with all that follows; it keeps the next stack aligned */
    uint32_t slices_at; /* in bytes; equal to the size if there are none */
    uint32_t kept, omitted;
    uint8_t label_count;
    bool whole; /* the iterator missed no frame */
    uintptr_t sites[];
};

enum {
    WT_RAW_STACK_MAX_BYTES = sizeof(struct wt_raw_stack) + WT_STACK_MAX * sizeof(uintptr_t) +
                             WT_SAMPLER_MAX_LABELS * 2 * WT_MAX_LABEL_BYTES + WT_SLICES_MAX_BYTES
};

/* Walks the calling thread into `stack`, which has room for WT_RAW_STACK_MAX_BYTES. Gives up and
 * returns false if there are more than `limit` frames. Async-signal-safe. */
bool wt_raw_stack_take(struct wt_raw_stack *stack, const wt_registers *registers, uint32_t limit);

/* Adds the host's parts to a stack that has just been taken. Async-signal-safe. */
void wt_raw_stack_add_slices(struct wt_raw_stack *stack, const wt_registers *registers);

/* The slice after `previous`, or the first for NULL. Returns NULL at the end. */
const struct wt_slice *wt_raw_stack_slice(const struct wt_raw_stack *stack,
                                          const struct wt_slice *previous);

/* Fills `label_count` labels, whose strings are the stack's. */
void wt_raw_stack_labels(const struct wt_raw_stack *stack, wt_sample_label *labels);

/* The kept frames, innermost first. Any omitted ones lie just before index WT_STACK_INNER. */
uintptr_t wt_raw_stack_site(const struct wt_raw_stack *stack, uint32_t index);

static inline bool wt_raw_stack_is_deep(const struct wt_raw_stack *stack)
{
    return stack->kept > WT_STACK_SHALLOW;
}

#endif
