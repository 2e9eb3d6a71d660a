#include "profiler/report/layout.h"

#include <inttypes.h>

const char *profile_caveat(const struct profile *profile)
{
    for (size_t i = 0; i < profile->source_count; i++) {
        if (profile->sources[i].has_go)
            return "Go unwinds the wasm stack when it switches goroutines, so earlier callers are "
                   "absent: self times are right, totals may be low.";
    }
    return NULL;
}

static void print_amount(FILE *out, const char *subject, bool wall, uint64_t nanos,
                         uint64_t samples)
{
    fprintf(out, "%s: %.3f s of %s time in %" PRIu64 " sample%s", subject, (double)nanos / 1e9,
            wall ? "wall" : "CPU", samples, samples == 1 ? "" : "s");
}

static void print_source(FILE *out, const struct source *source)
{
    print_amount(out, source->module ? source->module : "Recording", source->wall, source->nanos,
                 source->samples);
    fprintf(out, "%s\nClock: %s", source->flaw ? " (incomplete: cut short or damaged)" : "",
            source->clock ? source->clock : "unknown");
    if (source->period > 0)
        fprintf(out, ", %.0f Hz asked", 1e9 / (double)source->period);
    if (source->has_summary && source->sampled_nanos > 0)
        fprintf(out, ", %.0f Hz achieved",
                (double)source->stacks * 1e9 / (double)source->sampled_nanos);
    if (source->has_summary)
        fprintf(out, "; %" PRIu64 " dropped, %" PRIu64 " cut", source->dropped, source->cut);
    fputc('\n', out);
}

bool print_header(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->source_count; i++)
        print_source(out, &profile->sources[i]);
    if (profile->source_count > 1) {
        print_amount(out, "Together", profile->sources[0].wall, profile->nanos, profile->samples);
        fputc('\n', out);
    }
    const char *caveat = profile_caveat(profile);
    if (caveat)
        fprintf(out, "Note: %s\n", caveat);
    if (profile->nanos == 0)
        fputs("There are no samples. Record a longer run, or raise the rate with -F.\n", out);
    return profile->nanos > 0;
}

void print_titles(FILE *out, const char *first, const char *second)
{
    fprintf(out, "\n%6s %9s  %6s %9s  Function\n", first, "ms", second, "ms");
}

void print_time(FILE *out, const struct profile *profile, uint64_t nanos)
{
    fprintf(out, "%5.1f%% %9.1f  ", 100 * (double)nanos / (double)profile->nanos,
            (double)nanos / 1e6);
}

void print_frame_label(FILE *out, const struct frame *frame)
{
    fputs(frame->label, out);
    if (frame->kind != WT__PPROF__KIND__KIND_WASM)
        return;
    if (frame->namesake_here)
        fprintf(out, " (%s:wasm-function[%" PRIu32 "])", frame->module, frame->index);
    else if (frame->namesake_elsewhere)
        fprintf(out, " (%s)", frame->module);
}
