/* The words in which the portable compiler speaks to a back end: see backend.h. */
#ifndef WT_JIT_COMPILE_OPERATIONS_H
#define WT_JIT_COMPILE_OPERATIONS_H

#include "frames/assembler.h"
#include "frames/operand.h"

typedef enum wt_signedness {
    WT_UNSIGNED,
    WT_SIGNED
} wt_signedness;

typedef enum wt_binary_op {
    WT_ADD,
    WT_MUL,
    WT_AND,
    WT_OR,
    WT_XOR,
    WT_SUB,
    WT_DIV,
    WT_REM,
    WT_SHL,
    WT_SHR_S,
    WT_SHR_U,
    WT_ROTL,
    WT_ROTR,
    WT_MINIMUM,
    WT_MAXIMUM,
    WT_COPYSIGN,
} wt_binary_op;

WT_INLINE bool wt_commutes(wt_binary_op op)
{
    return op <= WT_XOR;
}

typedef enum wt_unary_op {
    WT_CLZ,
    WT_CTZ,
    WT_POPCNT,
    WT_EXTEND8,
    WT_EXTEND16,
    WT_EXTEND32,
    WT_ABS,
    WT_NEG,
    WT_SQRT,
    WT_NEAREST,
    WT_FLOOR,
    WT_CEIL,
    WT_TRUNC,
    WT_RESIZE,
    WT_REINTERPRET,
    WT_CONVERT_S,
    WT_CONVERT_U,
    WT_SATURATE_S,
    WT_SATURATE_U,
} wt_unary_op;

typedef struct wt_division {
    wt_binary_op op; /* WT_DIV or WT_REM */
    wt_signedness sign;
    bool wide;
    wt_label by_zero;
    wt_label overflow; /* only for a signed WT_DIV */
} wt_division;

WT_INLINE void wt_swap(wt_operand *left, wt_operand *right, bool wanted)
{
    wt_operand difference = (*left ^ *right) & -(wt_operand)wanted;
    *left ^= difference;
    *right ^= difference;
}

/* The condition for the same operands the other way round. */
WT_INLINE wt_condition wt_mirror(wt_condition condition)
{
    static const uint8_t mirrored[] = {
        [WT_EQUAL] = WT_EQUAL,
        [WT_NOT_EQUAL] = WT_NOT_EQUAL,
        [WT_BELOW] = WT_ABOVE,
        [WT_ABOVE] = WT_BELOW,
        [WT_BELOW_EQUAL] = WT_ABOVE_EQUAL,
        [WT_ABOVE_EQUAL] = WT_BELOW_EQUAL,
        [WT_LESS] = WT_GREATER,
        [WT_GREATER] = WT_LESS,
        [WT_LESS_EQUAL] = WT_GREATER_EQUAL,
        [WT_GREATER_EQUAL] = WT_LESS_EQUAL,
    };
    return mirrored[condition];
}

#endif
