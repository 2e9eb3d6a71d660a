/* Stopping an endless call from another thread. */
#include "worker.h"

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    struct worker worker = {.plugin = &plugin};
    worker_start(&worker);
    usleep(50 * 1000);

    wt_error *error = worker_stop(&worker);
    if (wt_error_kind_of(error) == WT_ERROR_INTERRUPTED)
        puts("the plugin ran out of time");
    wt_error_free(error);

    plugin_free(&plugin);
    return 0;
}
