#include "jit/compile/stubs.h"

#include "frames/probes.h"
#include "jit/api/engine.h"
#include "jit/arch/emit.h"
#include "jit/compile/calls.h"
#include "jit/compile/moves.h"
#include "jit/runtime/boxed.h"

enum {
    HOST_STACK_ALIGNMENT = 16
};

/* No host argument goes here, and a checked entry is done with it. */
#define TARGET_REG WT_SIGNATURE_REG

static wt_reg host_arg_reg(unsigned index)
{
    return wt_host_convention.regs[0][index];
}

static void begin(wt_asm *a, wt_code_batch *batch, wt_code_kind kind, wt_exit_reason reason)
{
    wt_asm_reset(a);
    wt_code_batch_begin_range(a->bailout, batch, kind, reason);
}

static void end(wt_asm *a, wt_code_batch *batch)
{
    wt_asm_end_range(a, batch, wt_asm_label_here(a));
}

static void call_address(wt_asm *a, wt_native *function)
{
    wt_emit_constant(a, WT_I64, TARGET_REG, (intptr_t)function);
    wt_emit_call_pointer(a, wt_register(TARGET_REG));
}

static wt_frame_shape begin_exit(wt_asm *a, wt_code_batch *batch, wt_exit_reason reason,
                                 const wt_func_type *type, uint32_t slot_bytes)
{
    wt_frame_shape shape = {.slot_bytes = WT_EXIT_SLOT_BYTES + slot_bytes,
                            .saved = WT_SAVED_REGS & ~WT_HOST_SAVED_REGS,
                            .popped_bytes = type->arg_bytes};
    begin(a, batch, WT_CODE_EXIT, reason);
    wt_emit_exit_prologue(a,
                          reason == WT_EXIT_NATIVE ? (wt_entry_check){0} : wt_entry_check_for(type),
                          reason, &shape);
    return shape;
}

/* A memory without guard pages may have moved. */
static void reload_memory(wt_asm *a)
{
    wt_emit_load(a, WT_I64, WT_MEMORY_REG, wt_context_field(offsetof(wt_context, memory.base)));
}

static void end_exit(wt_asm *a, wt_code_batch *batch, const wt_frame_shape *shape)
{
    reload_memory(a);
    wt_emit_exit_epilogue(a, wt_trap_range(WT_TRAP_UNWIND), shape);
    end(a, batch);
}

/* Passes `first` and then the wasm arguments, by the host's convention. */
static void pass_to_host(wt_asm *a, const wt_func_type *type, wt_reg first)
{
    const wt_signature *signature = &type->signature;
    wt_arg_place places[WT_MAX_FAST_PARAMS];
    wt_arg_cursor cursor = {0};
    wt_moves moves = {0};
    wt_moves_add(&moves, WT_I64, wt_next_arg_place(&wt_host_convention, &cursor, WT_I64).reg,
                 wt_register(first));
    for (uint32_t i = 0; i < signature->param_count; i++)
        places[i] = wt_next_arg_place(&wt_host_convention, &cursor, signature->params[i]);

    wt_emit_grow_stack(a, (uint32_t)wt_align_up(cursor.stack_bytes, HOST_STACK_ALIGNMENT));
    for (uint32_t i = 0; i < signature->param_count; i++) {
        wt_operand from = wt_incoming_arg(type->places[i]);
        if (places[i].on_stack)
            wt_emit_store(a, signature->params[i], wt_stack_slot(places[i].offset), from);
        else
            wt_moves_add(&moves, signature->params[i], places[i].reg, from);
    }
    wt_moves_emit(&moves, a);
}

/* The host leaves anything above an i32. */
static void take_host_result(wt_asm *a, const wt_signature *signature)
{
    if (signature->result_count && signature->results[0] == WT_I32)
        wt_emit_zero_extend(a, WT_INT_RESULT_REG, wt_register(WT_INT_RESULT_REG));
}

static void compile_helper_exit(wt_asm *a, wt_code_batch *batch, const wt_func_type *type,
                                wt_native *helper)
{
    wt_frame_shape shape = begin_exit(a, batch, WT_EXIT_NATIVE, type, 0);
    pass_to_host(a, type, WT_CONTEXT_REG);
    call_address(a, helper);
    take_host_result(a, &type->signature);
    end_exit(a, batch, &shape);
}

