/* Sampling a call that another thread is already running, with a label, into plugin.pb.gz. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <wasmtrail/profiler.h>

#include "worker.h"

static void profile_for_a_while(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (fd < 0)
        check(wt_error_from_errno(errno, "cannot create %s", path));

    wt_sampler *sampler;
    check(wt_sampler_start(&(wt_sampler_options){.fd = fd}, &sampler));
    usleep(500 * 1000);
    wt_sampler_stats stats;
    check(wt_sampler_stop(sampler, &stats));

    printf("%" PRIu64 " samples by the %s\n", stats.samples, stats.clock);
    close(fd);
}

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    check(wt_instance_set_labels(plugin.instance, &(wt_sample_label){"tenant", "acme"}, 1));
    struct worker worker = {.plugin = &plugin};
    worker_start(&worker);
    usleep(50 * 1000);

    profile_for_a_while("plugin.pb.gz");

    wt_error_free(worker_stop(&worker));
    plugin_free(&plugin);
    return 0;
}
