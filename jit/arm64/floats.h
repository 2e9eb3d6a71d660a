/* What the float emitters share with the others. */
#ifndef WT_JIT_ARM64_FLOATS_H
#define WT_JIT_ARM64_FLOATS_H

#include "jit/arm64/emit.h"

WT_INLINE uint32_t a64_precision(wt_type type)
{
    return type == WT_F64 ? A64_DOUBLE : 0;
}

void wt_a64_select_float(wt_asm *a, wt_type type, wt_condition condition, wt_reg to,
                         wt_operand if_true, wt_operand if_false);

#endif