/* A type that no native function can have still gets its range, to keep the numbering simple. */
static void compile_fast_exit(wt_asm *a, wt_code_batch *batch, const wt_func_type *type)
{
    wt_frame_shape shape = begin_exit(a, batch, WT_EXIT_IMPORT_JIT, type, 0);
    if (wt_has_fast_exit(type)) {
        wt_emit_load(a, WT_I64, TARGET_REG, wt_register(WT_CALLEE_REG));
        pass_to_host(a, type, TARGET_REG);
        wt_emit_call_pointer(a, wt_address(TARGET_REG, offsetof(wt_function, host)));
        take_host_result(a, &type->signature);
    }
    end_exit(a, batch, &shape);
}

static int32_t image_offset(wt_reg reg)
{
    return (int32_t)(reg * sizeof(wt_bits));
}

static wt_operand image_slot(wt_reg reg)
{
    return wt_frame_slot(image_offset(reg) -
                         (int32_t)(WT_EXIT_SLOT_BYTES + sizeof(wt_register_image)));
}

static void compile_slow_exit(wt_asm *a, wt_code_batch *batch, const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    wt_frame_shape shape =
        begin_exit(a, batch, WT_EXIT_IMPORT_INTERP, type, sizeof(wt_register_image));
    for (uint32_t i = 0; i < signature->param_count; i++) {
        wt_arg_place place = type->places[i];
        if (!place.on_stack)
            wt_emit_store(a, signature->params[i], image_slot(place.reg), wt_register(place.reg));
    }
    wt_emit_load(a, WT_I64, host_arg_reg(0), wt_register(WT_CALLEE_REG));
    wt_emit_address_of(a, host_arg_reg(1), image_slot(0));
    wt_emit_address_of(a, host_arg_reg(2), wt_frame_slot(WT_RECORD_BYTES));
    call_address(a, (wt_native *)wt_call_callback);
    if (signature->result_count) {
        wt_type last = signature->results[signature->result_count - 1];
        wt_emit_load(a, last, wt_result_reg(last), image_slot(wt_result_reg(last)));
    }
    end_exit(a, batch, &shape);
}

static void compile_trap(wt_asm *a, wt_code_batch *batch, wt_trap trap)
{
    begin(a, batch, WT_CODE_TRAP, WT_EXIT_TRAP);
    wt_emit_exit_prologue(a, (wt_entry_check){0}, WT_EXIT_TRAP,
                          &(wt_frame_shape){.slot_bytes = WT_EXIT_SLOT_BYTES});
    wt_emit_load(a, WT_I32, host_arg_reg(0), wt_immediate(trap));
    call_address(a, (wt_native *)wt_handle_trap);
    wt_emit_unwind(a);
    wt_asm_mark_return(a, 0);
    end(a, batch);
}

static void compile_probe(wt_asm *a, wt_code_batch *batch, wt_probe probe)
{
    begin(a, batch, WT_CODE_PROBE, WT_EXIT_NATIVE);
    wt_emit_probe_prologue(a, probe);
    reload_memory(a);
    wt_emit_probe_epilogue(a, wt_trap_range(WT_TRAP_UNWIND));
    end(a, batch);
}

void wt_compile_wrapper(wt_asm *a, const wt_func_type *type, const uint8_t *callee,
                        wt_code_batch *batch)
{
    const wt_signature *signature = &type->signature;
    wt_frame_shape shape = {.popped_bytes = type->arg_bytes};
    begin(a, batch, WT_CODE_PROBE, WT_EXIT_NONE);
    wt_emit_function_prologue(a, (wt_entry_check){0}, WT_NO_STACK_CHECK, &shape);
    wt_emit_grow_stack(a, type->result_bytes);
    for (uint32_t i = signature->param_count; i--;) {
        wt_asm_reserve(a);
        if (type->places[i].on_stack)
            wt_emit_push_argument(a, signature->params[i], wt_incoming_arg(type->places[i]));
    }
    call_address(a, (wt_native *)(uintptr_t)callee);
    for (uint32_t i = 0; i + 1 < signature->result_count; i++) {
        wt_asm_reserve(a);
        wt_emit_pop_result(a, signature->results[i], wt_incoming_arg(type->result_places[i]));
    }
    wt_emit_function_epilogue(a, &shape);
    end(a, batch);
}

