#include "profiler/sampler/thread.h"

#include "profiler/support/nanoseconds.h"

#include <sys/param.h>
#include <wasmtrail/error.h>

/* A walk of 500,000 frames takes milliseconds, and thousands of frames at each signal would swamp
 * the file. So each deep walk buys a pause before the next. Shallow stacks are still taken during
 * a pause, and the samples of deep ones wait for the next deep walk: neither kind gains time. */
enum {
    PAUSE_PER_WALK_TIME = 20,
    PAUSE_PER_KEPT_FRAME_NS = 400,
    /* A slower walk was held up, as by a page fault. Its pause would leave one stack to stand for
     * a large part of the run. */
    SLOWEST_WALK_PER_FRAME_NS = 200,
    /* Time without deep walks is saved up to this much, so a short dive is sampled in full. */
    PAUSE_CREDIT_NS = 50 * WT_MILLISECOND,
};

static void pause_deep_walks(struct wt_sampled_thread *thread, const struct wt_raw_stack *stack,
                             int64_t began)
{
    int64_t spent = wt_clock_read(&thread->clock) - began;
    thread->tallies[WT_TALLY_SAMPLER] += wt_meter_charge_overhead(&thread->clock.meter, spent);
    int64_t frames = (int64_t)stack->kept + stack->omitted;
    int64_t walk_time = MIN(spent, frames * SLOWEST_WALK_PER_FRAME_NS);
    thread->next_deep_walk =
        MAX(thread->next_deep_walk, began - PAUSE_CREDIT_NS) +
        MAX(walk_time * PAUSE_PER_WALK_TIME, (int64_t)stack->kept * PAUSE_PER_KEPT_FRAME_NS);
}

void wt_sampled_thread_take_sample(struct wt_sampled_thread *thread, const siginfo_t *info,
                                   const void *ucontext)
{
    int64_t now = wt_clock_read(&thread->clock);
    uint64_t count = wt_clock_charge(&thread->clock, info, ucontext, now);
    if (!count)
        return;
    struct wt_raw_stack *stack = wt_ring_reserve(&thread->ring);
    if (!stack) {
        thread->tallies[WT_TALLY_DROPPED] += count;
        return;
    }

    wt_registers registers = wt_registers_from_context(ucontext);
    uint32_t limit = now < thread->next_deep_walk ? WT_STACK_SHALLOW : UINT32_MAX;
    if (!wt_raw_stack_take(stack, &registers, limit)) {
        thread->deferred += count;
        return;
    }
    if (thread->takes_slices)
        wt_raw_stack_add_slices(stack, &registers);
    if (wt_raw_stack_is_deep(stack)) {
        count += thread->deferred;
        thread->deferred = 0;
        pause_deep_walks(thread, stack, now);
    }
    stack->count = count;
    stack->time = wt_clock_now(CLOCK_MONOTONIC);
    if (wt_ring_commit(&thread->ring))
        sem_post(thread->wake_collector);
}

bool wt_sampled_thread_open(struct wt_sampled_thread *thread, wt_known_thread *known,
                            const wt_sampler_options *options)
{
    *thread = (struct wt_sampled_thread){
        .known = known, .takes_slices = options->native_frames, .next_deep_walk = INT64_MIN};
    if (!wt_ring_init(&thread->ring))
        return false;
    wt_error *error = wt_clock_open(&thread->clock, known->handle, known->id, options);
    if (!error)
        return true;
    wt_error_free(error);
    wt_ring_destroy(&thread->ring);
    return false;
}

void wt_sampled_thread_start(struct wt_sampled_thread *thread, sem_t *wake_collector)
{
    thread->wake_collector = wake_collector;
    wt_clock_zero(&thread->clock);
    thread->known->data = thread;
    wt_clock_start(&thread->clock);
}

int64_t wt_sampled_thread_stop(struct wt_sampled_thread *thread)
{
    wt_clock_stop(&thread->clock);
    wt_thread_withdraw_data(thread->known);
    int64_t now = wt_clock_read(&thread->clock);
    wt_clock_close(&thread->clock);

    thread->tallies[WT_TALLY_UNATTRIBUTED] += wt_clock_charge_rest(&thread->clock, now);
    thread->tallies[WT_TALLY_LAST_DEEP] += thread->deferred;
    return now - thread->clock.meter.origin;
}

void wt_sampled_thread_destroy(struct wt_sampled_thread *thread)
{
    wt_ring_destroy(&thread->ring);
}
