#include "profiler/sampler/drain.h"

#include "profiler/support/nanoseconds.h"

#include <stdlib.h>
#include <string.h>

struct wt_drain *wt_drain_new(wt_known_thread *thread, const wt_sampler_options *options)
{
    struct wt_drain *drain = malloc(sizeof *drain);
    if (!drain || !wt_sampled_thread_open(&drain->thread, thread, options)) {
        free(drain);
        return NULL;
    }
    wt_drain_forget_recording(drain);
    return drain;
}

void wt_drain_free(struct wt_drain *drain)
{
    wt_sampled_thread_destroy(&drain->thread);
    free(drain);
}

void wt_drain_forget_recording(struct wt_drain *drain)
{
    drain->last_deep.sample.depth = 0;
}

static void resolve(struct wt_locations *table, const struct wt_raw_stack *stack,
                    struct wt_resolved_stack *resolved)
{
    uint64_t *locations = resolved->locations;
    size_t depth = stack->kept + (stack->omitted > 0);
    struct wt_location innermost = {0};
    /* Outermost first, since pprof takes the first mapping for the main program. */
    size_t at = depth;
    for (uint32_t index = stack->kept; index--;) {
        innermost = wt_location_of_site(table, wt_raw_stack_site(stack, index));
        locations[--at] = innermost.id;
        if (index == WT_STACK_INNER && stack->omitted)
            locations[--at] = wt_location_of_omission(table, stack->omitted);
    }
    if (!stack->whole)
        locations[depth++] = wt_location_of_note(table, WT_PPROF_NOTE_UNKNOWN);
    else if (!depth && !wt_raw_stack_slice(stack, NULL))
        locations[depth++] = wt_location_of_note(table, WT_PPROF_NOTE_HOST);

    resolved->cut = stack->omitted || !stack->whole;
    resolved->sample = (struct wt_recorded_sample){
        .locations = locations,
        .depth = depth,
        .time = stack->time,
        .machine_offset = innermost.machine_offset,
    };
}

static void insert_slice(struct wt_locations *table, const struct wt_slice *slice, size_t at,
                         struct wt_resolved_stack *resolved)
{
    struct wt_native_frames frames;
    wt_unwind(slice, &frames);
    size_t added = frames.count + !frames.whole;
    uint64_t *gap = &resolved->locations[at];
    memmove(gap + added, gap, (resolved->sample.depth - at) * sizeof *gap);
    for (size_t i = 0; i < frames.count; i++)
        gap[i] = wt_location_of_native_site(table, frames.sites[i]);
    if (!frames.whole)
        gap[frames.count] = wt_location_of_note(table, WT_PPROF_NOTE_NATIVE_OMITTED);
    resolved->sample.depth += added;
    resolved->cut |= !frames.whole;
}

static void resolve_slices(struct wt_locations *table, const struct wt_raw_stack *stack,
                           struct wt_resolved_stack *resolved)
{
    size_t generated = resolved->sample.depth;
    for (const struct wt_slice *slice = NULL; (slice = wt_raw_stack_slice(stack, slice));) {
        size_t inside = slice->depth;
        if (stack->omitted && inside > WT_STACK_INNER) {
            if (inside < WT_STACK_INNER + stack->omitted)
                continue;
            inside -= stack->omitted - 1; /* one note stands for them */
        }
        insert_slice(table, slice, inside + resolved->sample.depth - generated, resolved);
    }
}

static void resolve_labels(struct wt_recording *recording, const struct wt_raw_stack *stack,
                           struct wt_recorded_sample *sample)
{
    wt_sample_label labels[WT_SAMPLER_MAX_LABELS];
    wt_raw_stack_labels(stack, labels);
    sample->label_count = stack->label_count;
    for (size_t i = 0; i < sample->label_count; i++) {
        sample->labels[i].key = wt_recording_label_text(recording, labels[i].key);
        sample->labels[i].value = wt_recording_label_text(recording, labels[i].value);
    }
}

static void record(struct wt_resolved_stack *resolved, pid_t thread, uint64_t count,
                   struct wt_recording *recording, wt_sampler_stats *stats)
{
    resolved->sample.count = count;
    resolved->sample.thread = thread;
    wt_recording_add_sample(recording, &resolved->sample);
    stats->samples += count;
    if (resolved->cut)
        stats->cut += count;
}

static void record_note(const char *note, pid_t thread, uint64_t count,
                        struct wt_recording *recording, wt_sampler_stats *stats)
{
    if (!count)
        return;
    struct wt_recorded_sample sample = {
        .locations = (uint64_t[]){wt_location_of_note(&recording->locations, note)},
        .depth = 1,
        .count = count,
        .time = wt_clock_now(CLOCK_MONOTONIC),
        .thread = thread,
    };
    wt_recording_add_sample(recording, &sample);
    stats->samples += count;
}

static void record_dropped(pid_t thread, uint64_t count, struct wt_recording *recording,
                           wt_sampler_stats *stats)
{
    record_note(WT_PPROF_NOTE_DROPPED, thread, count, recording, stats);
    stats->dropped += count;
}

void wt_drain_run(struct wt_drain *drain, struct wt_recording *recording, wt_sampler_stats *stats)
{
    /* Before the ring, so that the last deep stack is in it by the time its tally is seen. */
    uint64_t tallies[WT_TALLIES];
    for (int i = 0; i < WT_TALLIES; i++)
        tallies[i] = atomic_exchange(&drain->thread.tallies[i], 0);

    if (drain->thread.takes_slices)
        wt_locations_check_libraries(&recording->locations);
    pid_t thread = drain->thread.clock.thread;
    struct wt_ring *ring = &drain->thread.ring;
    size_t end = wt_ring_end(ring);
    for (const struct wt_raw_stack *stack; (stack = wt_ring_peek(ring, end)); wt_ring_pop(ring)) {
        struct wt_resolved_stack *resolved =
            wt_raw_stack_is_deep(stack) ? &drain->last_deep : &drain->last_shallow;
        resolve(&recording->locations, stack, resolved);
        resolve_slices(&recording->locations, stack, resolved);
        resolve_labels(recording, stack, &resolved->sample);
        record(resolved, thread, stack->count, recording, stats);
        stats->stacks++;
    }

    if (!drain->last_deep.sample.depth)
        tallies[WT_TALLY_UNATTRIBUTED] += tallies[WT_TALLY_LAST_DEEP];
    else if (tallies[WT_TALLY_LAST_DEEP])
        record(&drain->last_deep, thread, tallies[WT_TALLY_LAST_DEEP], recording, stats);
    record_dropped(thread, tallies[WT_TALLY_DROPPED], recording, stats);
    record_note(WT_PPROF_NOTE_SAMPLER, thread, tallies[WT_TALLY_SAMPLER], recording, stats);
    record_note(WT_PPROF_NOTE_UNATTRIBUTED, thread, tallies[WT_TALLY_UNATTRIBUTED], recording,
                stats);
}

uint64_t wt_drain_discard(struct wt_drain *drain)
{
    uint64_t count = 0;
    for (int i = 0; i < WT_TALLIES; i++)
        count += atomic_exchange(&drain->thread.tallies[i], 0);
    struct wt_ring *ring = &drain->thread.ring;
    size_t end = wt_ring_end(ring);
    for (const struct wt_raw_stack *stack; (stack = wt_ring_peek(ring, end)); wt_ring_pop(ring))
        count += stack->count;
    return count;
}

void wt_drain_record_discarded(uint64_t count, struct wt_recording *recording,
                               wt_sampler_stats *stats)
{
    record_dropped(0, count, recording, stats);
}
