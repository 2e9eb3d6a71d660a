/* Moving data into, out of and between the lanes of vectors. */
#include "jit/x64/floats.h"
#include "jit/x64/vectors.h"

#define SCRATCH WT_FLOAT_SCRATCH_REG

enum {
    BYTES = 16,
    ZERO_BYTE = 0x80 /* as an index of pshufb */
};

static void end_instruction(wt_asm *a, unsigned opcode)
{
    if (opcode & X64_HAS_BYTE)
        x64_byte(a, opcode >> 16);
}

static void move(wt_asm *a, wt_reg to, wt_reg from)
{
    wt_x64_load_float(a, WT_V128, to, wt_register(from));
}

void wt_x64_vector_from(wt_asm *a, unsigned opcode, wt_reg to, wt_operand from)
{
    x64_op(a, opcode, to, from);
    end_instruction(a, opcode);
}

void wt_x64_vector(wt_asm *a, unsigned opcode, wt_reg to, wt_reg left, wt_operand right)
{
    if (to != left && a->cpu_features & WT_X64_AVX) {
        x64_vex(a, opcode, to, left, right);
        end_instruction(a, opcode);
    } else if (to == left || wt_operand_tag(right) != to) {
        move(a, to, left);
        wt_x64_vector_from(a, opcode, to, right);
    } else if (opcode & X64_COMMUTES) {
        wt_x64_vector_from(a, opcode, to, wt_register(left));
    } else {
        move(a, SCRATCH, left);
        wt_x64_vector_from(a, opcode, SCRATCH, right);
        move(a, to, SCRATCH);
    }
}

void wt_x64_vector_with(wt_asm *a, unsigned opcode, wt_reg to, wt_reg left, uint64_t low,
                        uint64_t high)
{
    wt_x64_vector(a, opcode, to, left, X64_AT_LABEL);
    x64_refer_to(a, wt_asm_add_literal(a, low, high));
}

void wt_emit_vector_constant(wt_asm *a, wt_reg to, uint64_t low, uint64_t high)
{
    if ((low | high) == 0)
        x64_clear_float(a, to);
    else if ((low & high) == UINT64_MAX)
        x64_op(a, X64_PCMPEQD, to, wt_register(to));
    else
        wt_x64_vector_with(a, X64_MOVAPS, to, to, low, high);
}

static unsigned insertion(wt_lanes lanes, unsigned lane)
{
    static const unsigned opcodes[] = {X64_P3A(0x20), X64_P(0xc4), X64_P3A(0x22),
                                       X64_P3A(0x22) | X64_W};
    return opcodes[wt_as_int_lanes(lanes)] | X64_WITH_BYTE(lane);
}

void wt_x64_replace_lane(wt_asm *a, const wt_vector_instruction *v)
{
    unsigned opcode = insertion(v->lanes, v->lane);
    if (v->lanes == WT_F32X4)
        opcode = X64_P3A(0x21) | X64_WITH_BYTE(v->lane << 4); /* insertps */
    else if (v->lanes == WT_F64X2)
        opcode = v->lane ? X64_0F | 0x16 : X64_P3A(0x0d) | X64_WITH_BYTE(1); /* movlhps, blendpd */
    wt_x64_vector(a, opcode, v->to, wt_operand_tag(v->x), v->y);
}

void wt_x64_splat(wt_asm *a, const wt_vector_instruction *v)
{
    static const unsigned broadcasts[] = {X64_P38(0x78), X64_P38(0x79), X64_P38(0x58),
                                          X64_P38(0x59)};
    wt_lanes lanes = wt_as_int_lanes(v->lanes);
    wt_operand from = v->x;
    if (wt_operand_bit(from) & WT_INT_REGS && wt_is_register(from)) {
        x64_op(a, X64_MOVD_RM | x64_width(lanes == WT_I64X2), v->to, from);
        from = wt_register(v->to);
    }
    if (a->cpu_features & WT_X64_AVX2) {
        x64_vex(a, broadcasts[lanes], v->to, 0, from);
        return;
    }
    if (wt_is_memory(from)) {
        wt_x64_vector_from(a, insertion(lanes, 0), v->to, from);
        from = wt_register(v->to);
    }
    uint64_t pattern = wt_repeat_lane(lanes, 0x0706050403020100);
    wt_x64_vector_with(a, X64_PSHUFB, v->to, wt_operand_tag(from), pattern, pattern);
}

