/* Registers, conditions and operands. Portable code may use the wt_ names,
 * and nothing of their layout. */
#ifndef WT_FRAMES_X64_OPERAND_H
#define WT_FRAMES_X64_OPERAND_H

#include "frames/support.h"

/* clang-format off */
typedef enum wt_reg {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7,
    XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15,
    WT_REG_COUNT,
} wt_reg;

typedef enum wt_condition {
    X64_OVERFLOW, X64_NO_OVERFLOW, WT_BELOW, WT_ABOVE_EQUAL,
    WT_EQUAL, WT_NOT_EQUAL, WT_BELOW_EQUAL, WT_ABOVE,
    X64_SIGN, X64_NO_SIGN, X64_PARITY, X64_NO_PARITY,
    WT_LESS, WT_GREATER_EQUAL, WT_LESS_EQUAL, WT_GREATER,
    WT_ALWAYS, WT_NEVER,
} wt_condition;
/* clang-format on */

typedef uint32_t wt_regset;

#define WT_INT_REGS WT_REG_SPAN(RAX, R15)
#define WT_FLOAT_REGS WT_REG_SPAN(XMM0, XMM15)

/* What a call to the host preserves, apart from the stack and frame pointers. */
#define WT_HOST_SAVED_REGS (WT_REG_BIT(RBX) | WT_REG_SPAN(R12, R15))

#define WT_PROBE_SAVED_REGS (~(WT_HOST_SAVED_REGS | WT_REG_SPAN(RSP, RBP)))

/* Besides its arguments, an indirect call passes the signature and its owner's record of the
 * callee. */
#define WT_SIGNATURE_REG RAX
#define WT_CALLEE_REG R11

/* A register, a memory address or a 32-bit immediate. It carries its own encoding, so that an
 * encoder need not branch on which it is:
 *
 *     bits 0-47 ModRM, SIB and displacement, or the immediate   48-49 REX.B and REX.X
 *     52-54 the length of those bytes                           56-63 the tag
 *
 * The tag is the register. Other operands borrow the two registers that never hold a value. Equal
 * operands compare equal. */
typedef uint64_t wt_operand;

#define WT_TAG_IMMEDIATE RSP
#define WT_TAG_MEMORY RBP

enum {
    X64_REX_SHIFT = 48,
    X64_LENGTH_SHIFT = 52,
    WT_TAG_SHIFT = 56
};

#define X64_OPERAND(tag, bytes, rex, length)                                               \
    ((bytes) | (uint64_t)(rex) << X64_REX_SHIFT | (uint64_t)(length) << X64_LENGTH_SHIFT | \
     (uint64_t)(tag) << WT_TAG_SHIFT)

WT_INLINE wt_operand wt_register(wt_reg reg)
{
#define X64_ONE(reg) X64_OPERAND(reg, 0xc0 | ((reg)&7), (reg) >> 3 & 1, 1)
#define X64_FOUR(reg) X64_ONE(reg), X64_ONE((reg) + 1), X64_ONE((reg) + 2), X64_ONE((reg) + 3)
    static const wt_operand operands[WT_REG_COUNT] = {
        X64_FOUR(RAX),  X64_FOUR(RSP),  X64_FOUR(R8),   X64_FOUR(R12),
        X64_FOUR(XMM0), X64_FOUR(XMM4), X64_FOUR(XMM8), X64_FOUR(XMM12)};
    return operands[reg];
}

/* Completes a ModRM byte, and perhaps a SIB byte, with the shortest displacement. */
WT_INLINE wt_operand x64_displaced(uint64_t bytes, unsigned length, unsigned rex, wt_reg base,
                                   int32_t offset)
{
    unsigned is_long = !wt_fits_int8(offset);
    unsigned mod = ((offset != 0) | ((base & 7) == RBP)) + is_long;
    bytes |= mod << 6 | (uint64_t)(uint32_t)offset << 8 * length;
    return X64_OPERAND(WT_TAG_MEMORY, bytes, rex | base >> 3, length + mod + 2 * is_long);
}

/* base + (index << shift) + offset */
WT_INLINE wt_operand x64_indexed(wt_reg base, wt_reg index, unsigned shift, int32_t offset)
{
    unsigned sib = shift << 6 | (index & 7) << 3 | (base & 7);
    return x64_displaced(RSP | sib << 8, 2, index >> 3 << 1, base, offset);
}

/* (index << shift) + offset, for which rbp as the base means none. */
WT_INLINE wt_operand x64_scaled(wt_reg index, unsigned shift, int32_t offset)
{
    uint64_t sib = shift << 6 | (index & 7) << 3 | RBP;
    return X64_OPERAND(WT_TAG_MEMORY, RSP | sib << 8 | (uint64_t)(uint32_t)offset << 16,
                       index >> 3 << 1, 6);
}

WT_INLINE wt_operand wt_address(wt_reg base, int32_t offset)
{
    /* rsp and r12 need a SIB byte, in which rsp as the index means none. */
    unsigned has_sib = (base & 7) == RSP;
    unsigned sib = -has_sib & (RSP << 3 | RSP);
    return x64_displaced((base & 7) | sib << 8, 1 + has_sib, 0, base, offset);
}

WT_INLINE wt_operand wt_frame_slot(int32_t offset_from_fp)
{
    return wt_address(RBP, offset_from_fp);
}

WT_INLINE wt_operand wt_stack_slot(int32_t offset_from_sp)
{
    return wt_address(RSP, offset_from_sp);
}

#endif
