#include "profiler/pprof/recording.h"

#include "profiler/support/nanoseconds.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

void wt_recording_open(struct wt_recording *recording)
{
    struct wt_stream *stream = &recording->stream;
    wt_stream_open(stream);
    wt_locations_init(&recording->locations, stream);
    memset(&recording->label_texts, 0, sizeof recording->label_texts);
    recording->start = wt_clock_now(CLOCK_MONOTONIC);
    recording->strings.time = wt_stream_add_string(stream, WT_PPROF_LABEL_TIME);
    recording->strings.thread = wt_stream_add_string(stream, WT_PPROF_LABEL_THREAD);
    recording->strings.machine_offset = wt_stream_add_string(stream, WT_PPROF_LABEL_MACHINE_OFFSET);
    recording->strings.nanoseconds = wt_stream_add_string(stream, WT_PPROF_UNIT_NANOSECONDS);
}

wt_error *wt_recording_close(struct wt_recording *recording)
{
    wt_locations_destroy(&recording->locations);
    return wt_stream_close(&recording->stream);
}

__attribute__((format(printf, 2, 3))) static void add_comment(struct wt_recording *recording,
                                                              const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_comment = 1;
    part.comment = (int64_t[]){wt_stream_add_string(&recording->stream, text)};
    wt_stream_add(&recording->stream, &part);
}

void wt_recording_add_head(struct wt_recording *recording, const char *clock, bool wall,
                           int64_t period)
{
    struct wt_stream *stream = &recording->stream;
    recording->period = period;

    Wt__Pprof__ValueType count = WT__PPROF__VALUE_TYPE__INIT, time = WT__PPROF__VALUE_TYPE__INIT;
    count.type = wt_stream_add_string(stream, WT_PPROF_TYPE_SAMPLES);
    count.unit = wt_stream_add_string(stream, WT_PPROF_UNIT_COUNT);
    time.type = wt_stream_add_string(stream, wall ? WT_PPROF_TYPE_WALL : WT_PPROF_TYPE_CPU);
    time.unit = recording->strings.nanoseconds;

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_sample_type = WT_PPROF_VALUES;
    part.sample_type =
        (Wt__Pprof__ValueType *[]){[WT_PPROF_VALUE_COUNT] = &count, [WT_PPROF_VALUE_TIME] = &time};
    part.period_type = &time;
    part.period = period;
    part.time_nanos = wt_clock_now(CLOCK_REALTIME);
    part.clock = wt_stream_add_string(stream, clock);
    wt_stream_add(stream, &part);

    struct utsname system = {0};
    uname(&system);
    add_comment(recording, "recorded by " PACKAGE_STRING " on %s", system.machine);
    add_comment(recording, "clock: %s, %.0f Hz", clock, WT_SECOND / (double)period);
}

static Wt__Pprof__Label numeric_label(int64_t key, int64_t number, int64_t unit)
{
    Wt__Pprof__Label label = WT__PPROF__LABEL__INIT;
    label.key = key;
    label.num = number;
    label.num_unit = unit;
    return label;
}

static Wt__Pprof__Label text_label(struct wt_recorded_label texts)
{
    Wt__Pprof__Label label = WT__PPROF__LABEL__INIT;
    label.key = texts.key;
    label.str = texts.value;
    return label;
}

int64_t wt_recording_label_text(struct wt_recording *recording, const char *text)
{
    return wt_string_cache_index(&recording->label_texts, &recording->stream, text);
}

void wt_recording_add_sample(struct wt_recording *recording,
                             const struct wt_recorded_sample *sample)
{
    enum {
        OWN_LABELS = 3,
        MAX_LABELS = OWN_LABELS + WT_SAMPLER_MAX_LABELS
    };
    Wt__Pprof__Label labels[MAX_LABELS], *label_list[MAX_LABELS];
    size_t count = 0;
    labels[count++] = numeric_label(recording->strings.time, sample->time - recording->start,
                                    recording->strings.nanoseconds);
    labels[count++] = numeric_label(recording->strings.thread, sample->thread, 0);
    labels[count++] = numeric_label(recording->strings.machine_offset, sample->machine_offset, 0);
    for (size_t i = 0; i < sample->label_count; i++)
        labels[count++] = text_label(sample->labels[i]);
    for (size_t i = 0; i < count; i++)
        label_list[i] = &labels[i];

    Wt__Pprof__Sample message = WT__PPROF__SAMPLE__INIT;
    message.n_location_id = sample->depth;
    message.location_id = sample->locations;
    message.n_value = WT_PPROF_VALUES;
    message.value = (int64_t[]){
        [WT_PPROF_VALUE_COUNT] = (int64_t)sample->count,
        [WT_PPROF_VALUE_TIME] = (int64_t)sample->count * recording->period,
    };
    message.n_label = count;
    message.label = label_list;

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_sample = 1;
    part.sample = (Wt__Pprof__Sample *[]){&message};
    wt_stream_add(&recording->stream, &part);
}

void wt_recording_add_summary(struct wt_recording *recording, const wt_sampler_stats *stats)
{
    double per_second = stats->seconds > 0 ? 1 / stats->seconds : 0;
    add_comment(recording,
                "%" PRIu64 " samples (%.0f Hz) from %" PRIu64 " stacks (%.0f Hz) in %.3f s; "
                "%" PRIu64 " dropped, %" PRIu64 " cut",
                stats->samples, (double)stats->samples * per_second, stats->stacks,
                (double)stats->stacks * per_second, stats->seconds, stats->dropped, stats->cut);
    if (stats->missed_threads)
        add_comment(recording, "%" PRIu64 " threads could not be sampled", stats->missed_threads);

    Wt__Pprof__Summary summary = WT__PPROF__SUMMARY__INIT;
    summary.samples = stats->samples;
    summary.stacks = stats->stacks;
    summary.dropped = stats->dropped;
    summary.cut = stats->cut;
    summary.sampled_nanos = (uint64_t)(stats->seconds * WT_SECOND);

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.summary = &summary;
    wt_stream_add(&recording->stream, &part);
}

struct wt_stream_buffer wt_recording_take(struct wt_recording *recording)
{
    if (!recording->stream.pending.size)
        return (struct wt_stream_buffer){0};
    /* Readers keep the last duration that they see. */
    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.duration_nanos = wt_clock_now(CLOCK_MONOTONIC) - recording->start;
    wt_stream_add(&recording->stream, &part);
    return wt_stream_take(&recording->stream);
}