void wt_emit_extract_lane(wt_asm *a, wt_lanes lanes, wt_signedness sign, wt_operand to, wt_reg from,
                          unsigned lane)
{
    static const unsigned opcodes[] = {X64_P3A(0x14), X64_P3A(0x15), X64_P3A(0x16),
                                       X64_P3A(0x16) | X64_W};
    wt_reg reg = wt_operand_tag(to);
    if (wt_lanes_are_floats(lanes) && lane == 0)
        move(a, reg, from);
    else if (wt_lanes_are_floats(lanes))
        wt_x64_vector_from(a, X64_PSHUFD | X64_WITH_BYTE(lanes == WT_F32X4 ? lane : 0xee), reg,
                           wt_register(from));
    else
        wt_x64_vector_from(a, opcodes[lanes] | X64_WITH_BYTE(lane), from, to);
    if (sign == WT_SIGNED)
        wt_emit_unary(a, lanes == WT_I8X16 ? WT_EXTEND8 : WT_EXTEND16, WT_I32, WT_I32, reg, reg);
}

/* If the pattern moves whole 32-bit lanes, gives the byte by which pshufd and shufps pick them, and
 * above it a bit for each that is from y. Else gives -1. */
static int pick_words(const uint8_t *pattern)
{
    unsigned picks = 0;
    for (size_t i = 0; i < 4; i++) {
        unsigned word = pattern[4 * i] / 4;
        if (wt_load32(pattern + 4 * i) != 0x03020100 + word * 0x04040404)
            return -1;
        picks |= word % 4 << 2 * i | word / 4 << (8 + i);
    }
    return (int)picks;
}

/* Takes those bytes that come from the source whose indices begin at `first`, and zeros. */
static void pick_bytes(wt_asm *a, wt_reg to, wt_reg from, const uint8_t *pattern, unsigned first)
{
    uint8_t indices[BYTES];
    for (unsigned i = 0; i < BYTES; i++)
        indices[i] = (pattern[i] & BYTES) == first ? pattern[i] % BYTES : ZERO_BYTE;
    wt_x64_vector_with(a, X64_PSHUFB, to, from, wt_load64(indices), wt_load64(indices + BYTES / 2));
}

void wt_emit_shuffle(wt_asm *a, wt_reg to, wt_reg x, wt_reg y, const uint8_t *pattern)
{
    enum {
        HIGH_HALF_FROM_Y = 0xc
    };
    int picks = pick_words(pattern);
    if (picks >= 0 && x == y) {
        wt_x64_vector_from(a, X64_PSHUFD | X64_WITH_BYTE(picks), to, wt_register(x));
    } else if (picks >> 8 == HIGH_HALF_FROM_Y) {
        wt_x64_vector(a, X64_SHUFPS | X64_WITH_BYTE(picks & UINT8_MAX), to, x, wt_register(y));
    } else if (x == y) {
        pick_bytes(a, to, x, pattern, 0);
    } else {
        pick_bytes(a, SCRATCH, y, pattern, BYTES);
        pick_bytes(a, to, x, pattern, 0);
        wt_x64_vector(a, X64_POR, to, to, wt_register(SCRATCH));
    }
}

void wt_emit_bitmask(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg vector)
{
    /* pmovmskb, movmskps and movmskpd */
    static const unsigned opcodes[] = {X64_P(0xd7), X64_P(0xd7), X64_0F | 0x50, X64_P(0x50)};
    if (lanes == WT_I16X8) {
        wt_x64_vector_with(a, X64_PACKSSWB, SCRATCH, vector, 0, 0);
        vector = SCRATCH;
    }
    x64_op(a, opcodes[lanes], to, wt_register(vector));
}
