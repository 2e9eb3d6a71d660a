/* A stack as a signal handler takes it: raw addresses, to be resolved later. */
#ifndef PROFILER_SAMPLER_STACK_H
#define PROFILER_SAMPLER_STACK_H

#include <wasmtrail/frames.h>

enum {
    /* The frames kept at each end: 4,096, and some more for those around a recursion that deep. */
    WT_STACK_INNER = 2048 + 128,
    WT_STACK_OUTER = 2048,
    WT_STACK_MAX = WT_STACK_INNER + WT_STACK_OUTER,
    /* A stack with more frames is deep: too costly to take at every signal. */
    WT_STACK_SHALLOW = 256,
};

struct wt_raw_stack {
    int64_t time;   /* on the monotonic clock */
    uint64_t count; /* of samples */
    uint32_t kept, omitted;
    bool whole; /* the iterator missed no frame */
    uintptr_t sites[];
};

/* Walks the calling thread into `stack`, which has room for WT_STACK_MAX sites. Gives up and
 * returns false if there are more than `limit` frames. Async-signal-safe. */
bool wt_raw_stack_take(struct wt_raw_stack *stack, const wt_registers *registers, uint32_t limit);

/* The kept frames, innermost first. Any omitted ones lie just before index WT_STACK_INNER. */
uintptr_t wt_raw_stack_site(const struct wt_raw_stack *stack, uint32_t index);

static inline bool wt_raw_stack_is_deep(const struct wt_raw_stack *stack)
{
    return stack->kept > WT_STACK_SHALLOW;
}

#endif
