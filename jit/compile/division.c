/* Integer division. By a constant it becomes a multiplication by the reciprocal, rounded up. */
#include "jit/compile/division.h"

#include "jit/compile/stack.h"

typedef unsigned __int128 uint128;

typedef struct constant_division {
    wt_asm *a;
    bool wide;
    wt_operand dividend; /* in a register, and not one of the next two */
    wt_reg result, spare;
    uint32_t divisor; /* at least 2 */
    unsigned log;     /* of the divisor, rounded up */
} constant_division;

static void operate(const constant_division *d, wt_binary_op op, bool wide, wt_reg to,
                    wt_operand left, wt_operand right)
{
    if (op < WT_SHL)
        wt_emit_int_binary(d->a, op, wide, to, left, right);
    else
        wt_emit_shift_by(d->a, op, wide, to, left, (unsigned)wt_immediate_value(right));
}

static void apply(const constant_division *d, wt_binary_op op, wt_operand operand)
{
    operate(d, op, d->wide, d->result, wt_register(d->result), operand);
}

static void shift_result(const constant_division *d, wt_binary_op op, unsigned count)
{
    if (count)
        apply(d, op, wt_immediate((int32_t)count));
}

/* The low 64 bits of 2^power / divisor, rounded up. */
static uint64_t reciprocal(const constant_division *d, unsigned power)
{
    return (uint64_t)(((uint128)1 << power) / d->divisor + 1);
}

/* All ones if the dividend is negative. */
static wt_operand sign_mask(const constant_division *d, wt_reg to)
{
    operate(d, WT_SHR_S, d->wide, to, d->dividend, wt_immediate(d->wide ? 63 : 31));
    return wt_register(to);
}

static void unsigned_quotient(const constant_division *d)
{
    if (!d->wide) {
        /* With 32 bits to spare, the error never reaches the high half. */
        wt_emit_multiply_high(d->a, WT_UNSIGNED, d->dividend, reciprocal(d, 64));
        return;
    }
    /* The factor has 65 bits. Adding the dividend for the top one could overflow, so the sum is
     * halved as it is formed. */
    wt_operand spare = wt_register(d->spare);
    wt_emit_multiply_high(d->a, WT_UNSIGNED, d->dividend, reciprocal(d, 64 + d->log));
    operate(d, WT_SUB, true, d->spare, d->dividend, wt_register(d->result));
    operate(d, WT_SHR_U, true, d->spare, spare, wt_immediate(1));
    apply(d, WT_ADD, spare);
    shift_result(d, WT_SHR_U, d->log - 1);
}

static void signed_quotient(const constant_division *d)
{
    if (d->wide) {
        /* As a signed number the factor is 2^64 too low, which adding the dividend makes good. */
        wt_emit_multiply_high(d->a, WT_SIGNED, d->dividend, reciprocal(d, 63 + d->log));
        apply(d, WT_ADD, d->dividend);
        shift_result(d, WT_SHR_S, d->log - 1);
    } else {
        wt_operand result = wt_register(d->result);
        wt_emit_unary(d->a, WT_EXTEND32, WT_I64, WT_I32, d->result, wt_operand_tag(d->dividend));
        wt_emit_constant(d->a, WT_I64, d->spare, (int64_t)reciprocal(d, 31 + d->log));
        operate(d, WT_MUL, true, d->result, result, wt_register(d->spare));
        operate(d, WT_SHR_S, true, d->result, result, wt_immediate(31 + (int32_t)d->log));
    }
    /* That was rounded down, and wasm rounds towards zero. */
    apply(d, WT_SUB, sign_mask(d, d->spare));
}

static void signed_power_of_two_quotient(const constant_division *d)
{
    sign_mask(d, d->result);
    shift_result(d, WT_SHR_U, (d->wide ? 64 : 32) - d->log);
    apply(d, WT_ADD, d->dividend);
    shift_result(d, WT_SHR_S, d->log);
}

static void divide_by_constant(wt_compiler *c, wt_stack_value *dividend, uint32_t divisor,
                               wt_binary_op op, wt_signedness sign)
{
    wt_type type = dividend->type;
    bool is_power_of_two = (divisor & (divisor - 1)) == 0;
    constant_division d = {
        .a = &c->code,
        .wide = type == WT_I64,
        .dividend = dividend->where,
        .result = WT_HIGH_PRODUCT_REG,
        .spare = wt_first_reg(WT_DIVIDE_CLOBBERS & ~WT_REG_BIT(WT_HIGH_PRODUCT_REG)),
        .divisor = divisor,
        .log = 32 - (unsigned)__builtin_clz(divisor - 1),
    };
    if (is_power_of_two && sign == WT_UNSIGNED) {
        wt_reg to = wt_result_temp(c, type, wt_operand_bit(d.dividend));
        operate(&d, op == WT_DIV ? WT_SHR_U : WT_AND, d.wide, to, d.dividend,
                wt_immediate((int32_t)(op == WT_DIV ? d.log : divisor - 1)));
        wt_push_reg(c, type, to);
        return;
    }

    wt_vacate(c, WT_DIVIDE_CLOBBERS);
    if (!wt_is_register(d.dividend) || wt_operand_bit(d.dividend) & WT_DIVIDE_CLOBBERS)
        d.dividend = wt_load_value(c, dividend, WT_DIVIDE_CLOBBERS);
    if (is_power_of_two)
        signed_power_of_two_quotient(&d);
    else if (sign == WT_SIGNED)
        signed_quotient(&d);
    else
        unsigned_quotient(&d);
    if (op == WT_REM) {
        apply(&d, WT_MUL, wt_immediate(-(int32_t)divisor));
        apply(&d, WT_ADD, d.dividend);
    }
    wt_push_reg(c, type, d.result);
}

void wt_compile_division(wt_compiler *c, wt_type type, wt_binary_op op, wt_signedness sign)
{
    wt_stack_value *operands = wt_pop_two(c, type, type);
    wt_operand left = operands[0].where;
    wt_operand right = operands[1].where;
    if (wt_is_immediate(right) && wt_immediate_value(right) >= 2) {
        divide_by_constant(c, operands, (uint32_t)wt_immediate_value(right), op, sign);
        return;
    }

    wt_division division = {op, sign, type == WT_I64, wt_trap_label(c, WT_TRAP_DIVIDE_BY_ZERO), 0};
    if (op == WT_DIV && sign == WT_SIGNED)
        division.overflow = wt_trap_label(c, WT_TRAP_INTEGER_OVERFLOW);
    wt_vacate(c, WT_DIVIDE_CLOBBERS);
    wt_reg to = wt_result_temp(c, type, 0);
    wt_emit_divide(&c->code, &division, to, left, right);
    wt_push_reg(c, type, to);
}
