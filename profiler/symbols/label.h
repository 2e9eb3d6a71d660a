/* What people read for a frame, in profiles and backtraces alike. */
#ifndef PROFILER_SYMBOLS_LABEL_H
#define PROFILER_SYMBOLS_LABEL_H

#include <wasmtrail/place.h>

/* Like wt_place_label(), but demangled, of bounded length and safe to print. A function's name
 * that looks like one of our own labels is put in double quotes. The caller frees the result,
 * which is NULL without memory. */
char *wt_readable_label(const wt_place *place);

/* The same for a function's own name. */
char *wt_readable_name(wt_name symbol);

#endif
