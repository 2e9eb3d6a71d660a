/* The x86-64 encoder. It writes past the end of an instruction and then steps over what it
 * needs, since a branch on an operand's form would often be mispredicted. */
#ifndef WT_FRAMES_X64_ENCODE_H
#define WT_FRAMES_X64_ENCODE_H

#include "frames/operand.h"
#include "frames/x64/cpu.h"
#include "frames/x64/fixups.h"
#include "frames/x64/layout.h"

/* An opcode is its last byte and any of these. They are numbered as in a VEX prefix. */
enum {
    X64_0F = 1 << 8,
    X64_0F38 = 2 << 8,
    X64_0F3A = 3 << 8,
    X64_66 = 1 << 10,
    X64_F3 = 2 << 10,
    X64_F2 = 3 << 10,
    X64_W = 1 << 12,        /* 64-bit operands */
    X64_BYTE_REG = 1 << 13, /* a byte register, which without REX could mean ah to bh */
};

/* In names, R is the register operand and M the register or memory one; the target comes first.
 * Group opcodes take a /digit in place of R. */
typedef enum x64_opcode {
    X64_MOV_MR8 = 0x88 | X64_BYTE_REG,
    X64_MOV_MR = 0x89,
    X64_MOV_RM = 0x8b,
    X64_MOV_MI8 = 0xc6,
    X64_MOV_MI = 0xc7,
    X64_MOVZX8 = X64_0F | 0xb6,
    X64_MOVZX16 = X64_0F | 0xb7,
    X64_MOVSX8 = X64_0F | 0xbe,
    X64_MOVSX16 = X64_0F | 0xbf,
    X64_MOVSXD = X64_W | 0x63,
    X64_LEA = 0x8d,
    X64_POP_M = 0x8f,
    X64_TEST = 0x85,
    X64_CMOV = X64_0F | 0x40, /* plus the condition */
    X64_SETCC = X64_0F | 0x90 | X64_BYTE_REG,
    X64_IMUL_RM = X64_0F | 0xaf,
    X64_IMUL_RMI = 0x69,
    X64_BSF = X64_0F | 0xbc,
    X64_BSR = X64_0F | 0xbd,
    X64_TZCNT = X64_F3 | X64_BSF,
    X64_LZCNT = X64_F3 | X64_BSR,
    X64_POPCNT = X64_F3 | X64_0F | 0xb8,
    X64_SHLX = X64_66 | X64_0F38 | 0xf7,
    X64_SHRX = X64_F2 | X64_0F38 | 0xf7,
    X64_SARX = X64_F3 | X64_0F38 | 0xf7,
    X64_RORX = X64_F2 | X64_0F3A | 0xf0,

    X64_GROUP_ALU8 = 0x80,
    X64_GROUP_ALU = 0x81,
    X64_GROUP_SHIFT = 0xc1,
    X64_GROUP_SHIFT_CL = 0xd3,
    X64_GROUP_UNARY8 = 0xf6 | X64_BYTE_REG,
    X64_GROUP_UNARY = 0xf7,
    X64_GROUP_BRANCH = 0xff,
    X64_GROUP_BIT = X64_0F | 0xba,

    /* Add X64_F3 for one float, or X64_F2 for one double. */
    X64_MOVUPS_RM = X64_0F | 0x10,
    X64_MOVUPS_MR = X64_0F | 0x11,
    X64_CVT_FROM_INT = X64_0F | 0x2a,
    X64_CVT_TO_INT = X64_0F | 0x2c,
    X64_SQRTPS = X64_0F | 0x51,
    X64_ADDPS = X64_0F | 0x58,
    X64_MULPS = X64_0F | 0x59,
    X64_CVT_WIDTH = X64_0F | 0x5a,
    X64_SUBPS = X64_0F | 0x5c,
    X64_MINPS = X64_0F | 0x5d,
    X64_DIVPS = X64_0F | 0x5e,
    X64_MAXPS = X64_0F | 0x5f,
    X64_CMPPS = X64_0F | 0xc2,

    X64_MOVAPS = X64_0F | 0x28,
    X64_UCOMISS = X64_0F | 0x2e, /* add X64_66 for doubles */
    X64_ANDPS = X64_0F | 0x54,
    X64_ORPS = X64_0F | 0x56,
    X64_XORPS = X64_0F | 0x57,
    X64_ROUNDSS = X64_66 | X64_0F3A | 0x0a, /* plus 1 for doubles */
    X64_MOVD_RM = X64_66 | X64_0F | 0x6e,   /* R is the vector register in both */
    X64_MOVD_MR = X64_66 | X64_0F | 0x7e,
    X64_PCMPEQD = X64_66 | X64_0F | 0x76,
    X64_GROUP_PSHIFT32 = X64_66 | X64_0F | 0x72, /* plus 1 for 64-bit lanes */
} x64_opcode;

