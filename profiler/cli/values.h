/* The parameters and results of --invoke, as text. */
#ifndef PROFILER_CLI_VALUES_H
#define PROFILER_CLI_VALUES_H

#include <stdio.h>
#include <wasmtrail/base.h>

/* An integer is decimal or 0x hexadecimal, and may fit its type as signed or as unsigned. A float
 * is what strtod() reads. A v128 is 0x and up to 32 digits, with lane 0 last. The only reference
 * is "null". */
bool parse_value(const char *text, wt_type type, wt_value *value);

/* Integers are signed. A float has just enough digits to be read back exactly. */
void print_value(FILE *out, wt_value value);

#endif
