/* Moving data into, out of and between the lanes of vectors. */
#include "jit/arm64/vectors.h"

enum {
    BYTES = 16
};

static uint32_t at_lane(uint32_t instruction, wt_lanes lanes, unsigned lane)
{
    return instruction | (2 * lane + 1) << wt_as_int_lanes(lanes) << 16;
}

void wt_emit_vector_constant(wt_asm *a, wt_reg to, uint64_t low, uint64_t high)
{
    uint32_t byte = (uint8_t)low;
    if ((low | high) == 0)
        a64_op(a, A64_V_ZERO, to, 0, 0);
    else if (low == high && low == wt_repeat_lane(WT_I8X16, byte))
        a64_op(a, A64_V_MOVI_BYTES | byte >> 5 << 16 | (byte & 31) << 5, to, 0, 0);
    else
        a64_refer_to(a, A64_FIX_LITERAL, a64_with(A64_LDR_Q_LITERAL, to, 0, 0),
                     wt_asm_add_literal(a, low, high));
}

static wt_reg scalar_source(wt_asm *a, wt_lanes lanes, wt_operand from)
{
    if (wt_is_register(from))
        return wt_operand_tag(from);
    a64_access(a, A64_LDR_FLOAT, wt_as_int_lanes(lanes), V30, from);
    return V30;
}

void wt_a64_splat(wt_asm *a, wt_lanes lanes, wt_reg to, wt_operand from)
{
    wt_reg scalar = scalar_source(a, lanes, from);
    a64_op(a, at_lane(scalar < V0 ? A64_V_DUP_INT : A64_V_DUP, lanes, 0), to, scalar, 0);
}

void wt_a64_replace_lane(wt_asm *a, const wt_vector_instruction *v)
{
    wt_reg scalar = scalar_source(a, v->lanes, v->y);
    if (scalar == v->to && v->x != v->y) {
        a64_move_vector(a, V30, scalar);
        scalar = V30;
    }
    a64_move_vector(a, v->to, wt_operand_tag(v->x));
    a64_op(a, at_lane(scalar < V0 ? A64_V_INS_INT : A64_V_INS, v->lanes, v->lane), v->to, scalar,
           0);
}

void wt_emit_extract_lane(wt_asm *a, wt_lanes lanes, wt_signedness sign, wt_operand to, wt_reg from,
                          unsigned lane)
{
    uint32_t instruction = sign == WT_SIGNED ? A64_V_SMOV : A64_V_UMOV;
    if (wt_is_memory(to)) {
        if (lane)
            a64_op(a, at_lane(A64_V_DUP_TO_SCALAR, lanes, lane), V30, from, 0);
        a64_access(a, A64_STR_FLOAT, lanes, lane ? V30 : from, to);
        return;
    }
    if (wt_lanes_are_floats(lanes))
        instruction = A64_V_DUP_TO_SCALAR;
    else if (lanes == WT_I64X2)
        instruction |= A64_V_HIGH_HALF;
    a64_op(a, at_lane(instruction, lanes, lane), wt_operand_tag(to), from, 0);
}

static bool repeats_one_lane(const uint8_t *pattern, wt_lanes lanes)
{
    unsigned size = wt_lane_bytes(lanes);
    unsigned i = 0;
    while (i < BYTES && pattern[i] == pattern[0] / size * size + i % size)
        i++;
    return i == BYTES;
}

void wt_emit_shuffle(wt_asm *a, wt_reg to, wt_reg x, wt_reg y, const uint8_t *pattern)
{
    for (wt_lanes lanes = WT_I8X16; lanes <= WT_I64X2; lanes++) {
        if (repeats_one_lane(pattern, lanes)) {
            a64_op(a, at_lane(A64_V_DUP, lanes, pattern[0] / wt_lane_bytes(lanes)), to, x, 0);
            return;
        }
    }
    /* A table of two must be in neighbouring registers. */
    bool is_table = y == x || y == x + 1;
    wt_reg indices = is_table ? V30 : to;
    if (!is_table) {
        a64_move_vector(a, V30, x);
        a64_move_vector(a, V31, y);
    }
    wt_emit_vector_constant(a, indices, wt_load64(pattern), wt_load64(pattern + BYTES / 2));
    a64_op(a, x == y ? A64_V_TBL : A64_V_TBL_TWO, to, is_table ? x : V30, indices);
}

/* Each lane that is negative keeps its bit of the mask, and the lanes are then summed. */
void wt_emit_bitmask(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg vector)
{
    static const uint64_t bits[][2] = {{0x8040201008040201, 0x8040201008040201},
                                       {0x0008000400020001, 0x0080004000200010},
                                       {0x0000000200000001, 0x0000000800000004},
                                       {1, 2}};
    a64_op(a, a64_sized_for(lanes, A64_V_CMLT_ZERO), V30, vector, 0);
    wt_emit_vector_constant(a, V31, bits[lanes][0], bits[lanes][1]);
    a64_op(a, A64_V_AND, V30, V30, V31);
    if (lanes == WT_I8X16) {
        a64_op(a, A64_V_EXT | BYTES / 2 << 11, V31, V30, V30);
        a64_op(a, A64_V_ZIP1, V30, V30, V31);
    }
    a64_op(a, a64_sized_for(WT_I16X8, A64_V_ADDV), V30, V30, 0);
    a64_op(a, A64_FMOV_TO_INT, to, V30, 0);
}
