#include "profiler/sampler/drain.h"

#include "profiler/support/nanoseconds.h"

static void resolve(struct wt_locations *table, const struct wt_stack *stack,
                    struct wt_resolved_stack *resolved)
{
    uint64_t *locations = resolved->locations;
    size_t depth = stack->kept + (stack->omitted > 0);
    struct wt_location innermost = {0};
    /* Outermost first, since pprof takes the first mapping for the main program. */
    size_t at = depth;
    for (uint32_t index = stack->kept; index--;) {
        innermost = wt_location_of_site(table, wt_stack_site(stack, index));
        locations[--at] = innermost.id;
        if (index == WT_STACK_INNER && stack->omitted)
            locations[--at] = wt_location_of_omission(table, stack->omitted);
    }
    if (!stack->whole)
        locations[depth++] = wt_location_of_note(table, WT_PPROF_NOTE_UNKNOWN);
    else if (!depth)
        locations[depth++] = wt_location_of_note(table, WT_PPROF_NOTE_HOST);

    resolved->cut = stack->omitted || !stack->whole;
    resolved->sample = (struct wt_recorded_sample){
        .locations = locations,
        .depth = depth,
        .time = stack->time,
        .machine_offset = innermost.machine_offset,
    };
}

static void resolve_note(struct wt_locations *table, const char *note,
                         struct wt_resolved_stack *resolved)
{
    resolved->locations[0] = wt_location_of_note(table, note);
    resolved->cut = false;
    resolved->sample = (struct wt_recorded_sample){
        .locations = resolved->locations,
        .depth = 1,
        .time = wt_clock_now(CLOCK_MONOTONIC),
    };
}

static void record(const struct wt_drain *drain, struct wt_resolved_stack *resolved, uint64_t count,
                   struct wt_recording *recording, wt_sampler_stats *stats)
{
    resolved->sample.count = count;
    resolved->sample.thread = drain->thread->id;
    wt_recording_add_sample(recording, &resolved->sample);
    stats->samples += count;
    if (resolved->cut)
        stats->cut += count;
}

void wt_drain_run(struct wt_drain *drain, struct wt_recording *recording, wt_sampler_stats *stats)
{
    /* Before the ring, so that the last deep stack is in it by the time its tally is seen. */
    uint64_t tallies[WT_TALLIES];
    for (int i = 0; i < WT_TALLIES; i++)
        tallies[i] = atomic_exchange(&drain->thread->tallies[i], 0);

    struct wt_ring *ring = &drain->thread->ring;
    size_t end = wt_ring_end(ring);
    for (const struct wt_stack *stack; (stack = wt_ring_peek(ring, end)); wt_ring_pop(ring)) {
        struct wt_resolved_stack *resolved =
            wt_stack_is_deep(stack) ? &drain->last_deep : &drain->last_shallow;
        resolve(&recording->locations, stack, resolved);
        record(drain, resolved, stack->count, recording, stats);
        stats->stacks++;
    }

    static const char *const notes[WT_TALLIES] = {
        [WT_TALLY_DROPPED] = WT_PPROF_NOTE_DROPPED,
        [WT_TALLY_SAMPLER] = WT_PPROF_NOTE_SAMPLER,
        [WT_TALLY_UNATTRIBUTED] = WT_PPROF_NOTE_UNATTRIBUTED,
    };
    for (int i = 0; i < WT_TALLIES; i++) {
        if (tallies[i] && notes[i]) {
            resolve_note(&recording->locations, notes[i], &drain->last_shallow);
            record(drain, &drain->last_shallow, tallies[i], recording, stats);
        }
    }
    if (tallies[WT_TALLY_LAST_DEEP])
        record(drain, &drain->last_deep, tallies[WT_TALLY_LAST_DEEP], recording, stats);
    stats->dropped += tallies[WT_TALLY_DROPPED];
}
