/* libunwind, loaded on demand and kept out of the global scope. It also defines backtrace() and
 * _Unwind_*, so linking it could take over a host's own, and its C++ exceptions with them. */
#ifndef PROFILER_SYMBOLS_LIBUNWIND_H
#define PROFILER_SYMBOLS_LIBUNWIND_H

#include <libunwind.h>
#include <wasmtrail/base.h>

#define WT_LIBUNWIND_SYMBOLS(X) \
    X(create_addr_space)        \
    X(flush_cache)              \
    X(get_accessors)            \
    X(get_reg)                  \
    X(init_remote)              \
    X(local_addr_space)         \
    X(set_cache_size)           \
    X(set_caching_policy)       \
    X(step)

/* Filled in once wt_libunwind_load() has succeeded. */
extern struct wt_libunwind {
#define WT_AS_POINTER(name) __typeof__(unw_##name) *(name);
    WT_LIBUNWIND_SYMBOLS(WT_AS_POINTER)
#undef WT_AS_POINTER
    const unw_accessors_t *local; /* they find this process's unwind tables and symbols */
} wt_libunwind;

WT_MUST_USE wt_error *wt_libunwind_load(void);

#endif
