/* The operand stack: validation of types, and allocation of registers.
 *
 * A value is an immediate, a register, a local's slot, or the spill slot of its own position.
 * Several values may share a register, and a register that is a local's home may stand for the
 * local's value until that changes. No list says which registers are taken: each value carries
 * the set that it and those below it hold, so popping frees them.
 *
 * Values below `settled` are immediates or spilled, and so depend on nothing that could change.
 * A block settles all that is outside it. */
#ifndef WT_JIT_COMPILE_STACK_H
#define WT_JIT_COMPILE_STACK_H

#include "jit/compile/compiler.h"

WT_INLINE uint32_t wt_stack_height(const wt_compiler *c)
{
    return (uint32_t)(c->top - c->values.items);
}

WT_INLINE wt_control *wt_innermost(const wt_compiler *c)
{
    return &c->controls.items[c->controls.count - 1];
}

/* Empties the stack. It then always has room for one value for each byte of code that is left. */
void wt_stack_reset(wt_compiler *c);

/* An instruction that pushes more than one value calls this first. The stack may move. */
void wt_stack_reserve(wt_compiler *c, uint32_t count);

WT_INLINE void wt_push_local(wt_compiler *c, wt_type type, wt_operand where, wt_local_id local)
{
    wt_stack_value *top = c->top;
    *top = (wt_stack_value){where, top[-1].held | wt_operand_bit(where), type, local};
    c->top = top + 1;
}

WT_INLINE void wt_push(wt_compiler *c, wt_type type, wt_operand where)
{
    wt_push_local(c, type, where, 0);
}

/* For a register that has just been written. */
WT_INLINE void wt_push_reg(wt_compiler *c, wt_type type, wt_reg reg)
{
    wt_forget_heap_bases(&c->heap_bases, WT_REG_BIT(reg));
    wt_push(c, type, wt_register(reg));
}

/* Checks the types of the top `count` values, and gives the lowest. In unreachable code those
 * that are missing are made up, as WT_ANY_TYPE. Without `types`, any will do. */
wt_stack_value *wt_peek(wt_compiler *c, const wt_type *types, uint32_t count);

/* For values that have been checked. They stay readable until the next push. */
WT_INLINE wt_stack_value *wt_drop(wt_compiler *c, uint32_t count)
{
    c->top -= count;
    c->settled = WT_MIN(c->settled, c->top);
    return c->top;
}

/* Gives the lowest. */
wt_stack_value *wt_pop_checked(wt_compiler *c, const wt_type *types, uint32_t count);

WT_COLD wt_stack_value *wt_pop_slowly(wt_compiler *c, wt_type type);
WT_COLD wt_stack_value *wt_pop_two_slowly(wt_compiler *c, wt_type lower, wt_type upper);

WT_INLINE wt_stack_value *wt_pop(wt_compiler *c, wt_type type)
{
    if (wt_unlikely(c->top == c->settled || c->top[-1].type != type))
        return wt_pop_slowly(c, type);
    return --c->top;
}

/* Gives the lower one. */
WT_INLINE wt_stack_value *wt_pop_two(wt_compiler *c, wt_type lower, wt_type upper)
{
    wt_stack_value *top = c->top;
    if (wt_unlikely(top <= c->settled + 1 || top[-2].type != lower || top[-1].type != upper))
        return wt_pop_two_slowly(c, lower, upper);
    return c->top = top - 2;
}

wt_operand wt_spill_slot(wt_compiler *c, wt_type type, uint32_t position);

/* Nothing that spills changes the flags, but it may use the scratch registers. */
void wt_spill_all(wt_compiler *c);
void wt_spill_holders(wt_compiler *c, wt_regset regs);

WT_INLINE void wt_settle(wt_compiler *c)
{
    if (wt_unlikely(c->top != c->settled))
        wt_spill_all(c);
}

WT_INLINE void wt_remember_copy(wt_compiler *c, wt_local_id local, wt_operand reg)
{
    c->locals.items[local - 1].copy = reg;
    c->copy_of[wt_operand_tag(reg)] = local;
    c->copies |= wt_operand_bit(reg);
}

WT_INLINE void wt_forget_copy(wt_compiler *c, wt_reg reg)
{
    c->copy_of[reg] = 0;
    c->copies &= ~WT_REG_BIT(reg);
}

WT_INLINE void wt_forget_copies(wt_compiler *c)
{
    memset(c->copy_of, 0, sizeof c->copy_of);
    c->copies = 0;
    wt_forget_heap_bases(&c->heap_bases, WT_INT_REGS);
}

/* Clears the way for code that destroys `regs`. */
WT_INLINE void wt_vacate(wt_compiler *c, wt_regset regs)
{
    if (c->top[-1].held & regs)
        wt_spill_holders(c, regs);
    wt_forget_heap_bases(&c->heap_bases, regs);
    for (; regs; regs &= regs - 1)
        wt_forget_copy(c, wt_first_reg(regs));
}

WT_INLINE void wt_vacate_temps(wt_compiler *c)
{
    if (c->top[-1].held & c->temps)
        wt_spill_holders(c, c->temps);
    wt_forget_copies(c);
}

/* Gives values that stand for a local's home a place of their own, before the local changes. */
void wt_detach_from(wt_compiler *c, const wt_local *local, wt_regset keep);

