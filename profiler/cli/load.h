/* Compiling a module that will not be run. */
#ifndef PROFILER_CLI_LOAD_H
#define PROFILER_CLI_LOAD_H

#include <wasmtrail/module.h>

/* Complains if it fails, and returns the exit status. The caller releases *module. With 0
 * `threads`, the engine chooses. */
int load_module(const char *path, unsigned threads, wt_module **module);

#endif
