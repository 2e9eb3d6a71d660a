/* A function's machine code, with the wasm instructions that it came from. */
#ifndef PROFILER_CLI_LISTING_H
#define PROFILER_CLI_LISTING_H

#include <stdio.h>
#include <wasmtrail/module.h>

/* The readable label of a function, imported or defined. The caller frees it; NULL without memory.
 */
char *function_label(const wt_module *module, uint32_t function_index);

/* Prints nothing unless the module defines this function. */
void print_listing(FILE *out, const wt_module *module, uint32_t function_index);

#endif
