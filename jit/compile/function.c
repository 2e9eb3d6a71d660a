/* Compiles one function: the loop over its instructions, and what goes around them. */
#include <stdlib.h>

#include "jit/api/engine.h"
#include "jit/compile/calls.h"
#include "jit/compile/control.h"
#include "jit/compile/homes.h"
#include "jit/compile/stack.h"
#include "jit/compile/stubs.h"

void wt_compiler_init(wt_compiler *c, const wt_module *module)
{
    const wt_engine *engine = module->engine;
    *c = (wt_compiler){.module = module, .checks_bounds = engine->explicit_bounds_checks};
    c->code = c->prologue =
        (wt_asm){.cpu_features = engine->cpu_features, .bailout = &c->failure.bailout};
}

void wt_compiler_destroy(wt_compiler *c)
{
    void *const arrays[] = {
        c->values.items,        c->spill_slots[0].items, c->spill_slots[1].items,
        c->locals.items,        c->controls.items,       c->local_runs.items,
        c->used_locals.items,   c->candidates.items,     c->regions.items,
        c->deferred.items,      c->tables.items,         c->table_pads.items,
        c->table_targets.items,
    };
    for (size_t i = 0; i < WT_COUNT(arrays); i++)
        free(arrays[i]);
    wt_scan_destroy(&c->scan);
    wt_asm_destroy(&c->code);
    wt_asm_destroy(&c->prologue);
}

#define AS_HANDLER(name, code, ...) [code] = wt_compile_##name,
static void (*const handlers[WT_OPCODE_COUNT])(wt_compiler *c) = {WT_OPCODES(AS_HANDLER)};

static void compile_prefixed(wt_compiler *c)
{
    wt_begin_instruction(c, c->in.pos);
    handlers[wt_read_opcode(&c->in)](c);
}

static void compile_instructions(wt_compiler *c)
{
    for (const uint8_t *end = c->in.end; c->in.pos < end;) {
        void (*handler)(wt_compiler *) = handlers[*c->in.pos];
        if (wt_likely(handler)) {
            c->in.pos++;
            handler(c);
        } else {
            compile_prefixed(c);
        }
    }
    if (c->controls.count)
        wt_reject(&c->in, "unexpected end of the function");
}

/* The body has left its results as at any merge. */
static void return_stack_results(wt_compiler *c)
{
    const wt_signature *signature = &c->type->signature;
    for (uint32_t i = 0; c->is_reachable && i + 1 < signature->result_count; i++) {
        wt_asm_reserve(&c->code);
        wt_emit_store(&c->code, signature->results[i], wt_incoming_arg(c->type->result_places[i]),
                      c->values.items[1 + i].where);
    }
}

static void emit_deferred(wt_compiler *c, const wt_deferred *code)
{
    wt_asm *a = &c->code;
    wt_asm_reserve(a);
    wt_asm_mark_source(a, code->source);
    wt_asm_bind(a, code->label);
    switch (code->kind) {
    case WT_DEFER_TRAP:
        wt_emit_call_range(a, wt_trap_range(code->trap));
        return;
    case WT_DEFER_EDGE:
        wt_homes_emit_transfer(c, code->from_region, code->to_region);
        break;
    case WT_DEFER_FOREIGN_CALL:
        wt_emit_foreign_call(c);
        break;
    }
    wt_emit_jump(a, code->next);
}

static void emit_jump_table(wt_compiler *c, const wt_jump_table *table)
{
    wt_asm_bind(&c->code, table->label);
    for (uint32_t i = 0; i < table->count; i++) {
        wt_asm_reserve(&c->code);
        wt_asm_add_distance(&c->code, table->label, c->table_targets.items[table->first + i]);
    }
}

static wt_frame_shape frame_shape(const wt_compiler *c)
{
    return (wt_frame_shape){c->slot_bytes, c->saved, c->type->arg_bytes, c->call_bytes};
}

static void emit_prologue(wt_compiler *c, uint32_t source)
{
    wt_frame_shape shape = frame_shape(c);
    bool checks_stack = c->calls_out || shape.slot_bytes > WT_UNCHECKED_FRAME_BYTES;
    wt_asm_reset(&c->prologue);
    wt_asm_mark_source(&c->prologue, source);
    wt_emit_function_prologue(
        &c->prologue, wt_entry_check_for(c->type),
        checks_stack ? wt_trap_range(WT_TRAP_STACK_OVERFLOW) : WT_NO_STACK_CHECK, &shape);
    wt_homes_end_function(c);
}

void wt_compile_function(wt_compiler *c, uint32_t index, wt_code_batch *batch)
{
    const wt_function_decl *function = &c->module->functions.items[index];
    c->failure.function = index;
    c->in = wt_module_reader(c->module, function->body, &c->failure);
    c->in.end = c->in.file + function->end;
    c->type = function->type;
    c->calls_out = false;
    c->slot_bytes = c->call_bytes = 0;
    c->saved = 0;
    c->context_slot = 0;
    c->heap_bases = (wt_heap_bases){}; /* or the code would depend on the previous function */
    c->deferred.count = c->tables.count = c->table_targets.count = 0;
    wt_asm_reset(&c->code);
    wt_homes_begin_function(c);
    wt_stack_reset(c);
    wt_begin_body(c);

    compile_instructions(c);

    return_stack_results(c);
    wt_frame_shape shape = frame_shape(c);
    wt_asm_reserve(&c->code);
    wt_emit_function_epilogue(&c->code, &shape);
    for (uint32_t i = 0; i < c->deferred.count; i++)
        emit_deferred(c, &c->deferred.items[i]);
    wt_label data_at = wt_asm_label_here(&c->code);
    for (uint32_t i = 0; i < c->tables.count; i++)
        emit_jump_table(c, &c->tables.items[i]);
    assert(c->slot_bytes == shape.slot_bytes);

    emit_prologue(c, function->body);
    wt_code_batch_begin_range(&c->failure.bailout, batch, WT_CODE_FUNCTION, WT_EXIT_NONE);
    wt_asm_flush(&c->prologue, batch);
    wt_asm_end_range(&c->code, batch, data_at);
}
