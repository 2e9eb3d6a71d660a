/* Constants, arithmetic, comparisons and conversions. */
#include "jit/compile/division.h"
#include "jit/compile/stack.h"

WT_INLINE void constant(wt_compiler *c, wt_type type)
{
    wt_push_constant(c, type, wt_read_literal(&c->in, type));
}

WT_INLINE wt_reg binary_result(wt_compiler *c, wt_type type, wt_binary_op op, wt_operand left,
                               wt_operand right)
{
    return wt_result_temp(c, type,
                          wt_operand_bit(left) | (wt_commutes(op) ? wt_operand_bit(right) : 0));
}

/* The low half of a sum, product or bitwise result needs only the low halves. So if that is all
 * that the next instruction keeps, this takes its place. */
WT_INLINE wt_type narrow_if_wrapped(wt_compiler *c, wt_type type)
{
    if (type == WT_I32 || *c->in.pos != WT_OP_I32_WRAP_I64)
        return type;
    wt_read_byte(&c->in);
    return WT_I32;
}

static void add_scaled(wt_compiler *c, wt_stack_value *operands)
{
    bool right_is_scaled = c->scaled == WT_SCALED_RIGHT;
    wt_operand index = operands[right_is_scaled].where;
    wt_operand base = wt_not_in_memory(c, &operands[!right_is_scaled], wt_operand_bit(index));
    wt_reg to = binary_result(c, WT_I32, WT_ADD, base, index);
    wt_emit_scaled_add(&c->code, to, base, wt_operand_tag(index), c->scale);
    c->scaled = WT_NOT_SCALED;
    wt_push_reg(c, WT_I32, to);
}

WT_INLINE void int_binary(wt_compiler *c, wt_type type, wt_binary_op op)
{
    wt_stack_value *operands = wt_pop_operands(c, type);
    wt_operand left = operands[0].where;
    wt_operand right = operands[1].where;
    if (op == WT_ADD && type == WT_I32 && c->scaled) {
        add_scaled(c, operands);
    } else if (op == WT_AND && wt_next_is_test(c)) {
        wt_push_flags(c, type, wt_emit_test(&c->code, type == WT_I64, left, right));
    } else {
        wt_type kept = narrow_if_wrapped(c, type);
        wt_reg to = binary_result(c, kept, op, left, right);
        wt_emit_int_binary(&c->code, op, kept == WT_I64, to, left, right);
        wt_push_reg(c, kept, to);
    }
}

/* Whether an i32.add takes the top value, with no code emitted before it. */
WT_INLINE bool is_added_next(const wt_compiler *c)
{
    const uint8_t *next = c->in.pos;
    uint64_t ends = (~wt_load64(next + 1) & 0x8080808080) | 1ULL << 47;
    bool pushes = next[0] == WT_OP_I32_CONST || next[0] == WT_OP_LOCAL_GET;
    return next[pushes ? 2 + __builtin_ctzll(ends) / 8 : 0] == WT_OP_I32_ADD;
}

WT_INLINE void shift(wt_compiler *c, wt_type type, wt_binary_op op)
{
    bool wide = type == WT_I64;
    wt_stack_value *operands = wt_pop_operands(c, type);
    wt_operand value = operands[0].where;
    wt_operand count = operands[1].where;
    unsigned bits = wt_immediate_value(count) & (wide ? 63 : 31);
    if (op == WT_SHL && !wide && wt_is_immediate(count) && bits <= WT_MAX_SCALE &&
        is_added_next(c)) {
        wt_push(c, type, wt_in_register(c, operands, 0));
        c->scaled = *c->in.pos == WT_OP_I32_ADD ? WT_SCALED_RIGHT : WT_SCALED_LEFT;
        c->scale = bits;
        return;
    }

    wt_reg to = wt_result_temp(c, type, wt_operand_bit(value));
    if (wt_is_immediate(count)) {
        wt_emit_shift_by(&c->code, op, wide, to, value, bits);
    } else {
        wt_vacate(c, wt_shift_clobbers(&c->code, op));
        wt_emit_shift(&c->code, op, wide, to, value, count);
    }
    wt_push_reg(c, type, to);
}

static void float_binary(wt_compiler *c, wt_type type, wt_binary_op op)
{
    const wt_stack_value *operands = wt_pop_operands(c, type);
    wt_operand left = operands[0].where;
    wt_operand right = operands[1].where;
    wt_reg to = binary_result(c, type, op, left, right);
    wt_emit_float_binary(&c->code, op, type, to, left, right);
    wt_push_reg(c, type, to);
}

WT_INLINE void is_zero(wt_compiler *c, wt_type type)
{
    wt_push_condition(c, wt_negate(wt_pop_condition(c, type)));
}

static void compare_floats(wt_compiler *c, wt_type type, wt_condition condition)
{
    wt_stack_value *operands = wt_pop_operands(c, type);
    wt_operand right = operands[1].where;
    wt_operand left = wt_is_register(right) ? operands[0].where : wt_in_register(c, operands, 0);
    wt_push_condition(c, wt_emit_float_compare(&c->code, condition, type, left, right));
}

static void compare_ints(wt_compiler *c, wt_type type, wt_condition condition)
{
    const wt_stack_value *operands = wt_pop_operands(c, type);
    wt_push_condition(c, wt_emit_compare(&c->code, condition, type == WT_I64, operands[0].where,
                                         operands[1].where));
}

WT_INLINE void compare(wt_compiler *c, wt_type type, wt_condition condition)
{
    (wt_type_is_float(type) ? compare_floats : compare_ints)(c, type, condition);
}

static void unary(wt_compiler *c, wt_type to_type, wt_type from_type, wt_unary_op op)
{
    wt_operand value = wt_in_register(c, wt_pop(c, from_type), 0);
    wt_reg to = wt_result_temp(c, to_type, wt_operand_bit(value));
    wt_emit_unary(&c->code, op, to_type, from_type, to, wt_operand_tag(value));
    wt_push_reg(c, to_type, to);
}

static void truncate_float(wt_compiler *c, wt_type to_type, wt_type from_type, wt_signedness sign)
{
    wt_operand value = wt_in_register(c, wt_pop(c, from_type), 0);
    wt_reg to = wt_result_temp(c, to_type, 0);
    wt_label is_nan = wt_trap_label(c, WT_TRAP_INVALID_CONVERSION);
    wt_label overflow = wt_trap_label(c, WT_TRAP_INTEGER_OVERFLOW);
    wt_emit_truncate(&c->code, sign, to_type, from_type, to, wt_operand_tag(value), is_nan,
                     overflow);
    wt_push_reg(c, to_type, to);
}

WT_INLINE void push_low_half(wt_compiler *c, wt_type type, wt_operand value)
{
    wt_reg to = wt_result_temp(c, type, wt_operand_bit(value));
    wt_emit_zero_extend(&c->code, to, value);
    wt_push_reg(c, type, to);
}

WT_INLINE void wrap(wt_compiler *c)
{
    wt_operand value = wt_pop(c, WT_I64)->where;
    if (wt_is_register(value))
        push_low_half(c, WT_I32, value);
    else
        wt_push(c, WT_I32, value);
}

WT_INLINE void zero_extend(wt_compiler *c)
{
    wt_operand value = wt_pop(c, WT_I32)->where;
    if (wt_is_register(value))
        wt_push(c, WT_I64, value);
    else if (wt_is_immediate(value))
        wt_push_constant(c, WT_I64, (uint32_t)wt_immediate_value(value));
    else
        push_low_half(c, WT_I64, value);
}

WT_NUMERIC_OPCODES(WT_DEFINE_HANDLER)