WT_COLD wt_regset wt_free_a_temp(wt_compiler *c, wt_regset wanted);

/* Takes a register that no value on the stack holds and that is not among `keep`. It may be one
 * that a popped value is in. */
WT_INLINE wt_reg wt_take_temp(wt_compiler *c, wt_type type, wt_regset keep)
{
    wt_regset wanted = c->temps & wt_regs_for(type) & ~keep;
    wt_regset free = wanted & ~c->top[-1].held;
    if (wt_unlikely(!free))
        free = wt_free_a_temp(c, wanted);
    wt_regset empty = free & ~c->copies;
    wt_reg reg = wt_first_reg(empty ? empty : free);
    wt_forget_copy(c, reg);
    wt_forget_heap_bases(&c->heap_bases, WT_REG_BIT(reg));
    return reg;
}

/* Loads a popped value into a new register, which must then not be changed: it may be a copy. */
wt_operand wt_load_value(wt_compiler *c, wt_stack_value *value, wt_regset keep);

WT_INLINE wt_operand wt_in_register(wt_compiler *c, wt_stack_value *value, wt_regset keep)
{
    return wt_is_register(value->where) ? value->where : wt_load_value(c, value, keep);
}

WT_INLINE wt_operand wt_not_in_memory(wt_compiler *c, wt_stack_value *value, wt_regset keep)
{
    return wt_is_memory(value->where) ? wt_load_value(c, value, keep) : value->where;
}

/* Pops the operands of an instruction that could read either from its slot. Where the machine would
 * have to load it anyway, this keeps the copy. */
WT_INLINE wt_stack_value *wt_pop_operands(wt_compiler *c, wt_type type)
{
    wt_stack_value *operands = wt_pop_two(c, type, type);
    for (int i = 0; !WT_HAS_MEMORY_OPERANDS && type != WT_ANY_TYPE && i < 2; i++)
        operands[i].where = wt_not_in_memory(c, &operands[i], wt_operand_bit(operands[!i].where));
    return operands;
}

/* Chooses the register for the result of an instruction whose immediates have been read. Best is
 * the home of a local that the next instruction sets; then one of `reusable`, the tags of the
 * operands that it is cheap to overwrite. */
WT_INLINE wt_reg wt_result_temp(wt_compiler *c, wt_type type, wt_regset reusable)
{
    const uint8_t *next = c->in.pos;
    wt_regset held = c->top[-1].held;
    if ((unsigned)(next[0] - WT_OP_LOCAL_SET) < 2 && next[1] < WT_MIN(c->local_count, 0x80)) {
        const wt_local *local = &c->locals.items[next[1]];
        if (local->type == type && wt_is_register(local->home) &&
            !(held & wt_operand_bit(local->home)))
            return wt_operand_tag(local->home);
    }
    wt_regset own = reusable & c->temps & wt_regs_for(type) & ~(held | c->copies);
    return own ? wt_first_reg(own) : wt_take_temp(c, type, 0);
}

/* Whether the next instruction takes the top value only to test it, perhaps after widening it. */
WT_INLINE bool wt_next_is_test(const wt_compiler *c)
{
    static const bool tests[256] = {[WT_OP_IF] = true,
                                    [WT_OP_BR_IF] = true,
                                    [WT_OP_SELECT] = true,
                                    [WT_OP_I32_EQZ] = true,
                                    [WT_OP_I64_EQZ] = true};
    const uint8_t *next = c->in.pos;
    return tests[next[next[0] == WT_OP_I64_EXTEND_I32_U]];
}

/* Leaves the flags to such a test. The value on the stack only has the type. */
WT_INLINE void wt_push_flags(wt_compiler *c, wt_type type, wt_condition condition)
{
    c->flags = condition;
    wt_push(c, type, wt_immediate(0));
}

/* Pushes whether `condition` holds of the flags. */
WT_INLINE void wt_push_condition(wt_compiler *c, wt_condition condition)
{
    if (wt_next_is_test(c)) {
        wt_push_flags(c, WT_I32, condition);
    } else {
        wt_reg to = wt_result_temp(c, WT_I32, 0);
        wt_emit_condition_value(&c->code, condition, to);
        wt_push_reg(c, WT_I32, to);
    }
}

/* Pops an integer and gives the condition under which it is not zero. */
WT_INLINE wt_condition wt_pop_condition(wt_compiler *c, wt_type type)
{
    wt_operand value = wt_pop(c, type)->where;
    wt_condition condition = c->flags;
    c->flags = WT_NEVER;
    if (condition != WT_NEVER)
        return condition;
    return wt_emit_compare(&c->code, WT_NOT_EQUAL, wt_type_is_wide(type), value, wt_immediate(0));
}

/* `bits` is sign-extended if the type has 32. */
WT_INLINE void wt_push_constant(wt_compiler *c, wt_type type, int64_t bits)
{
    if (!wt_type_is_wide(type) || wt_fits_int32(bits)) {
        wt_push(c, type, wt_immediate((int32_t)bits));
    } else {
        wt_reg to = wt_result_temp(c, type, 0);
        wt_emit_constant(&c->code, type, to, bits);
        wt_push_reg(c, type, to);
    }
}

#endif
