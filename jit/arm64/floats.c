/* Float moves, arithmetic and comparisons. */
#include "jit/arm64/floats.h"

#include "jit/arm64/vectors.h"

/* fmov holds a sign, an exponent from -3 to 4 and four bits of fraction. Gives those, or -1. */
static int short_float(wt_type type, uint64_t bits)
{
    unsigned dropped = type == WT_F32 ? 19 : 48;
    unsigned copies = type == WT_F32 ? 5 : 8; /* of one bit of the exponent, below its inverse */
    uint64_t kept = bits >> dropped;
    uint64_t exponent_top = kept >> 6 & ((2U << copies) - 1);
    if (kept << dropped != bits ||
        (exponent_top != 1U << copies && exponent_top != (1U << copies) - 1))
        return -1;
    return (int)(kept >> (7 + copies) << 7 | (kept & 0x7f));
}

void wt_emit_constant(wt_asm *a, wt_type type, wt_reg to, int64_t bits)
{
    bool wide = wt_type_is_wide(type);
    uint64_t value = wide ? (uint64_t)bits : (uint32_t)bits;
    if (!wt_type_is_float(type))
        wt_a64_load_constant(a, wide, to, value);
    else if (short_float(type, value) >= 0)
        a64_op(a,
               A64_FMOV_IMMEDIATE | a64_precision(type) | (uint32_t)short_float(type, value) << 13,
               to, 0, 0);
    else
        wt_emit_vector_constant(a, to, value, 0);
}

void wt_a64_load_float(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    if (wt_is_immediate(from))
        wt_emit_constant(a, type, to, wt_immediate_value(from));
    else if (wt_is_memory(from))
        a64_access(a, A64_LDR_FLOAT, a64_log_bytes(type), to, from);
    else
        a64_move_vector(a, to, wt_operand_tag(from));
}

static wt_reg source(wt_asm *a, wt_type type, wt_operand operand, wt_reg scratch)
{
    if (wt_is_register(operand))
        return wt_operand_tag(operand);
    wt_a64_load_float(a, type, scratch, operand);
    return scratch;
}

void wt_emit_float_binary(wt_asm *a, wt_binary_op op, wt_type type, wt_reg to, wt_operand left,
                          wt_operand right)
{
    static const uint32_t instructions[] = {
        [WT_ADD] = A64_FADD, [WT_SUB] = A64_FSUB,     [WT_MUL] = A64_FMUL,
        [WT_DIV] = A64_FDIV, [WT_MINIMUM] = A64_FMIN, [WT_MAXIMUM] = A64_FMAX};
    wt_reg first = source(a, type, left, V30);
    wt_reg second = source(a, type, right, V31);
    if (op != WT_COPYSIGN) {
        a64_op(a, instructions[op] | a64_precision(type), to, first, second);
        return;
    }
    wt_lanes lanes = type == WT_F32 ? WT_I32X4 : WT_I64X2;
    unsigned sign = 8 * wt_lane_bytes(lanes) - 1;
    a64_shift_right(a, A64_V_USHR, lanes, V31, second, sign);
    a64_move_vector(a, to, first);
    a64_shift_left(a, A64_V_SLI, lanes, to, V31, sign);
}

wt_condition wt_emit_float_compare(wt_asm *a, wt_condition condition, wt_type type, wt_operand left,
                                   wt_operand right)
{
    wt_reg first = source(a, type, left, V30);
    if (right == wt_immediate(0))
        a64_op(a, A64_FCMP_ZERO | a64_precision(type), 0, first, 0);
    else
        a64_op(a, A64_FCMP | a64_precision(type), 0, first, source(a, type, right, V31));
    /* The signed "less" would hold for NaN. */
    return condition == WT_LESS         ? A64_MINUS
           : condition == WT_LESS_EQUAL ? WT_BELOW_EQUAL
                                        : condition;
}

void wt_a64_select_float(wt_asm *a, wt_type type, wt_condition condition, wt_reg to,
                         wt_operand if_true, wt_operand if_false)
{
    wt_reg first = source(a, type, if_true, V30);
    wt_reg second = source(a, type, if_false, V31);
    if (type != WT_V128) {
        a64_op(a, A64_FCSEL | a64_precision(type) | condition << 12, to, first, second);
        return;
    }
    bool keeps_first = to == first;
    wt_label done = wt_asm_new_label(a);
    a64_move_vector(a, to, keeps_first ? first : second);
    a64_jump_if(a, keeps_first ? condition : wt_negate(condition), done);
    a64_move_vector(a, to, keeps_first ? second : first);
    wt_asm_bind(a, done);
}
