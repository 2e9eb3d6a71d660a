/* C++ and Rust names, from modules that may be hostile. */
#ifndef PROFILER_SYMBOLS_DEMANGLE_H
#define PROFILER_SYMBOLS_DEMANGLE_H

#include <wasmtrail/base.h>

enum {
    WT_NAME_MAX = 4096
};

/* A name's first bytes. `cut` says that there were more. */
struct wt_short_name {
    char text[WT_NAME_MAX];
    size_t size;
    bool cut;
};

/* Gives the name demangled and without Rust's hash, or else as it is. Time and stack are bounded
 * whatever the name holds. */
void wt_demangle(wt_name name, struct wt_short_name *result);

#endif
