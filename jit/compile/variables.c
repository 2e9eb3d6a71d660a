/* Locals, globals, drop and select. */
#include "jit/compile/control.h"
#include "jit/compile/stack.h"

WT_INLINE uint32_t read_local(wt_compiler *c)
{
    return wt_read_index(&c->in, c->local_count, "local");
}

WT_INLINE bool has_copy(const wt_compiler *c, const wt_local *local, wt_local_id id)
{
    return c->copy_of[wt_operand_tag(local->copy)] == id;
}

WT_INLINE void local_get(wt_compiler *c)
{
    uint32_t index = read_local(c);
    const wt_local *local = &c->locals.items[index];
    c->read_unassigned |= local->bit & ~c->assigned;
    const wt_operand *where = has_copy(c, local, index + 1) ? &local->copy : &local->home;
    wt_push_local(c, local->type, *where, index + 1);
}

WT_INLINE void local_set(wt_compiler *c, bool is_tee)
{
    uint32_t index = read_local(c);
    const wt_local *local = &c->locals.items[index];
    wt_type type = local->type;
    wt_operand home = local->home;
    wt_stack_value *value = wt_pop(c, type);
    c->assigned |= local->bit;
    if (wt_unlikely(c->top[-1].held & wt_operand_bit(home)))
        wt_detach_from(c, local, wt_operand_bit(value->where));

    wt_operand where = home;
    if (wt_is_register(home)) {
        wt_emit_load(&c->code, type, wt_operand_tag(home), value->where);
        wt_forget_heap_bases(&c->heap_bases, wt_operand_bit(home));
    } else {
        where = wt_not_in_memory(c, value, 0);
        wt_emit_store(&c->code, type, home, where);
        if (has_copy(c, local, index + 1))
            wt_forget_copy(c, wt_operand_tag(local->copy));
        if (wt_operand_bit(where) & c->temps)
            wt_remember_copy(c, index + 1, where);
    }
    if (is_tee)
        wt_push(c, type, where);
    else if (wt_unlikely(*c->in.pos == WT_OP_BR))
        wt_note_set_before_branch(c, index + 1, value->where);
}

/* An imported global's address is left in the scratch register. */
static wt_operand global_address(wt_compiler *c, uint32_t index)
{
    wt_operand word = wt_context_field(wt_context_global_offset(c->module, index));
    if (wt_likely(index >= c->module->imported[WT_EXTERN_GLOBAL]))
        return word;
    wt_emit_load(&c->code, WT_I64, WT_SCRATCH_REG, word);
    return wt_address(WT_SCRATCH_REG, 0);
}

static void global_get(wt_compiler *c)
{
    uint32_t index = wt_read_index(&c->in, c->module->globals.count, "global");
    const wt_global_decl *global = &c->module->globals.items[index];
    if (global->is_known && global->type != WT_V128) {
        bool wide = wt_type_is_wide(global->type);
        wt_push_constant(c, global->type, wide ? (int64_t)global->value : (int32_t)global->value);
        return;
    }
    wt_reg to = wt_result_temp(c, global->type, 0);
    wt_emit_load(&c->code, global->type, to, global_address(c, index));
    wt_push_reg(c, global->type, to);
}

static void global_set(wt_compiler *c)
{
    uint32_t index = wt_read_index(&c->in, c->module->globals.count, "global");
    const wt_global_decl *global = &c->module->globals.items[index];
    if (!global->is_mutable)
        wt_reject(&c->in, "global %u is immutable", index);
    wt_operand value = wt_not_in_memory(c, wt_pop(c, global->type), 0);
    wt_emit_store(&c->code, global->type, global_address(c, index), value);
}

static void drop(wt_compiler *c)
{
    wt_peek(c, NULL, 1);
    wt_drop(c, 1);
}

static void select_between(wt_compiler *c, wt_type type, wt_condition condition)
{
    const wt_stack_value *operands = wt_pop_operands(c, type);
    wt_operand if_true = operands[0].where;
    wt_operand if_false = operands[1].where;
    if (wt_unlikely(type == WT_ANY_TYPE)) {
        wt_push(c, type, wt_immediate(0));
        return;
    }
    wt_reg to = wt_result_temp(c, type, wt_operand_bit(if_true) | wt_operand_bit(if_false));
    wt_emit_select(&c->code, type, condition, to, if_true, if_false);
    wt_push_reg(c, type, to);
}

static void select_untyped(wt_compiler *c)
{
    wt_condition condition = wt_pop_condition(c, WT_I32);
    /* A made-up value is never above a real one. */
    wt_type type = wt_peek(c, NULL, 2)[1].type;
    if (wt_type_is_ref(type))
        wt_reject(&c->in, "type mismatch: a select between references needs a type");
    select_between(c, type, condition);
}

static void select_typed(wt_compiler *c)
{
    if (wt_read_u32(&c->in) != 1)
        wt_reject(&c->in, "invalid result arity of select");
    wt_type type = wt_read_value_type(&c->in);
    select_between(c, type, wt_pop_condition(c, WT_I32));
}

WT_VARIABLE_OPCODES(WT_DEFINE_HANDLER)
