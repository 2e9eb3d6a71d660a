/* The scan that precedes compilation. It lists the function's uses of locals and its calls, in
 * order, and its loops. It validates nothing, but reads valid code exactly as the compiler will. */
#ifndef WT_JIT_COMPILE_SCAN_H
#define WT_JIT_COMPILE_SCAN_H

#include "jit/compile/compiler.h"

/* Fills in `accesses` and `loops`. A call is listed as a read of the local after the last. */
void wt_scan_function(wt_compiler *c);

/* Each loop around a use is taken to multiply its weight by 8, up to some depth. */
enum {
    WT_LOOP_WEIGHT_BITS = 3,
    WT_MAX_WEIGHTED_DEPTH = 6
};

WT_INLINE uint32_t wt_access(uint32_t local, unsigned loop_depth, bool is_write)
{
    return local << 8 | loop_depth * WT_LOOP_WEIGHT_BITS << 1 | is_write;
}

WT_INLINE uint32_t wt_access_local(uint32_t access)
{
    return access >> 8;
}

WT_INLINE uint64_t wt_access_weight(uint32_t access)
{
    return 1ULL << (access >> 1 & 63);
}

WT_INLINE bool wt_access_is_write(uint32_t access)
{
    return access & 1;
}

#endif
