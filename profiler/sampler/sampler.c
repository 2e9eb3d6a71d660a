/* The public calls. A sample's way: clock.c has a signal sent, and meter.c says what it is worth;
 * the handler in thread.c walks (stack.c) into ring.c; collector.c's thread passes it through
 * drain.c to the writer in ../pprof. */
#include "profiler/sampler/collector.h"

#include <stdlib.h>
#include <wasmtrail/error.h>

struct wt_sampler {
    struct wt_collector *collector;
    struct wt_sampled_thread thread;
};

wt_error *wt_sampler_start(const wt_sampler_options *options, wt_sampler **result)
{
    if (options->hz > WT_SAMPLER_MAX_HZ)
        return wt_error_new(WT_ERROR_LIMIT, "cannot sample at %u Hz: the limit is %d Hz",
                            options->hz, WT_SAMPLER_MAX_HZ);
    wt_sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return wt_error_no_memory();
    wt_error *error = wt_sampled_thread_open(&sampler->thread, options);
    if (error) {
        free(sampler);
        return error;
    }

    error = wt_collector_start(options, &sampler->thread.clock, &sampler->collector);
    if (!error)
        error = wt_collector_add(sampler->collector, &sampler->thread);
    if (error)
        wt_error_free(wt_sampler_stop(sampler, NULL));
    else
        *result = sampler;
    return error;
}

wt_error *wt_sampler_stop(wt_sampler *sampler, wt_sampler_stats *stats)
{
    if (!sampler)
        return NULL;
    int64_t sampled = wt_sampled_thread_stop(&sampler->thread);
    wt_error *error = NULL;
    if (sampler->collector) {
        wt_collector_remove(sampler->collector, &sampler->thread, sampled);
        error = wt_collector_stop(sampler->collector, stats);
    }
    wt_sampled_thread_destroy(&sampler->thread);
    free(sampler);
    return error;
}
