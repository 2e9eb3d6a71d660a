/* Sampling a thread's stack into a pprof file. docs/sampling.md describes the clocks, the limits
 * and the file.
 *
 * The sampler uses SIGPROF. Its handler stays installed after the last sampler has stopped, so a
 * late signal is harmless. */
#ifndef WASMTRAIL_PROFILER_H
#define WASMTRAIL_PROFILER_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

typedef struct wt_sampler wt_sampler;

enum {
    WT_SAMPLER_DEFAULT_HZ = 1000,
    WT_SAMPLER_MAX_HZ = 20000, /* beyond this, signals alone can take all of a thread's time */
};

typedef struct wt_sampler_options {
    /* Where the recording goes, as the run proceeds. It stays the caller's, and must be open
     * until wt_sampler_stop() has returned. */
    int fd;
    /* If set, receives the recording instead of `fd`, one gzip member a call, on a thread of ours
     * with all signals blocked. It must not free modules. After an error it is not called again. */
    wt_error *(*write)(void *write_data, const void *bytes, size_t size);
    void *write_data;
    /* Samples a second. Zero means WT_SAMPLER_DEFAULT_HZ. */
    unsigned hz;
    /* Measure elapsed time instead of CPU time. Blocking calls may then fail with EINTR. */
    bool wall;
    /* The thread copes with EINTR, so a monotonic timer may be used for CPU time. It is only used
     * without perf events, where the rate is otherwise bound to the kernel's tick. */
    bool allow_monotonic_timer;
} wt_sampler_options;

/* A sample stands for one period of time. One stack is charged several when the clock could not
 * interrupt the thread for each, so `samples` follows the time and `stacks` may be lower. */
typedef struct wt_sampler_stats {
    const char *clock; /* a static string, such as "perf task clock" */
    uint64_t samples;  /* all that the recording holds, dropped and cut ones included */
    uint64_t stacks;   /* how many times a stack was taken */
    uint64_t dropped;  /* samples whose stack was lost because the writer fell behind */
    uint64_t cut;      /* samples whose stack lacks frames, as it was too deep or unwalkable */
    double seconds;    /* the CPU or wall time that was sampled */
} wt_sampler_stats;

/* Writes the start of a recording and begins to sample the calling thread, which must not be
 * sampled already. The caller ends *sampler with wt_sampler_stop(). Modules may be loaded and
 * freed meanwhile. */
WT_MUST_USE wt_error *wt_sampler_start(const wt_sampler_options *options, wt_sampler **sampler);

/* Call it on the thread that started the sampler. Completes the recording and frees the sampler.
 * Fills *stats, unless that is NULL, even on failure. An error is the first that writing met;
 * what was written before it can still be read. */
WT_MUST_USE wt_error *wt_sampler_stop(wt_sampler *sampler, wt_sampler_stats *stats);

WT_END_DECLS

#endif
