/* A profiler for one thread: the handler keeps raw addresses, which are named afterwards. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include "tiny.h"

enum {
    SAMPLES = 50,
    PERIOD_MICROS = 1000,
    MAX_FRAMES = 64,
    LINE_BYTES = 256
};

typedef struct sample {
    uintptr_t sites[MAX_FRAMES]; /* innermost first */
    size_t depth;
    bool is_whole;
    char line[LINE_BYTES];
} sample;

static sample samples[SAMPLES];
static volatile sig_atomic_t sample_count;

static void take_sample(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    if (sample_count == SAMPLES)
        return;
    sample *s = &samples[sample_count++];
    wt_registers registers = wt_registers_from_context(ucontext);
    wt_frame_iter iter;
    wt_frame frame;
    wt_frame_iter_init_async(&iter, &registers);
    for (s->depth = 0; s->depth < MAX_FRAMES && wt_frame_iter_next(&iter, &frame);)
        s->sites[s->depth++] = frame.site;
    s->is_whole = s->depth < MAX_FRAMES && wt_frame_iter_was_whole(&iter);
}

static void set_period(long micros)
{
    setitimer(ITIMER_PROF, &(struct itimerval){{0, micros}, {0, micros}}, NULL);
}

void tiny_start_sampling(void)
{
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    sample_count = 0;
    sigaction(SIGPROF, &action, NULL);
    set_period(PERIOD_MICROS);
}

bool tiny_has_enough_samples(void)
{
    return sample_count == SAMPLES;
}

/* Outermost first, and a function that calls itself only once. */
static void describe(sample *s)
{
    size_t size = (size_t)snprintf(s->line, LINE_BYTES, s->is_whole ? "host" : "(cut)");
    const char *last = NULL;
    for (size_t i = s->depth; i-- && size < LINE_BYTES;) {
        const char *label = tiny_label(s->sites[i]);
        if (label != last)
            size += (size_t)snprintf(s->line + size, LINE_BYTES - size, " > %s", label);
        last = label;
    }
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(((const sample *)left)->line, ((const sample *)right)->line);
}

void tiny_stop_sampling(void)
{
    set_period(0);
    int count = sample_count;
    for (int i = 0; i < count; i++)
        describe(&samples[i]);
    qsort(samples, (size_t)count, sizeof *samples, compare_lines);
    for (int first = 0, end = 1; end <= count; end++) {
        if (end == count || compare_lines(&samples[first], &samples[end]) != 0) {
            printf("  %2d %s\n", end - first, samples[first].line);
            first = end;
        }
    }
}
