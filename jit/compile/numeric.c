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

WT_INLINE void int_binary(wt_compiler *c, wt_type type, wt_binary_op op)
{
    const wt_stack_value *operands = wt_pop_two(c, type, type);
    wt_operand left = operands[0].where;
    wt_operand right = operands[1].where;
    if (op == WT_AND && type == WT_I32 && wt_next_is_test(c)) {
        wt_push_condition(c, wt_emit_test(&c->code, false, left, right));
        return;
    }
    wt_reg to = binary_result(c, type, op, left, right);
    wt_emit_int_binary(&c->code, op, type == WT_I64, to, left, right);
    wt_push_reg(c, type, to);
}

WT_INLINE void shift(wt_compiler *c, wt_type type, wt_binary_op op)
{
    bool wide = type == WT_I64;
    const wt_stack_value *operands = wt_pop_two(c, type, type);
    wt_operand value = operands[0].where;
    wt_operand count = operands[1].where;
    wt_reg to = wt_result_temp(c, type, wt_operand_bit(value));
    if (wt_is_immediate(count)) {
        wt_emit_shift_by(&c->code, op, wide, to, value,
                         wt_immediate_value(count) & (wide ? 63 : 31));
    } else {
        wt_vacate(c, wt_shift_clobbers(&c->code, op));
        wt_emit_shift(&c->code, op, wide, to, value, count);
    }
    wt_push_reg(c, type, to);
}

static void float_binary(wt_compiler *c, wt_type type, wt_binary_op op)
{
    const wt_stack_value *operands = wt_pop_two(c, type, type);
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
    wt_stack_value *operands = wt_pop_two(c, type, type);
    wt_operand right = operands[1].where;
    wt_operand left = wt_is_register(right) ? operands[0].where : wt_in_register(c, operands, 0);
    wt_push_condition(c, wt_emit_float_compare(&c->code, condition, type, left, right));
}

static void compare_ints(wt_compiler *c, wt_type type, wt_condition condition)
{
    const wt_stack_value *operands = wt_pop_two(c, type, type);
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