/* Pushes what lies from `begin` to `end`, or pops it to there. Destroys both registers. */
static void move_stack_values(wt_asm *a, bool pushes, wt_reg begin, wt_reg end)
{
    const wt_type unit = WT_STACK_UNIT_BYTES == sizeof(uint64_t) ? WT_I64 : WT_V128;
    wt_reg at = pushes ? end : begin;
    wt_label next = wt_asm_new_label(a);
    wt_label test = wt_asm_new_label(a);
    wt_emit_jump(a, test);
    wt_asm_bind(a, next);
    if (pushes)
        wt_emit_push_argument(a, unit, wt_address(at, -WT_STACK_UNIT_BYTES));
    else
        wt_emit_pop_result(a, unit, wt_address(at, 0));
    wt_emit_int_binary(a, pushes ? WT_SUB : WT_ADD, true, at, wt_register(at),
                       wt_immediate(WT_STACK_UNIT_BYTES));
    wt_asm_bind(a, test);
    wt_emit_jump_if(a, wt_emit_compare(a, WT_NOT_EQUAL, true, wt_register(begin), wt_register(end)),
                    next);
}

static wt_reg keep_host_arg(wt_asm *a, wt_regset *free, unsigned index)
{
    wt_reg reg = wt_first_reg(*free);
    *free &= *free - 1;
    wt_emit_load(a, WT_I64, reg, wt_register(host_arg_reg(index)));
    return reg;
}

static void compile_entry(wt_asm *a, wt_code_batch *batch)
{
    enum {
        FUNCTION,
        REGISTERS,
        ARGUMENTS,
        RESULTS,
        END,
        SIGNATURE
    }; /* of a wt_entry */
    begin(a, batch, WT_CODE_ENTRY, WT_EXIT_NONE);
    wt_label landing = wt_emit_entry_prologue(a);
    wt_regset free = WT_SAVED_REGS & WT_HOST_SAVED_REGS;
    wt_reg image = keep_host_arg(a, &free, REGISTERS);
    wt_reg results = keep_host_arg(a, &free, RESULTS);
    wt_reg end_of_results = keep_host_arg(a, &free, END);
    move_stack_values(a, true, host_arg_reg(ARGUMENTS), host_arg_reg(END));
    wt_emit_load(a, WT_I64, WT_CALLEE_REG, wt_register(host_arg_reg(FUNCTION)));
    wt_emit_load(a, WT_I32, WT_SIGNATURE_REG, wt_register(host_arg_reg(SIGNATURE)));
    for (int bank = 0; bank < 2; bank++) {
        for (unsigned i = 0; i < wt_wasm_convention.reg_counts[bank]; i++) {
            wt_reg reg = wt_wasm_convention.regs[bank][i];
            wt_emit_load(a, bank ? WT_V128 : WT_I64, reg, wt_address(image, image_offset(reg)));
        }
    }
    wt_emit_switch_instance(a, WT_CALLEE_FIELD(context));
    wt_emit_call_pointer(a, WT_CALLEE_FIELD(checked_entry));

    for (int bank = 0; bank < 2; bank++) {
        wt_type type = bank ? WT_V128 : WT_I64;
        wt_reg reg = wt_result_reg(type);
        wt_emit_store(a, type, wt_address(image, image_offset(reg)), wt_register(reg));
    }
    move_stack_values(a, false, results, end_of_results);
    wt_emit_entry_epilogue(a, landing);
    end(a, batch);
}

void wt_compile_stubs(wt_asm *a, const wt_module *module, wt_code_batch *batch)
{
    compile_entry(a, batch);
    for (int trap = 0; trap < WT_TRAP_COUNT; trap++)
        compile_trap(a, batch, trap);
    for (int probe = 0; probe < WT_PROBE_COUNT; probe++)
        compile_probe(a, batch, probe);
    for (int i = 0; i < WT_HELPER_COUNT; i++)
        compile_helper_exit(a, batch, module->engine->helper_types[i], wt_helpers[i].function);
    for (uint32_t i = 0; i < module->imported[WT_EXTERN_FUNCTION]; i++) {
        compile_slow_exit(a, batch, module->functions.items[i].type);
        compile_fast_exit(a, batch, module->functions.items[i].type);
    }
}
