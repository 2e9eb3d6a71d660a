#include "jit/compile/calls.h"

#include "frames/prologue.h"
#include "jit/api/engine.h"
#include "jit/compile/control.h"
#include "jit/compile/homes.h"
#include "jit/compile/moves.h"
#include "jit/compile/stack.h"
#include "jit/compile/tables.h"

/* Pops the arguments, which have been checked, and emits `moves` along with theirs. */
WT_INLINE void pass_arguments(wt_compiler *c, const wt_func_type *type, wt_moves *moves)
{
    wt_asm *a = &c->code;
    const wt_signature *signature = &type->signature;
    const wt_stack_value *args = wt_drop(c, signature->param_count);
    wt_vacate_temps(c);
    if (wt_exposed_homes(c))
        wt_homes_save(c, wt_exposed_homes(c));
    if (wt_unlikely(type->result_bytes))
        wt_emit_grow_stack(a, type->result_bytes);
    for (uint32_t i = signature->param_count; i--;) {
        if (type->places[i].on_stack) {
            wt_asm_reserve(a);
            wt_emit_push_argument(a, signature->params[i], args[i].where);
        } else {
            wt_moves_add(moves, signature->params[i], type->places[i].reg, args[i].where);
        }
    }
    wt_moves_emit(moves, a);
    c->calls_out = true;
    c->call_bytes = WT_MAX(c->call_bytes, type->call_bytes);
}

WT_INLINE void take_results(wt_compiler *c, const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    for (uint32_t i = 1; i < signature->result_count; i++) {
        wt_type result = signature->results[i - 1];
        wt_asm_reserve(&c->code);
        wt_emit_pop_result(&c->code, result, wt_spill_slot(c, result, wt_stack_height(c) + i - 1));
    }
    if (wt_exposed_homes(c))
        wt_homes_restore(c, wt_exposed_homes(c));
    wt_push_merged(c, signature->results, signature->result_count);
}

static void call_range(wt_compiler *c, const wt_func_type *type, uint32_t range)
{
    wt_moves moves;
    moves.count = 0;
    pass_arguments(c, type, &moves);
    wt_emit_call_range(&c->code, range);
    take_results(c, type);
}

void wt_call_helper(wt_compiler *c, wt_helper helper, const uint32_t *immediates, uint32_t count)
{
    wt_stack_reserve(c, count);
    for (uint32_t i = 0; i < count; i++)
        wt_push(c, WT_I32, wt_immediate((int32_t)immediates[i]));
    call_range(c, c->module->engine->helper_types[helper], wt_helper_range(helper));
}

/* Calls the wt_function in WT_CALLEE_REG. It nearly always shares our instance, as a host function
 * that we import does too, and then no register has to change. */
static void call_function(wt_compiler *c, const wt_func_type *type)
{
    wt_asm *a = &c->code;
    if (!c->context_slot)
        c->context_slot = wt_new_slot(c, WT_I64);
    wt_label next = wt_asm_new_label(a);
    wt_label foreign = wt_defer(c, (wt_deferred){.kind = WT_DEFER_FOREIGN_CALL, .next = next});
    wt_emit_load(a, WT_I32, WT_SIGNATURE_REG, wt_immediate((int32_t)type->id));
    wt_emit_jump_if(a,
                    wt_emit_compare(a, WT_NOT_EQUAL, true, wt_register(WT_CONTEXT_REG),
                                    WT_CALLEE_FIELD(context)),
                    foreign);
    wt_emit_call_pointer(a, WT_CALLEE_FIELD(checked_entry));
    wt_asm_bind(a, next);
    take_results(c, type);
}

void wt_emit_switch_instance(wt_asm *a, wt_operand context)
{
    wt_emit_load(a, WT_I64, WT_CONTEXT_REG, context);
    wt_emit_load(a, WT_I64, WT_MEMORY_REG, wt_context_field(offsetof(wt_context, memory.base)));
    wt_emit_set_owner(a, WT_CONTEXT_REG);
}

void wt_emit_foreign_call(wt_compiler *c)
{
    wt_asm *a = &c->code;
    wt_emit_store(a, WT_I64, c->context_slot, wt_register(WT_CONTEXT_REG));
    wt_emit_switch_instance(a, WT_CALLEE_FIELD(context));
    wt_emit_call_pointer(a, WT_CALLEE_FIELD(checked_entry));
    wt_emit_switch_instance(a, c->context_slot);
}

static void call_import(wt_compiler *c, const wt_func_type *type, uint32_t index)
{
    wt_moves moves;
    moves.count = 0;
    pass_arguments(c, type, &moves);
    wt_emit_load(&c->code, WT_I64, WT_CALLEE_REG,
                 wt_context_field(wt_context_import_offset(c->module, index)));
    call_function(c, type);
}

static void call(wt_compiler *c)
{
    const wt_module *module = c->module;
    uint32_t index = (uint32_t)wt_read_leb(&c->in, 32, false);
    wt_check_index(&c->in, index, module->functions.count, "function");
    const wt_func_type *type = module->functions.items[index].type;
    wt_peek(c, type->signature.params, type->signature.param_count);
    if (wt_unlikely(index < module->imported[WT_EXTERN_FUNCTION]))
        call_import(c, type, index);
    else
        call_range(c, type, wt_function_range(module, index));
}

static void call_indirect(wt_compiler *c)
{
    const wt_module *module = c->module;
    wt_asm *a = &c->code;
    const wt_func_type *type =
        module->types.items[wt_read_index(&c->in, module->types.count, "type")];
    uint32_t table = wt_read_index(&c->in, module->tables.count, "table");
    if (module->tables.items[table].type != WT_FUNCREF)
        wt_reject(&c->in, "type mismatch: table %u does not hold functions", table);

    /* Until the signature goes there, its register is free, and no argument's. */
    const wt_reg index = WT_SIGNATURE_REG;
    wt_moves moves;
    moves.count = 0;
    wt_moves_add(&moves, WT_I32, index, wt_pop(c, WT_I32)->where);
    wt_peek(c, type->signature.params, type->signature.param_count);
    pass_arguments(c, type, &moves);

    wt_emit_load(a, WT_I64, WT_CALLEE_REG,
                 wt_table_element(c, table, index, WT_CALLEE_REG, WT_TRAP_UNDEFINED_ELEMENT));
    wt_emit_jump_if(a,
                    wt_emit_compare(a, WT_EQUAL, true, wt_register(WT_CALLEE_REG), wt_immediate(0)),
                    wt_trap_label(c, WT_TRAP_NULL_ELEMENT));
    call_function(c, type);
}

WT_CALL_OPCODES(WT_DEFINE_HANDLER)
