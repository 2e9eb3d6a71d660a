/* The scan that precedes compilation. It lists the function's uses of locals and its calls, in
 * order, and its loops. It validates nothing, but reads valid code exactly as the compiler will. */
#ifndef WT_JIT_COMPILE_SCAN_H
#define WT_JIT_COMPILE_SCAN_H

#include "jit/module/reader.h"

/* Loops that are nested deeper than this count as this deep. */
enum {
    WT_MAX_LOOP_DEPTH = 5
};

typedef struct wt_access {
    uint16_t local; /* a call is listed as a read of the local after the last */
    uint16_t kind;  /* twice the depth in loops, plus 1 for a write */
} wt_access;

typedef struct wt_loop {
    uint32_t first_access, end_access;
    uint32_t outer;        /* the index of the loop around it */
    int32_t block_depth;   /* of its body */
    uint8_t depth, height; /* in loops: 1 for an outermost one, 0 for an innermost one */
} wt_loop;

/* Zeroed memory is ready for use. Each scan replaces the lists of the last. */
typedef struct wt_scan {
    WT_VECTOR(wt_access) accesses;
    WT_VECTOR(wt_loop) loops; /* in the order in which they begin */
    WT_VECTOR(uint32_t) events;
} wt_scan;

void wt_scan_function(wt_scan *scan, wt_reader in, uint32_t local_count);
void wt_scan_destroy(wt_scan *scan);

#endif
