/* A stack is never split. One that starts near the end runs on into spare room after it, and the
 * bytes that it would have taken at the start go unused for that lap. */
#include "profiler/sampler/ring.h"

#include <stdlib.h>

enum {
    CAPACITY = 4 << 20, /* over a second of 40-frame stacks at 10 kHz */
    WAKE_STEP = CAPACITY / 8,
};

bool wt_ring_init(struct wt_ring *ring)
{
    *ring = (struct wt_ring){.bytes = malloc(CAPACITY + WT_RAW_STACK_MAX_BYTES)};
    return ring->bytes;
}

void wt_ring_destroy(struct wt_ring *ring)
{
    free(ring->bytes);
}

static struct wt_raw_stack *stack_at(const struct wt_ring *ring, size_t position)
{
    return (struct wt_raw_stack *)(ring->bytes + (position - ring->origin) % CAPACITY);
}

static size_t position_after(const struct wt_ring *ring, size_t position)
{
    return position + stack_at(ring, position)->size;
}

struct wt_raw_stack *wt_ring_reserve(struct wt_ring *ring)
{
    size_t written = ring->written, waiting = written - ring->read;
    /* So that a thread touches only as many pages as it fills between two drains. */
    if (!waiting)
        ring->origin = written;
    return waiting <= CAPACITY - WT_RAW_STACK_MAX_BYTES ? stack_at(ring, written) : NULL;
}

bool wt_ring_commit(struct wt_ring *ring)
{
    size_t before = ring->written, after = position_after(ring, before);
    ring->written = after;
    return before / WAKE_STEP != after / WAKE_STEP;
}

size_t wt_ring_end(const struct wt_ring *ring)
{
    return ring->written;
}

const struct wt_raw_stack *wt_ring_peek(const struct wt_ring *ring, size_t end)
{
    size_t read = ring->read;
    return read != end ? stack_at(ring, read) : NULL;
}

void wt_ring_pop(struct wt_ring *ring)
{
    ring->read = position_after(ring, ring->read);
}
