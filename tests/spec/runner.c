/* spec-runner: runs the WebAssembly specification's scripts, as wast-to-json.mjs converts them. */
#include <argp.h>
#include <stdio.h>
#include <stdlib.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>

#include "tests/spec/script.h"

struct settings {
    wt_engine_options engine;
    bool verbose;
    char **paths; /* ends with NULL */
};

static const struct argp_option options[] = {
    {.name = "explicit-bounds-checks", .key = 'e', .doc = "Check memory accesses in code"},
    {.name = "baseline-cpu", .key = 'b', .doc = "Use only the oldest CPU's instructions"},
    {.name = "verbose", .key = 'v', .doc = "Print each command before it runs, and each skip"},
    {0},
};

static error_t parse_option(int key, char *argument __attribute__((unused)),
                            struct argp_state *state)
{
    struct settings *settings = state->input;
    switch (key) {
    case 'e':
        settings->engine.explicit_bounds_checks = true;
        return 0;
    case 'b':
        settings->engine.baseline_cpu = true;
        return 0;
    case 'v':
        settings->verbose = true;
        return 0;
    case ARGP_KEY_ARGS:
        settings->paths = state->argv + state->next;
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_usage(state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE.json...",
        .doc = "Runs converted .wast scripts and counts their assertions.",
    };
    struct settings settings = {0};
    argp_err_exit_status = 2;
    argp_parse(&parser, argc, argv, 0, NULL, &settings);
    setlinebuf(stdout); /* so that a crash loses no line */

    wt_engine *engine;
    wt_error *error = wt_engine_new(&settings.engine, &engine);
    if (error) {
        fprintf(stderr, "spec-runner: %s\n", wt_error_message(error));
        wt_error_free(error);
        return EXIT_FAILURE;
    }
    struct totals totals = {.skipped_by_feature = json_object()};
    for (char **path = settings.paths; *path; path++)
        run_script(engine, *path, settings.verbose, &totals);
    wt_engine_release(engine);

    const char *feature;
    json_t *count;
    json_object_foreach (totals.skipped_by_feature, feature, count)
        printf("skipped for %s: %lld\n", feature, json_integer_value(count));
    json_decref(totals.skipped_by_feature);
    printf("%ld passed, %ld failed, %ld skipped\n", totals.passed, totals.failed, totals.skipped);
    return totals.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
