/* Advanced SIMD instructions, on all 16 bytes unless they narrow or widen. */
#ifndef WT_JIT_ARM64_VECTORS_H
#define WT_JIT_ARM64_VECTORS_H

#include "jit/arm64/emit.h"
#include "jit/compile/vector_operations.h"

/* clang-format off */
enum {
    A64_V_HIGH_HALF = 1 << 30, /* with one that narrows or widens */
    A64_V_UNSIGNED = 1 << 29,  /* with one whose name starts with S */

    A64_V_AND = 0x4e201c00, A64_V_BIC = 0x4e601c00, A64_V_ORR = 0x4ea01c00, A64_V_EOR = 0x6e201c00,
    A64_V_BSL = 0x6e601c00, A64_V_BIT = 0x6ea01c00, A64_V_BIF = 0x6ee01c00,
    A64_V_NOT = 0x6e205800, A64_V_CNT = 0x4e205800, A64_V_EXT = 0x6e000000,
    A64_V_TBL = 0x4e000000, A64_V_TBL_TWO = 0x4e002000,
    A64_V_MOVI_BYTES = 0x4f00e400, A64_V_ZERO = 0x6f00e400,
    A64_V_FCVTN = 0x0e616800, A64_V_FCVTL = 0x0e617800,

    /* These take a64_sized_for() their lanes, the narrower if there are two kinds. */
    A64_V_ADD = 0x4e208400, A64_V_SUB = 0x6e208400, A64_V_MUL = 0x4e209c00,
    A64_V_SQADD = 0x4e200c00, A64_V_SQSUB = 0x4e202c00, A64_V_URHADD = 0x6e201400,
    A64_V_SMIN = 0x4e206c00, A64_V_SMAX = 0x4e206400, A64_V_SSHL = 0x4e204400,
    A64_V_CMEQ = 0x6e208c00, A64_V_CMGT = 0x4e203400, A64_V_CMHI = 0x6e203400,
    A64_V_CMGE = 0x4e203c00, A64_V_CMHS = 0x6e203c00,
    A64_V_CMEQ_ZERO = 0x4e209800, A64_V_CMLT_ZERO = 0x4e20a800,
    A64_V_ABS = 0x4e20b800, A64_V_NEG = 0x6e20b800, A64_V_REV64 = 0x4e200800,
    A64_V_SQRDMULH = 0x6e20b400, A64_V_ADDP = 0x4e20bc00, A64_V_UMAXP = 0x6e20a400,
    A64_V_ADDV = 0x4e31b800, A64_V_SADDLP = 0x4e202800, A64_V_SADALP = 0x4e206800,
    A64_V_SMULL = 0x0e20c000, A64_V_UMLAL = 0x2e208000,
    A64_V_XTN = 0x0e212800, A64_V_SQXTN = 0x0e214800, A64_V_SQXTUN = 0x2e212800,
    A64_V_ZIP1 = 0x4e003800, A64_V_ZIP2 = 0x4e007800,
    A64_V_FADD = 0x4e20d400, A64_V_FSUB = 0x4ea0d400, A64_V_FMUL = 0x6e20dc00, A64_V_FDIV = 0x6e20fc00,
    A64_V_FMIN = 0x4ea0f400, A64_V_FMAX = 0x4e20f400, A64_V_FMLA = 0x4e20cc00, A64_V_FMLS = 0x4ea0cc00,
    A64_V_FCMEQ = 0x4e20e400, A64_V_FCMGE = 0x6e20e400, A64_V_FCMGT = 0x6ea0e400,
    A64_V_FABS = 0x4ea0f800, A64_V_FNEG = 0x6ea0f800, A64_V_FSQRT = 0x6ea1f800,
    A64_V_FRINTN = 0x4e218800, A64_V_FRINTM = 0x4e219800, A64_V_FRINTP = 0x4ea18800, A64_V_FRINTZ = 0x4ea19800,
    A64_V_SCVTF = 0x4e21d800, A64_V_FCVTZS = 0x4ea1b800,

    /* These go through a64_shift_left() and a64_shift_right(). */
    A64_V_SHL = 0x4f005400, A64_V_SLI = 0x6f005400, A64_V_SSHLL = 0x0f00a400,
    A64_V_SSHR = 0x4f000400, A64_V_USHR = 0x6f000400,

    /* These name one lane. */
    A64_V_DUP = 0x4e000400, A64_V_DUP_INT = 0x4e000c00, A64_V_DUP_TO_SCALAR = 0x5e000400,
    A64_V_INS = 0x6e000400, A64_V_INS_INT = 0x4e001c00, A64_V_SMOV = 0x0e002c00, A64_V_UMOV = 0x0e003c00,
};
/* clang-format on */

WT_INLINE uint32_t a64_sized_for(wt_lanes lanes, uint32_t instruction)
{
    return instruction | (wt_lanes_are_floats(lanes) ? lanes - WT_F32X4 : lanes) << 22;
}

WT_INLINE void a64_move_vector(wt_asm *a, wt_reg to, wt_reg from)
{
    if (to != from)
        a64_op(a, A64_V_ORR, to, from, from);
}

WT_INLINE void a64_shift_left(wt_asm *a, uint32_t instruction, wt_lanes lanes, wt_reg to,
                              wt_reg from, unsigned count)
{
    a64_op(a, instruction | (8 * wt_lane_bytes(lanes) + count) << 16, to, from, 0);
}

/* `count` is not 0. */
WT_INLINE void a64_shift_right(wt_asm *a, uint32_t instruction, wt_lanes lanes, wt_reg to,
                               wt_reg from, unsigned count)
{
    a64_op(a, instruction | (16 * wt_lane_bytes(lanes) - count) << 16, to, from, 0);
}

/* For WT_V_SPLAT and WT_V_REPLACE_LANE. */
void wt_a64_splat(wt_asm *a, wt_lanes lanes, wt_reg to, wt_operand from);
void wt_a64_replace_lane(wt_asm *a, const wt_vector_instruction *v);

#endif
