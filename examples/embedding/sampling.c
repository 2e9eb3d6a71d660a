/* Sampling into plugin.pb.gz, with a label. */
#include <fcntl.h>
#include <unistd.h>
#include <wasmtrail/profiler.h>

#include "example.h"

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    check(wt_instance_set_labels(plugin.instance, &(wt_sample_label){"tenant", "acme"}, 1));

    int fd = open("plugin.pb.gz", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    wt_sampler *sampler;
    wt_value result;
    check(wt_sampler_start(&(wt_sampler_options){.fd = fd}, &sampler));
    check(plugin_call(&plugin, "fib", 36, &result));
    check(wt_sampler_stop(sampler, NULL));
    close(fd);

    plugin_free(&plugin);
    return 0;
}