/* clang-format off */
typedef enum x64_alu { X64_ADD, X64_OR, X64_ADC, X64_SBB, X64_AND, X64_SUB, X64_XOR, X64_CMP } x64_alu;
enum { X64_ROL, X64_ROR, X64_SHL = 4, X64_SHR, X64_SAR = 7 };
enum { X64_TEST_MI, X64_NOT = 2, X64_NEG, X64_MUL, X64_IMUL, X64_DIV, X64_IDIV };
enum { X64_CALL = 2, X64_JMP = 4, X64_PUSH = 6 };
enum { X64_BTS = 5 };
enum { X64_PSRL = 2, X64_PSRA = 4, X64_PSLL = 6 };

/* Whole instructions of one byte. */
enum { X64_CDQ = 0x99, X64_RET = 0xc3, X64_LEAVE = 0xc9, X64_FS_PREFIX = 0x64, X64_REX_W = 0x48 };

/* clang-format on */

WT_INLINE unsigned x64_width(bool wide)
{
    return wide ? X64_W : 0;
}

WT_INLINE void x64_byte(wt_asm *a, unsigned byte)
{
    *a->pos++ = (uint8_t)byte;
}

/* Emits the low `size` bytes of `value`. */
WT_INLINE void x64_bytes(wt_asm *a, uint64_t value, unsigned size)
{
    uint8_t *at = a->pos;
    wt_store64(at, value);
    a->pos = at + size;
}

WT_INLINE uint8_t *x64_write_rex(uint8_t *at, unsigned bits, bool forced)
{
    *at = (uint8_t)(0x40 | bits);
    return at + ((bits != 0) | forced);
}

WT_INLINE uint8_t *x64_write_operands(uint8_t *at, unsigned opcode, unsigned reg, wt_operand rm)
{
    wt_store64(at, (opcode & 0xff) | (rm | (reg & 7) << 3) << 8);
    return at + 1 + (rm >> X64_LENGTH_SHIFT & 7);
}

WT_INLINE unsigned x64_rex_bits(unsigned opcode, unsigned reg, wt_operand rm)
{
    return (opcode & X64_W ? 8 : 0) | (reg >> 1 & 4) | (rm >> X64_REX_SHIFT & 3);
}

/* Any instruction with a ModRM byte. `rm` is not an immediate; the caller appends that. */
WT_INLINE void x64_op(wt_asm *a, unsigned opcode, unsigned reg, wt_operand rm)
{
    uint8_t *at = a->pos;
    unsigned prefix = opcode >> 10 & 3;
    unsigned map = opcode >> 8 & 3;
    if (!__builtin_constant_p(prefix) || prefix) {
        *at = (uint8_t)(0xf2f36600 >> 8 * prefix);
        at += prefix != 0;
    }
    at = x64_write_rex(at, x64_rex_bits(opcode, reg, rm), opcode & X64_BYTE_REG);
    if (!__builtin_constant_p(map) || map) {
        wt_store32(at, map == 2 ? 0x380f : 0x3a0f);
        at += WT_MIN(map, 2);
    }
    a->pos = x64_write_operands(at, opcode, reg, rm);
}

/* The three-operand form of an SSE instruction, or one of BMI's. */
WT_INLINE void x64_vex(wt_asm *a, unsigned opcode, unsigned reg, unsigned source, wt_operand rm)
{
    uint8_t *at = a->pos;
    unsigned rex = x64_rex_bits(opcode, reg, rm);
    unsigned map = opcode >> 8 & 3;
    unsigned last = (~source & 15) << 3 | (opcode >> 10 & 3);
    bool is_short = map == 1 && !(rex & ~4U);
    unsigned short_form = 0xc5 | ((~rex & 4) << 5 | last) << 8;
    unsigned long_form = 0xc4 | ((~rex & 7) << 5 | map) << 8 | ((rex & 8) << 4 | last) << 16;
    wt_store32(at, is_short ? short_form : long_form);
    a->pos = x64_write_operands(at + 3 - is_short, opcode, reg, rm);
}

/* For the opcodes whose twin, two above, takes a sign-extended byte in place of 32 bits. */
WT_INLINE void x64_op_immediate(wt_asm *a, unsigned opcode, unsigned reg, wt_operand rm,
                                int32_t value)
{
    unsigned is_short = wt_fits_int8(value);
    x64_op(a, (opcode & ~0xffU) | ((opcode + 2 * is_short) & 0xff), reg, rm);
    x64_bytes(a, (uint32_t)value, 4 - 3 * is_short);
}

