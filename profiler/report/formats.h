/* The ways to print a finished profile. The caller checks the stream for write errors. */
#ifndef PROFILER_REPORT_FORMATS_H
#define PROFILER_REPORT_FORMATS_H

#include <stdio.h>

#include "profiler/report/profile.h"

/* Every function with its self and total time, hottest first. */
WT_MUST_USE wt_error *print_text(FILE *out, const struct profile *profile);

/* The same for at most `limit` functions that have self time. */
WT_MUST_USE wt_error *print_hottest(FILE *out, const struct profile *profile, size_t limit);

/* The call tree from the top down, cut to what a person can read. */
WT_MUST_USE wt_error *print_tree(FILE *out, const struct profile *profile);

/* A line for each stack, whole, with its number of samples. */
WT_MUST_USE wt_error *print_folded(FILE *out, const struct profile *profile);

#endif
