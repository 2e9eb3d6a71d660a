/* A host's own profiler, which gets wasm stacks from the asynchronous iterator. */
#include <signal.h>
#include <sys/time.h>
#include <wasmtrail/frames.h>

#include "example.h"

enum {
    SAMPLES = 10,
    MAX_DEPTH = 64,
};

static struct sample {
    uintptr_t sites[MAX_DEPTH];
    size_t depth;
} samples[SAMPLES];
static volatile sig_atomic_t taken;

static void walk(struct sample *sample, const void *ucontext)
{
    wt_registers registers = wt_registers_from_context(ucontext);
    wt_frame_iter iter;
    wt_frame frame;
    wt_frame_iter_init_async(&iter, &registers);
    while (sample->depth < MAX_DEPTH && wt_frame_iter_next(&iter, &frame))
        sample->sites[sample->depth++] = frame.site;
}

static void on_tick(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal, (void)info;
    if (taken == SAMPLES)
        return;
    walk(&samples[taken], ucontext);
    if (samples[taken].depth > 0)
        taken++;
}

/* Outermost frame first. The module must still be loaded. */
static void print_sample(const struct sample *sample)
{
    for (size_t i = sample->depth; i-- > 0;) {
        wt_place place;
        char label[128] = "?";
        if (wt_place_at(sample->sites[i], &place))
            wt_place_label(&place, label, sizeof label);
        printf("%s%c", label, i ? ';' : '\n');
    }
}

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct timeval period = {.tv_usec = 1000};
    sigaction(SIGPROF, &action, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);

    wt_value result;
    while (taken < SAMPLES)
        check(plugin_call(&plugin, "fib", 25, &result));
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    for (size_t i = 0; i < SAMPLES; i++)
        print_sample(&samples[i]);
    plugin_free(&plugin);
    return 0;
}
