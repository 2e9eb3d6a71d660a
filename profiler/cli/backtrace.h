/* The stack of a guest that has trapped or run out of time. */
#ifndef PROFILER_CLI_BACKTRACE_H
#define PROFILER_CLI_BACKTRACE_H

#include <stdio.h>
#include <wasmtrail/error.h>

/* A line for each frame, innermost first. Of a deep stack, only the two ends are shown. */
void print_backtrace(FILE *out, wt_backtrace trace);

#endif
