/* The host's parts of a stack, copied so that they can be unwound later: libunwind takes locks, so
 * a signal handler cannot call it. There is one below each exit, and one above the last entry. */
#ifndef PROFILER_SAMPLER_SLICES_H
#define PROFILER_SAMPLER_SLICES_H

#include <wasmtrail/frames.h>

struct wt_slice {
    wt_registers registers; /* of its innermost frame */
    bool was_interrupted;   /* or else the pc is a return address */
    uint32_t depth;         /* how many frames of generated code lie inside it */
    uintptr_t address;      /* of words[0] */
    size_t count;
    uintptr_t words[];
};

enum {
    WT_SLICE_MAX_BYTES = 16 << 10,
    /* For one stack. Slices past the budget keep only their registers. */
    WT_SLICES_BUDGET = 4 * WT_SLICE_MAX_BYTES,
    WT_MAX_SLICES = 64,
    WT_SLICES_MAX_BYTES = WT_SLICES_BUDGET + WT_MAX_SLICES * sizeof(struct wt_slice),
};

/* Copies the calling thread's slices, innermost first, into WT_SLICES_MAX_BYTES of room. Returns
 * the bytes used. Async-signal-safe. */
size_t wt_slices_take(struct wt_slice *room, const wt_registers *registers);

static inline struct wt_slice *wt_slice_after(const struct wt_slice *slice)
{
    return (struct wt_slice *)&slice->words[slice->count];
}

#endif
