/* A queue of stacks from one signal handler to one reader. Neither waits for the other. */
#ifndef PROFILER_SAMPLER_RING_H
#define PROFILER_SAMPLER_RING_H

#include "profiler/sampler/stack.h"

#include <stdatomic.h>

struct wt_ring {
    char *bytes;
    _Atomic size_t written, read; /* bytes so far; they wrap together */
    size_t origin; /* the position of bytes[0]; it moves only while the ring is empty */
};

/* Returns false without memory. */
bool wt_ring_init(struct wt_ring *ring);
void wt_ring_destroy(struct wt_ring *ring);

/* The rest is async-signal-safe. */

/* Room for a stack of any depth, or NULL if the ring is full. */
struct wt_raw_stack *wt_ring_reserve(struct wt_ring *ring);

/* Publishes the reserved stack. Returns true when it is time to wake the reader. */
bool wt_ring_commit(struct wt_ring *ring);

/* A position that stands for all that has been published so far. */
size_t wt_ring_end(const struct wt_ring *ring);

/* The oldest stack before `end`, or NULL. It is valid until it is popped. */
const struct wt_raw_stack *wt_ring_peek(const struct wt_ring *ring, size_t end);
void wt_ring_pop(struct wt_ring *ring);

#endif
