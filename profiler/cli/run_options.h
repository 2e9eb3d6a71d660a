/* The options of every command that runs a guest, the module, and the guest's arguments. */
#ifndef PROFILER_CLI_RUN_OPTIONS_H
#define PROFILER_CLI_RUN_OPTIONS_H

#include <stdbool.h>

#include "profiler/cli/options.h"

#define DIR_SEPARATOR "::"

struct run_options {
    struct option_list dirs;     /* HOST or HOST::GUEST */
    struct option_list env;      /* NAME=VALUE, each name once */
    struct option_list preloads; /* NAME=PATH */
    const char *invoke;          /* NULL for a WASI command */
    bool stub_imports;
    double timeout; /* in seconds, or 0 */
    const char *module;
    struct option_list args;
};

/* A child parser, whose input is a zeroed run_options. It needs ARGP_IN_ORDER. */
extern const struct argp run_options_parser;

void run_options_free(struct run_options *options);

#endif
