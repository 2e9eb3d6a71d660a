/* What follows from arch/operand.h on every architecture. */
#ifndef WT_FRAMES_OPERAND_H
#define WT_FRAMES_OPERAND_H

#include "frames/arch/operand.h"

WT_INLINE wt_condition wt_negate(wt_condition condition)
{
    return condition ^ 1;
}

#define WT_REG_BIT(reg) ((wt_regset)1 << (reg))
#define WT_REG_SPAN(first, last) ((WT_REG_BIT(last) - WT_REG_BIT(first)) | WT_REG_BIT(last))

WT_INLINE wt_reg wt_first_reg(wt_regset set)
{
    return (wt_reg)__builtin_ctzll(set);
}

WT_INLINE wt_reg wt_last_reg(wt_regset set)
{
    return (wt_reg)(63 - __builtin_clzll(set));
}

/* The register of a register operand, else one of the WT_TAG values. */
WT_INLINE wt_reg wt_operand_tag(wt_operand operand)
{
    return (wt_reg)(operand >> WT_TAG_SHIFT);
}

WT_INLINE wt_regset wt_operand_bit(wt_operand operand)
{
    return WT_REG_BIT(wt_operand_tag(operand));
}

WT_INLINE bool wt_is_immediate(wt_operand operand)
{
    return wt_operand_tag(operand) == WT_TAG_IMMEDIATE;
}

WT_INLINE bool wt_is_memory(wt_operand operand)
{
    return wt_operand_tag(operand) == WT_TAG_MEMORY;
}

WT_INLINE bool wt_is_register(wt_operand operand)
{
    return (wt_operand_tag(operand) | 1) != WT_TAG_MEMORY;
}

/* Sign-extended where the operation has 64 bits. For a float, these are its bits. */
WT_INLINE wt_operand wt_immediate(int32_t value)
{
    return (uint64_t)WT_TAG_IMMEDIATE << WT_TAG_SHIFT | (uint32_t)value;
}

WT_INLINE int32_t wt_immediate_value(wt_operand operand)
{
    return (int32_t)operand;
}

#endif
