/* What the reports for people share. */
#ifndef PROFILER_REPORT_LAYOUT_H
#define PROFILER_REPORT_LAYOUT_H

#include <stdio.h>

#include "profiler/report/profile.h"

/* A remark on how to read the profile, as one line, or NULL. */
const char *profile_caveat(const struct profile *profile);

/* What was recorded and how. Returns false, having said so, if there are no samples to show. */
bool print_header(FILE *out, const struct profile *profile);

/* The titles of two time columns and of the function's. */
void print_titles(FILE *out, const char *first, const char *second);

/* One column: the share of the whole profile, and the time itself. */
void print_time(FILE *out, const struct profile *profile, uint64_t nanos);

/* The label, and what it takes to tell the frame from its namesakes. */
void print_frame_label(FILE *out, const struct frame *frame);

#endif
