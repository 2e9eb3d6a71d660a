/* What the portable compiler asks of a back end for SIMD. As in backend.h, a target may be one
 * of the sources. */
#ifndef WT_JIT_COMPILE_VECTOR_OPERATIONS_H
#define WT_JIT_COMPILE_VECTOR_OPERATIONS_H

#include "frames/assembler.h"
#include "frames/operand.h"
#include "jit/compile/operations.h"
#include "jit/module/types.h"

typedef enum wt_lanes {
    WT_I8X16,
    WT_I16X8,
    WT_I32X4,
    WT_I64X2,
    WT_F32X4,
    WT_F64X2,
    WT_LANE_KINDS
} wt_lanes;

WT_INLINE bool wt_lanes_are_floats(wt_lanes lanes)
{
    return lanes >= WT_F32X4;
}

/* The integer lanes of the same size, whose value is also the logarithm of their bytes. */
WT_INLINE wt_lanes wt_as_int_lanes(wt_lanes lanes)
{
    return wt_lanes_are_floats(lanes) ? lanes - (WT_F32X4 - WT_I32X4) : lanes;
}

WT_INLINE unsigned wt_lane_bytes(wt_lanes lanes)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): nothing widens to i8 */
    return 1U << wt_as_int_lanes(lanes);
}

WT_INLINE wt_type wt_lane_type(wt_lanes lanes)
{
    static const wt_type types[] = {WT_I32, WT_I32, WT_I32, WT_I64, WT_F32, WT_F64};
    return types[lanes];
}

/* Eight bytes of lanes that all hold the low bits of `value`. */
WT_INLINE uint64_t wt_repeat_lane(wt_lanes lanes, uint64_t value)
{
    uint64_t mask = UINT64_MAX >> (64 - 8 * wt_lane_bytes(lanes));
    return (value & mask) * (UINT64_MAX / mask);
}

/* clang-format off */
typedef enum wt_vector_op {
    /* x is a vector in a register. For the low extensions it may be 8 bytes of memory. */
    WT_V_NOT, WT_V_ABS, WT_V_NEG, WT_V_POPCNT, WT_V_SQRT,
    WT_V_NEAREST, WT_V_FLOOR, WT_V_CEIL, WT_V_TRUNC,
    WT_V_EXTEND_LOW_S, WT_V_EXTEND_HIGH_S, WT_V_EXTEND_LOW_U, WT_V_EXTEND_HIGH_U,
    WT_V_ADD_PAIRS_S, WT_V_ADD_PAIRS_U,
    WT_V_RESIZE, WT_V_CONVERT_S, WT_V_CONVERT_U,
    WT_V_SATURATE_S, WT_V_SATURATE_U, WT_V_RELAXED_TRUNC,

    /* x and y are vectors in registers. Those without a sign are signed, or for floats. */
    WT_V_AND, WT_V_AND_NOT, WT_V_OR, WT_V_XOR,
    WT_V_ADD, WT_V_SUB, WT_V_MUL, WT_V_DIV,
    WT_V_ADD_SAT_S, WT_V_ADD_SAT_U, WT_V_SUB_SAT_S, WT_V_SUB_SAT_U, WT_V_AVERAGE,
    WT_V_MIN, WT_V_MIN_U, WT_V_MAX, WT_V_MAX_U,
    WT_V_PMIN, WT_V_PMAX, WT_V_RELAXED_MIN, WT_V_RELAXED_MAX,
    WT_V_EQ, WT_V_NE, WT_V_GT, WT_V_GT_U, WT_V_GE, WT_V_GE_U,
    WT_V_EXTMUL_LOW_S, WT_V_EXTMUL_HIGH_S, WT_V_EXTMUL_LOW_U, WT_V_EXTMUL_HIGH_U,
    WT_V_Q15_MUL, WT_V_RELAXED_Q15_MUL, WT_V_DOT, WT_V_NARROW_S, WT_V_NARROW_U,
    WT_V_SWIZZLE, WT_V_RELAXED_SWIZZLE,
    WT_V_ZIP_LOW, WT_V_ZIP_HIGH, /* alternate lanes from one half of each */
    WT_V_SLIDE,                  /* the 16 bytes from byte `lane` of x on, running into y */

    /* So are x, y and z. */
    WT_V_SELECT, WT_V_MADD, WT_V_NMADD, WT_V_DOT_ADD,

    /* y is an i32 in a register, or an immediate below the lane's width. */
    WT_V_SHL, WT_V_SHR_S, WT_V_SHR_U,

    WT_V_SPLAT,        /* x is a scalar in a register, or one lane's bytes in memory */
    WT_V_REPLACE_LANE, /* y is such a scalar */
    WT_V_COUNT,
} wt_vector_op;
/* clang-format on */

typedef struct wt_vector_instruction {
    wt_vector_op op;
    wt_lanes lanes;
    wt_reg to;
    wt_reg spare; /* if wt_vector_needs_spare(): one more, which is none of the others */
    wt_operand x, y, z;
    unsigned lane;
} wt_vector_instruction;

bool wt_vector_needs_spare(wt_vector_op op, wt_lanes lanes);
void wt_emit_vector(wt_asm *a, const wt_vector_instruction *v);

void wt_emit_vector_constant(wt_asm *a, wt_reg to, uint64_t low, uint64_t high);

/* `to` is a register for the lane's type or, for integer lanes, one lane's bytes in memory. */
void wt_emit_extract_lane(wt_asm *a, wt_lanes lanes, wt_signedness sign, wt_operand to, wt_reg from,
                          unsigned lane);

/* Byte i of the result is byte pattern[i] of x and y. If those are one, no index reaches y. */
void wt_emit_shuffle(wt_asm *a, wt_reg to, wt_reg x, wt_reg y, const uint8_t *pattern);

wt_condition wt_emit_any_true(wt_asm *a, wt_reg vector);
wt_condition wt_emit_all_true(wt_asm *a, wt_lanes lanes, wt_reg vector);
void wt_emit_bitmask(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg vector);

#endif
