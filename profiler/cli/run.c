/* wasmtrail run */
#include <stdio.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/guest.h"
#include "profiler/cli/watchdog.h"

static error_t parse(int key, char *arg, struct argp_state *state)
{
    (void)arg;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    state->child_inputs[0] = state->input;
    return 0;
}

int run_command(int argc, char **argv)
{
    const struct argp parser = {
        .parser = parse,
        .doc = "Run a WASI command, or one export of any module.",
        .children = (const struct argp_child[]){{.argp = &run_options_parser}, {0}},
    };
    struct run_options options = {0};
    parse_options(&parser, ARGP_IN_ORDER, argc, argv, &options);

    struct guest guest;
    wt_error *error = guest_load(&guest, &options);
    if (!error)
        error = guest_link(&guest, stdout);
    if (!error)
        error = guest_run(&guest);
    watchdog_stop();
    int status = guest_finish(&guest, error);
    run_options_free(&options);
    watchdog_deliver_signal();
    return status;
}
