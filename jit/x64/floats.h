/* What the float emitters and the conversions share. */
#ifndef WT_JIT_X64_FLOATS_H
#define WT_JIT_X64_FLOATS_H

#include "jit/x64/emit.h"

WT_INLINE void x64_compare_floats(wt_asm *a, wt_type type, wt_reg left, wt_operand right)
{
    x64_op(a, X64_UCOMISS | (type == WT_F64 ? X64_66 : 0), left, right);
}

/* A scalar instruction keeps the rest of its target, and so waits for whatever wrote that last,
 * unless the target is cleared first. */
WT_INLINE void x64_clear_float(wt_asm *a, wt_reg reg)
{
    x64_op(a, X64_XORPS, reg, wt_register(reg));
}

/* For WT_ABS to WT_RESIZE. */
void wt_x64_float_unary(wt_asm *a, wt_unary_op op, wt_type type, wt_reg to, wt_reg value);

#endif
