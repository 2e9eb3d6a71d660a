/* Registers, conditions and operands. Portable code may use the wt_ names, and nothing of their
 * layout. */
#ifndef WT_FRAMES_ARM64_OPERAND_H
#define WT_FRAMES_ARM64_OPERAND_H

#include "frames/support.h"

/* clang-format off */
typedef enum wt_reg {
    X0, X1, X2, X3, X4, X5, X6, X7, X8, X9, X10, X11, X12, X13, X14, X15,
    X16, X17, X18, X19, X20, X21, X22, X23, X24, X25, X26, X27, X28, FP, LR,
    SP, ZR = SP, /* which of the two depends on the instruction */
    V0, V1, V2, V3, V4, V5, V6, V7, V8, V9, V10, V11, V12, V13, V14, V15,
    V16, V17, V18, V19, V20, V21, V22, V23, V24, V25, V26, V27, V28, V29, V30, V31,
    WT_REG_COUNT,
} wt_reg;

typedef enum wt_condition {
    WT_EQUAL, WT_NOT_EQUAL, WT_ABOVE_EQUAL, WT_BELOW,
    A64_MINUS, A64_PLUS, A64_OVERFLOW, A64_NO_OVERFLOW,
    WT_ABOVE, WT_BELOW_EQUAL, WT_GREATER_EQUAL, WT_LESS,
    WT_GREATER, WT_LESS_EQUAL, WT_ALWAYS, WT_NEVER,
} wt_condition;
/* clang-format on */

typedef uint64_t wt_regset;

#define WT_INT_REGS WT_REG_SPAN(X0, SP)
#define WT_FLOAT_REGS WT_REG_SPAN(V0, V31)

/* What a call to the host preserves, apart from the stack and frame pointers. Of these vector
 * registers it keeps only the low halves. */
#define WT_HOST_SAVED_REGS (WT_REG_SPAN(X19, X28) | WT_REG_SPAN(V8, V15))

#define WT_PROBE_SAVED_REGS (WT_REG_SPAN(X0, X15) | WT_FLOAT_REGS)

/* Besides its arguments, an indirect call passes the signature and its owner's record of the
 * callee. */
#define WT_SIGNATURE_REG X8
#define WT_CALLEE_REG X15

/* Holds the activation's stack limit throughout generated code. */
#define A64_STACK_LIMIT_REG X26

/* A register, a memory address or a 32-bit immediate:
 *
 *     bits 0-31 the immediate or the offset   32-39 the base   40-47 the index
 *     48 whether there is one                 49 whether it is scaled       56-63 the tag
 *
 * The tag is the register. Other operands borrow two registers that never hold a value. Equal
 * operands compare equal. */
typedef uint64_t wt_operand;

#define WT_TAG_IMMEDIATE LR
#define WT_TAG_MEMORY SP

enum {
    A64_BASE_SHIFT = 32,
    A64_INDEX_SHIFT = 40,
    WT_TAG_SHIFT = 56
};

#define A64_INDEXED (UINT64_C(1) << 48)
#define A64_SCALED (UINT64_C(1) << 49)

WT_INLINE wt_operand wt_register(wt_reg reg)
{
    return (uint64_t)reg << WT_TAG_SHIFT;
}

WT_INLINE wt_operand wt_address(wt_reg base, int32_t offset)
{
    return wt_register(WT_TAG_MEMORY) | (uint64_t)base << A64_BASE_SHIFT | (uint32_t)offset;
}

/* base + index, which with A64_SCALED counts in units of the access's size. */
WT_INLINE wt_operand a64_indexed(wt_reg base, wt_reg index)
{
    return wt_address(base, 0) | A64_INDEXED | (uint64_t)index << A64_INDEX_SHIFT;
}

WT_INLINE wt_reg a64_base(wt_operand address)
{
    return (uint8_t)(address >> A64_BASE_SHIFT);
}

WT_INLINE wt_reg a64_index(wt_operand address)
{
    return (uint8_t)(address >> A64_INDEX_SHIFT);
}

WT_INLINE wt_operand wt_frame_slot(int32_t offset_from_fp)
{
    return wt_address(FP, offset_from_fp);
}

WT_INLINE wt_operand wt_stack_slot(int32_t offset_from_sp)
{
    return wt_address(SP, offset_from_sp);
}

#endif
