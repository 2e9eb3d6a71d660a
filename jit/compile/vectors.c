#include "jit/compile/vectors.h"

#include "jit/compile/shuffles.h"
#include "jit/compile/stack.h"

unsigned wt_read_lane(wt_compiler *c, wt_lanes lanes)
{
    unsigned lane = wt_read_byte(&c->in);
    if (lane >= WT_V128_BYTES / wt_lane_bytes(lanes))
        wt_reject(&c->in, "invalid lane index %u", lane);
    return lane;
}

/* Chooses the instruction's other registers, emits it, and pushes its result. */
static void push_result_of(wt_compiler *c, wt_vector_instruction v)
{
    /* One that adds to z, or selects by it, does so in place. */
    v.to = wt_result_temp(c, WT_V128, wt_operand_bit(v.z ? v.z : v.x));
    if (wt_vector_needs_spare(v.op, v.lanes))
        v.spare =
            wt_take_temp(c, WT_V128, WT_REG_BIT(v.to) | wt_operand_bit(v.x) | wt_operand_bit(v.y));
    wt_emit_vector(&c->code, &v);
    wt_push_reg(c, WT_V128, v.to);
}

static wt_operand pop_vector(wt_compiler *c)
{
    return wt_in_register(c, wt_pop(c, WT_V128), 0);
}

static wt_vector_instruction pop_vectors(wt_compiler *c, unsigned count)
{
    static const wt_type types[] = {WT_V128, WT_V128, WT_V128};
    wt_stack_value *values = wt_pop_checked(c, types, count);
    wt_operand operands[WT_COUNT(types)] = {0};
    wt_regset keep = 0;
    for (unsigned i = 0; i < count; i++)
        keep |= wt_operand_bit(values[i].where);
    for (unsigned i = 0; i < count; i++)
        keep |= wt_operand_bit(operands[i] = wt_in_register(c, &values[i], keep));
    return (wt_vector_instruction){.x = operands[0], .y = operands[1], .z = operands[2]};
}

static void push_constant(wt_compiler *c, uint64_t low, uint64_t high)
{
    wt_reg to = wt_result_temp(c, WT_V128, 0);
    wt_emit_vector_constant(&c->code, to, low, high);
    wt_push_reg(c, WT_V128, to);
}

static void constant(wt_compiler *c)
{
    const uint8_t *bytes = wt_read_bytes(&c->in, WT_V128_BYTES);
    push_constant(c, wt_load64(bytes), wt_load64(bytes + sizeof(uint64_t)));
}

static void unary(wt_compiler *c, wt_lanes lanes, wt_vector_op op)
{
    push_result_of(c, (wt_vector_instruction){op, lanes, .x = pop_vector(c)});
}

static void binary(wt_compiler *c, wt_lanes lanes, wt_vector_op op)
{
    wt_vector_instruction v = pop_vectors(c, 2);
    push_result_of(c, (wt_vector_instruction){op, lanes, .x = v.x, .y = v.y});
}

static void reversed(wt_compiler *c, wt_lanes lanes, wt_vector_op op)
{
    wt_vector_instruction v = pop_vectors(c, 2);
    push_result_of(c, (wt_vector_instruction){op, lanes, .x = v.y, .y = v.x});
}

static void ternary(wt_compiler *c, wt_lanes lanes, wt_vector_op op)
{
    wt_vector_instruction v = pop_vectors(c, 3);
    push_result_of(c, (wt_vector_instruction){op, lanes, .x = v.x, .y = v.y, .z = v.z});
}

static void shift(wt_compiler *c, wt_lanes lanes, wt_vector_op op)
{
    wt_stack_value *operands = wt_pop_two(c, WT_V128, WT_I32);
    wt_operand vector = wt_in_register(c, &operands[0], 0);
    wt_operand count = wt_not_in_memory(c, &operands[1], 0);
    if (wt_is_immediate(count))
        count = wt_immediate(wt_immediate_value(count) & (int32_t)(8 * wt_lane_bytes(lanes) - 1));
    if (count == wt_immediate(0))
        wt_push(c, WT_V128, vector);
    else
        push_result_of(c, (wt_vector_instruction){op, lanes, .x = vector, .y = count});
}

static void splat(wt_compiler *c, wt_lanes lanes)
{
    wt_operand value = wt_pop(c, wt_lane_type(lanes))->where;
    uint64_t half = wt_repeat_lane(lanes, (uint64_t)(int64_t)wt_immediate_value(value));
    if (wt_is_immediate(value))
        push_constant(c, half, half);
    else
        push_result_of(c, (wt_vector_instruction){WT_V_SPLAT, lanes, .x = value});
}

static void extract_lane(wt_compiler *c, wt_lanes lanes, wt_signedness sign)
{
    unsigned lane = wt_read_lane(c, lanes);
    wt_operand vector = pop_vector(c);
    wt_reg to = wt_result_temp(c, wt_lane_type(lanes), wt_operand_bit(vector));
    wt_emit_extract_lane(&c->code, lanes, sign, wt_register(to), wt_operand_tag(vector), lane);
    wt_push_reg(c, wt_lane_type(lanes), to);
}

static void replace_lane(wt_compiler *c, wt_lanes lanes)
{
    wt_vector_instruction v = {WT_V_REPLACE_LANE, lanes, .lane = wt_read_lane(c, lanes)};
    wt_stack_value *operands = wt_pop_two(c, WT_V128, wt_lane_type(lanes));
    v.x = wt_in_register(c, &operands[0], wt_operand_bit(operands[1].where));
    v.y = wt_in_register(c, &operands[1], wt_operand_bit(v.x));
    push_result_of(c, v);
}

static void shuffle(wt_compiler *c)
{
    const uint8_t *pattern = wt_read_bytes(&c->in, WT_V128_BYTES);
    for (unsigned i = 0; i < WT_V128_BYTES; i++)
        if (pattern[i] >= 2 * WT_V128_BYTES)
            wt_reject(&c->in, "invalid lane index %u", pattern[i]);
    wt_vector_instruction v = pop_vectors(c, 2);
    wt_reg to = wt_result_temp(c, WT_V128, wt_operand_bit(v.x) | wt_operand_bit(v.y));
    wt_emit_best_shuffle(&c->code, to, v.x, v.y, pattern);
    wt_push_reg(c, WT_V128, to);
}

static void any_true(wt_compiler *c)
{
    wt_push_condition(c, wt_emit_any_true(&c->code, wt_operand_tag(pop_vector(c))));
}

static void all_true(wt_compiler *c, wt_lanes lanes)
{
    wt_push_condition(c, wt_emit_all_true(&c->code, lanes, wt_operand_tag(pop_vector(c))));
}

static void bitmask(wt_compiler *c, wt_lanes lanes)
{
    wt_operand vector = pop_vector(c);
    wt_reg to = wt_result_temp(c, WT_I32, 0);
    wt_emit_bitmask(&c->code, lanes, to, wt_operand_tag(vector));
    wt_push_reg(c, WT_I32, to);
}

WT_VECTOR_OPCODES(WT_DEFINE_HANDLER)
