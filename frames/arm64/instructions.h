/* ARM64 instructions as words, with zeros for their operands. SIMD's are in jit/arm64/vectors.h. */
#ifndef WT_FRAMES_ARM64_INSTRUCTIONS_H
#define WT_FRAMES_ARM64_INSTRUCTIONS_H

#include "frames/operand.h"

/* clang-format off */
enum {
    /* These go with an instruction. */
    A64_WIDE = 1U << 31,         /* 64-bit integers */
    A64_DOUBLE = 1 << 22,        /* 64-bit floats */
    A64_SUBTRACT = 1 << 30,      /* with an addition */
    A64_SET_FLAGS = 1 << 29,     /* likewise */
    A64_IF_NOT_ZERO = 1 << 24,   /* with cbz and tbz */
    A64_SCALED_OFFSET = 1 << 24, /* with a load or store */
    A64_POST_INDEX = 1 << 10, A64_PRE_INDEX = 3 << 10, A64_REGISTER_OFFSET = 0x00206800,

    A64_ADD = 0x0b000000, A64_SUB = A64_ADD | A64_SUBTRACT, A64_CMP = A64_SUB | A64_SET_FLAGS,
    A64_ADD_IMMEDIATE = 0x11000000, A64_CMP_IMMEDIATE = A64_ADD_IMMEDIATE | A64_SUBTRACT | A64_SET_FLAGS,
    A64_UXTW = 0x00204000, A64_UXTX = 0x00206000, A64_SXTW = 0x0020c000, /* for these, 31 is sp */
    A64_AND = 0x0a000000, A64_ORR = 0x2a000000, A64_EOR = 0x4a000000, A64_TST = 0x6a000000,
    A64_LOGICAL_IMMEDIATE = 0x18000000, /* flip these bits in one of those four */
    A64_NOT_SECOND = 1 << 21,           /* with one of those four */
    A64_MOVN = 0x12800000, A64_MOVZ = 0x52800000, A64_MOVK = 0x72800000,
    A64_ADR = 0x10000000,
    A64_MADD = 0x1b000000, A64_MSUB = 0x1b008000, A64_MUL = A64_MADD | ZR << 10,
    A64_SMULH = 0x9b407c00, A64_UMULH = 0x9bc07c00, A64_UDIV = 0x1ac00800, A64_SDIV = 0x1ac00c00,
    A64_LSLV = 0x1ac02000, A64_LSRV = 0x1ac02400, A64_ASRV = 0x1ac02800, A64_RORV = 0x1ac02c00,
    A64_SBFM = 0x13000000, A64_UBFM = 0x53000000, A64_EXTR = 0x13800000,
    A64_RBIT = 0x5ac00000, A64_CLZ = 0x5ac01000,
    A64_CSEL = 0x1a800000, A64_CSINC = 0x1a800400, A64_CCMP_IMMEDIATE = 0x7a400800,

    A64_B = 0x14000000, A64_BL = 0x94000000, A64_B_COND = 0x54000000,
    A64_CBZ = 0x34000000, A64_TBZ = 0x36000000,
    A64_BR = 0xd61f0000, A64_BLR = 0xd63f0000, A64_RET = 0xd65f03c0,
    A64_NOP = 0xd503201f, A64_READ_THREAD_POINTER = 0xd53bd040,

    /* The logarithm of the size goes in the top two bits. */
    A64_STR = 0x38000000, A64_LDR = 0x38400000, A64_LDRS_64 = 0x38800000, A64_LDRS_32 = 0x38c00000,
    A64_STR_FLOAT = 0x3c000000, A64_LDR_FLOAT = 0x3c400000,
    A64_STR_Q = 0x3c800000, A64_LDR_Q = 0x3cc00000, A64_LDR_Q_LITERAL = 0x9c000000,
    A64_LDRSW_LITERAL = 0x98000000,
    A64_STP = 0xa8000000, A64_STP_Q = 0xac000000, A64_LOAD_PAIR = 1 << 22,
    A64_PAIR_POST_INDEX = 1 << 23, A64_PAIR_OFFSET = 2 << 23, A64_PAIR_PRE_INDEX = 3 << 23,

    A64_FADD = 0x1e202800, A64_FSUB = 0x1e203800, A64_FMUL = 0x1e200800, A64_FDIV = 0x1e201800,
    A64_FMAX = 0x1e204800, A64_FMIN = 0x1e205800,
    A64_FABS = 0x1e20c000, A64_FNEG = 0x1e214000, A64_FSQRT = 0x1e21c000,
    A64_FRINTN = 0x1e244000, A64_FRINTP = 0x1e24c000, A64_FRINTM = 0x1e254000, A64_FRINTZ = 0x1e25c000,
    A64_FCVT_TO_SINGLE = 0x1e224000, A64_FCVT_TO_DOUBLE = 0x1e22c000,
    A64_FCMP = 0x1e202000, A64_FCMP_ZERO = 0x1e202008, A64_FCSEL = 0x1e200c00,
    A64_SCVTF = 0x1e220000, A64_UCVTF = 0x1e230000, A64_FCVTZS = 0x1e380000, A64_FCVTZU = 0x1e390000,
    A64_FMOV_TO_INT = 0x1e260000, A64_FMOV_FROM_INT = 0x1e270000, A64_FMOV_IMMEDIATE = 0x1e201000,
};
/* clang-format on */

/* Fills in the target and two sources. Pass 0 for those that an instruction lacks. */
WT_INLINE uint32_t a64_with(uint32_t instruction, wt_reg d, wt_reg n, wt_reg m)
{
    return instruction | d % 32 | n % 32 << 5 | m % 32 << 16;
}

/* For the moves of 16 bits: those of `value` that are number `half`. */
WT_INLINE uint32_t a64_half(uint32_t instruction, wt_reg to, uint64_t value, unsigned half)
{
    return instruction | to | (uint32_t)(uint16_t)(value >> 16 * half) << 5 | half << 21;
}

#endif
