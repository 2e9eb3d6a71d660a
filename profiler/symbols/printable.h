/* Untrusted text, made safe to show. */
#ifndef PROFILER_SYMBOLS_PRINTABLE_H
#define PROFILER_SYMBOLS_PRINTABLE_H

#include <wasmtrail/base.h>

/* Returns the text as one line of valid UTF-8. Bytes that are malformed, or that encode a control
 * character or a change of writing direction, read \xNN. A second pass changes nothing. The
 * caller frees the result, which is NULL without memory. */
char *wt_printable(wt_name text);

#endif