/* The opcodes that hold their register in their low bits. */
WT_INLINE void x64_op_embedded(wt_asm *a, unsigned opcode, wt_reg reg)
{
    uint8_t *at = x64_write_rex(a->pos, x64_rex_bits(opcode, 0, wt_register(reg)), false);
    *at = (uint8_t)(opcode | (reg & 7));
    a->pos = at + 1;
}

WT_INLINE void x64_alu_rm(wt_asm *a, x64_alu op, bool wide, wt_reg reg, wt_operand rm)
{
    x64_op(a, (op << 3 | 3) | x64_width(wide), reg, rm);
}

WT_INLINE void x64_alu_mr(wt_asm *a, x64_alu op, bool wide, wt_operand rm, wt_reg reg)
{
    x64_op(a, (op << 3 | 1) | x64_width(wide), reg, rm);
}

WT_INLINE void x64_alu_mi(wt_asm *a, x64_alu op, bool wide, wt_operand rm, int32_t value)
{
    x64_op_immediate(a, X64_GROUP_ALU | x64_width(wide), op, rm, value);
}

WT_INLINE void x64_shift(wt_asm *a, unsigned op, bool wide, wt_reg reg, unsigned count)
{
    x64_op(a, X64_GROUP_SHIFT | x64_width(wide), op, wt_register(reg));
    x64_byte(a, count);
}

WT_INLINE void x64_load(wt_asm *a, bool wide, wt_reg reg, wt_operand rm)
{
    x64_op(a, X64_MOV_RM | x64_width(wide), reg, rm);
}

WT_INLINE void x64_store(wt_asm *a, bool wide, wt_operand rm, wt_reg reg)
{
    x64_op(a, X64_MOV_MR | x64_width(wide), reg, rm);
}

WT_INLINE void x64_store_immediate(wt_asm *a, bool wide, wt_operand rm, int32_t value)
{
    x64_op(a, X64_MOV_MI | x64_width(wide), 0, rm);
    x64_bytes(a, (uint32_t)value, 4);
}

/* Leaves the flags alone. */
WT_INLINE void x64_load_constant(wt_asm *a, wt_reg reg, uint64_t value)
{
    if (value <= UINT32_MAX) {
        x64_op_embedded(a, 0xb8, reg);
        x64_bytes(a, value, 4);
    } else if (wt_fits_int32((int64_t)value)) {
        x64_store_immediate(a, true, wt_register(reg), (int32_t)value);
    } else {
        x64_op_embedded(a, 0xb8 | X64_W, reg);
        x64_bytes(a, value, 8);
    }
}

WT_INLINE void x64_push(wt_asm *a, wt_reg reg)
{
    x64_op_embedded(a, 0x50, reg);
}

WT_INLINE void x64_pop(wt_asm *a, wt_reg reg)
{
    x64_op_embedded(a, 0x58, reg);
}

WT_INLINE void x64_push_immediate(wt_asm *a, int32_t value)
{
    unsigned is_short = wt_fits_int8(value);
    x64_bytes(a, (0x68 + 2 * is_short) | (uint64_t)(uint32_t)value << 8, 5 - 3 * is_short);
}

/* An operand relative to rip. Its instruction must end with it, and x64_refer_to() follow. */
#define X64_AT_LABEL X64_OPERAND(WT_TAG_MEMORY, RBP, 0, 1)

WT_INLINE void x64_refer_to(wt_asm *a, wt_label label)
{
    wt_label next_instruction = wt_asm_new_label(a);
    wt_asm_add_distance(a, next_instruction, label);
    wt_asm_bind(a, next_instruction);
}

WT_INLINE void x64_load_label(wt_asm *a, wt_reg reg, wt_label label)
{
    x64_op(a, X64_LEA | X64_W, reg, X64_AT_LABEL);
    x64_refer_to(a, label);
}

/* Portable code uses the emitters from here on. */

WT_INLINE void wt_emit_jump_if(wt_asm *a, wt_condition condition, wt_label target)
{
    if (wt_likely(condition != WT_NEVER))
        wt_asm_add_jump(a, condition, target, condition == WT_ALWAYS ? 5 : 6);
}

WT_INLINE void wt_emit_jump(wt_asm *a, wt_label target)
{
    wt_emit_jump_if(a, WT_ALWAYS, target);
}

/* Pads to 16 bytes with NOPs. `next` is to be bound next. */
WT_INLINE void wt_emit_alignment(wt_asm *a, wt_label next)
{
    wt_asm_add_jump(a, X64_ALIGN, next, X64_ALIGNMENT - 1);
}

WT_INLINE void wt_emit_call_range(wt_asm *a, uint32_t range)
{
    x64_byte(a, 0xe8);
    wt_asm_add_link(a, range, WT_NORMAL_ENTRY_AT);
}

#endif
