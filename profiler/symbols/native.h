/* The host's executable and shared libraries, and the functions in them. */
#ifndef PROFILER_SYMBOLS_NATIVE_H
#define PROFILER_SYMBOLS_NATIVE_H

#include <wasmtrail/base.h>

struct wt_span {
    uintptr_t begin, end;
};

static inline bool wt_span_holds(struct wt_span span, uintptr_t address)
{
    return address >= span.begin && address < span.end;
}

/* Runs the job while no library can be unloaded. It must not load one, nor start a thread. */
void wt_with_libraries_held(void (*job)(void *), void *argument);

/* Changes whenever a library is unloaded, so that its addresses may come to mean another. */
uint64_t wt_libraries_unloaded(void);

/* The readable segment around the address; empty if there is none. It ends before .bss, where a
 * host may keep stacks and their guard pages. */
struct wt_span wt_native_segment_at(uintptr_t address);

/* The rest needs wt_libunwind_load(). */

/* The function around the address; empty if no unwind table has it. */
struct wt_span wt_native_function_at(uintptr_t address);

/* The printable, demangled name of the function that begins here, or else "FILE+0xOFFSET", or else
 * "[native code]". The caller frees it; it is NULL without memory. */
char *wt_native_label(uintptr_t function);

#endif
