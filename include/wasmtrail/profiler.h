/* Sampling every thread that runs wasm into a pprof recording. docs/sampling.md describes the
 * clocks, the limits and the file.
 *
 * Any thread may make these calls at any time, an import included. Modules may be loaded and freed
 * meanwhile, and threads may come and go. */
#ifndef WASMTRAIL_PROFILER_H
#define WASMTRAIL_PROFILER_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

typedef struct wt_sampler wt_sampler;

enum {
    WT_SAMPLER_DEFAULT_HZ = 1000,
    WT_SAMPLER_MAX_HZ = 20000,  /* beyond this, signals alone can take all of a thread's time */
    WT_SAMPLER_MAX_LABELS = 16, /* a sample keeps this many of wt_current_labels() */
    WT_SAMPLER_DEFAULT_BUFFER_LIMIT = 64 << 20,
};

/* A recording in memory. The sampler sets `bytes` and `size`, which may be read once the recording
 * is complete. The caller then frees `bytes` with free(), even after an error. */
typedef struct wt_sampler_buffer {
    void *bytes;
    size_t size;
    /* The recording ends with a WT_ERROR_LIMIT rather than grow past this. Zero means
     * WT_SAMPLER_DEFAULT_BUFFER_LIMIT. */
    size_t limit;
} wt_sampler_buffer;

typedef struct wt_sampler_options {
    /* The destination is `write` if that is set, or else `buffer`, or else `fd`. It stays the
     * caller's, and must last until its recording is complete. */
    int fd;
    wt_sampler_buffer *buffer;
    /* Gets one gzip member a call, on a thread of ours with all signals blocked. It must not rotate
     * or stop the sampler. After an error it is not called again for that recording. */
    wt_error *(*write)(void *write_data, const void *bytes, size_t size);
    void *write_data;

    /* Samples a second, for each thread. Zero means WT_SAMPLER_DEFAULT_HZ. */
    unsigned hz;
    /* The signal to use: SIGPROF for zero, or SIGVTALRM, SIGALRM, SIGURG, SIGUSR1, SIGUSR2 or a
     * real-time one other than an engine's interrupt_signal. Our handler stays installed, so a late
     * signal is harmless, and passes other senders' signals to the one before it. A thread that
     * blocks the signal gives no stacks. Starting again with a real-time signal discards those that
     * are pending. */
    int signal;
    /* Record the host's frames too, above entries and beneath imports. This loads libunwind. */
    bool native_frames;
    /* Measure elapsed time instead of CPU time. Blocking calls may then fail with EINTR, on any
     * sampled thread and outside wasm too. */
    bool wall;
    /* The sampled threads cope with EINTR, so a monotonic timer may be used for CPU time. It is
     * only used without perf events, where the rate is otherwise bound to the kernel's tick. */
    bool allow_monotonic_timer;
} wt_sampler_options;

/* The totals of one recording. A sample stands for one period of a thread's time. One stack is
 * charged several when the clock could not interrupt the thread for each, so `samples` follows the
 * time and `stacks` may be lower. */
typedef struct wt_sampler_stats {
    const char *clock; /* a static string, such as "perf task clock" */
    uint64_t samples;  /* all that the recording holds, dropped and cut ones included */
    uint64_t stacks;   /* how many times a stack was taken */
    uint64_t dropped;  /* samples whose stack was lost because the writer fell behind */
    uint64_t cut;      /* samples whose stack lacks frames, as it was too deep or unwalkable */
    double seconds;    /* the CPU or wall time that was sampled, summed over the threads */
    uint64_t missed_threads; /* not sampled, for want of memory or of a timer */
} wt_sampler_stats;

/* Writes the start of a recording and begins to sample, in the middle of running calls too. A
 * thread is sampled from its first call into wasm until it exits. A process has at most one
 * sampler, which the caller ends with wt_sampler_stop().
 *
 * The child of a fork() is not sampled, but may start a sampler of its own. There, rotating or
 * stopping the parent's fails and writes nothing. */
WT_MUST_USE wt_error *wt_sampler_start(const wt_sampler_options *options, wt_sampler **sampler);

/* Completes the recording and, with no gap, begins another in the destination of `next`, whose
 * other options are ignored. Each recording can be read alone. The statistics and the error are as
 * for wt_sampler_stop(), and concern the completed one: sampling goes on regardless. The current
 * buffer cannot be the next: that is a WT_ERROR_ARGUMENT, and completes nothing. */
WT_MUST_USE wt_error *wt_sampler_rotate(wt_sampler *sampler, const wt_sampler_options *next,
                                        wt_sampler_stats *stats);

/* Completes the recording and frees the sampler, so no other call may be using it. Fills *stats,
 * unless that is NULL, even on failure. An error is the first that writing met; what was written
 * before it can still be read. */
WT_MUST_USE wt_error *wt_sampler_stop(wt_sampler *sampler, wt_sampler_stats *stats);

/* Has this and later samplers treat the calling thread as if it had run wasm already. */
void wt_sampler_include_thread(void);

WT_END_DECLS

#endif
