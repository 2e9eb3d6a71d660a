#include "jit/compile/stack.h"

#include "jit/module/limits.h"

/* Searching more unsettled values than this settles them instead, which keeps time linear. */
enum {
    MAX_SEARCHED = 16
};

static void make_room(wt_compiler *c, uint32_t height, uint32_t settled, uint32_t count)
{
    c->values.count = WT_MIN(height, c->values.capacity);
    wt_reserve_in(c, values, (size_t)1 + count + (size_t)(c->in.end - c->in.pos));
    c->top = c->values.items + height;
    c->settled = c->values.items + settled;
}

/* Even the last instruction may make up the operands of a select. */
enum {
    MADE_UP_VALUES = 4
};

void wt_stack_reset(wt_compiler *c)
{
    make_room(c, 1, 1, MADE_UP_VALUES);
    c->values.items[0] = (wt_stack_value){0};
    c->spill_slots[0].count = c->spill_slots[1].count = 0;
    c->flags = WT_NEVER;
}

/* Single values are bounded by the function's size, so only what takes more room is checked. */
static void check_height(const wt_compiler *c, uint32_t height)
{
    if (height > WT_MAX_OPERANDS)
        wt_refuse_size(&c->in, "values on the operand stack", WT_MAX_OPERANDS);
}

void wt_stack_reserve(wt_compiler *c, uint32_t count)
{
    check_height(c, wt_stack_height(c) + count);
    make_room(c, wt_stack_height(c), (uint32_t)(c->settled - c->values.items),
              count + MADE_UP_VALUES);
}

/* Such code never runs, so it does not matter that spilled values leave their positions. */
WT_COLD static void make_up_values(wt_compiler *c, uint32_t missing)
{
    const wt_control *control = wt_innermost(c);
    if (!control->is_polymorphic)
        wt_reject(&c->in, "type mismatch: too few values on the stack");
    wt_stack_reserve(c, missing);
    wt_stack_value *base = c->values.items + control->base;
    memmove(base + missing, base, (size_t)(c->top - base) * sizeof *base);
    for (uint32_t i = 0; i < missing; i++)
        base[i] = (wt_stack_value){.where = wt_immediate(0), .type = WT_ANY_TYPE};
    c->top += missing;
    c->settled += missing;
}

wt_stack_value *wt_peek(wt_compiler *c, const wt_type *types, uint32_t count)
{
    uint32_t present = wt_stack_height(c) - wt_innermost(c)->base;
    if (wt_unlikely(present < count))
        make_up_values(c, count - present);
    wt_stack_value *values = c->top - count;
    for (uint32_t i = 0; types && i < count; i++)
        if (wt_unlikely(values[i].type != types[i] && values[i].type != WT_ANY_TYPE))
            wt_reject(&c->in, "type mismatch: expected %s, found %s", wt_type_name(types[i]),
                      wt_type_name(values[i].type));
    return values;
}

wt_stack_value *wt_pop_checked(wt_compiler *c, const wt_type *types, uint32_t count)
{
    wt_stack_value *values = wt_peek(c, types, count);
    for (uint32_t i = 0; i < count; i++)
        values[i].type = types[i];
    return wt_drop(c, count);
}

wt_stack_value *wt_pop_slowly(wt_compiler *c, wt_type type)
{
    return wt_pop_checked(c, &type, 1);
}

wt_stack_value *wt_pop_two_slowly(wt_compiler *c, wt_type lower, wt_type upper)
{
    return wt_pop_checked(c, (wt_type[]){lower, upper}, 2);
}

wt_operand wt_spill_slot(wt_compiler *c, wt_type type, uint32_t position)
{
    bool is_vector = type == WT_V128;
    check_height(c, position);
    /* Position 0 is the sentinel's. */
    while (c->spill_slots[is_vector].count < position) {
        wt_operand slot = wt_new_slot(c, is_vector ? WT_V128 : WT_I64);
        *wt_add_to(c, spill_slots[is_vector]) = slot;
    }
    return c->spill_slots[is_vector].items[position - 1];
}

static void spill(wt_compiler *c, wt_stack_value *value)
{
    if (wt_is_immediate(value->where))
        return;
    wt_operand slot = wt_spill_slot(c, value->type, (uint32_t)(value - c->values.items));
    if (value->where != slot) {
        wt_asm_reserve(&c->code);
        wt_emit_store(&c->code, value->type, slot, value->where);
    }
    value->where = slot;
    value->local = 0;
}

void wt_spill_all(wt_compiler *c)
{
    for (; c->settled < c->top; c->settled++) {
        spill(c, c->settled);
        c->settled->held = 0;
    }
}

/* Gives the first value that is left to search. */
static wt_stack_value *settle_if_deep(wt_compiler *c)
{
    if (c->top - c->settled > MAX_SEARCHED)
        wt_spill_all(c);
    return c->settled;
}

static void update_held(wt_stack_value *value)
{
    value->held = value[-1].held | wt_operand_bit(value->where);
}

void wt_spill_holders(wt_compiler *c, wt_regset regs)
{
    for (wt_stack_value *value = settle_if_deep(c); value < c->top; value++) {
        if (wt_operand_bit(value->where) & regs)
            spill(c, value);
        update_held(value);
    }
}

wt_regset wt_free_a_temp(wt_compiler *c, wt_regset wanted)
{
    /* The lowest value is the one that will be needed last. */
    for (wt_stack_value *value = settle_if_deep(c); value < c->top; value++) {
        if (wt_operand_bit(value->where) & wanted) {
            wt_spill_holders(c, wt_operand_bit(value->where));
            break;
        }
    }
    return wanted & ~c->top[-1].held;
}

void wt_detach_from(wt_compiler *c, const wt_local *local, wt_regset keep)
{
    for (wt_stack_value *value = settle_if_deep(c); value < c->top; value++) {
        if (value->where != local->home)
            continue;
        wt_reg reg = wt_take_temp(c, value->type, keep);
        wt_emit_load(&c->code, value->type, reg, local->home);
        value->where = wt_register(reg);
        value->local = 0;
        for (wt_stack_value *above = value; above < c->top; above++)
            update_held(above);
    }
}

wt_operand wt_load_value(wt_compiler *c, wt_stack_value *value, wt_regset keep)
{
    wt_reg reg = wt_take_temp(c, value->type, keep);
    wt_emit_load_keeping_flags(&c->code, value->type, reg, value->where);
    if (value->local && wt_is_memory(value->where))
        wt_remember_copy(c, value->local, wt_register(reg));
    return wt_register(reg);
}
