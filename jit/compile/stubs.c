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
    wt_asm_begin_range(a, batch, WT_CODE_EXIT, reason);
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

/* A field of one of a slow exit's wt_values: first the arguments, and then the results. */
static wt_operand box_field(const wt_frame_shape *shape, uint32_t index, size_t offset)
{
    return wt_frame_slot((int32_t)(index * sizeof(wt_value) + offset) - (int32_t)shape->slot_bytes);
}

/* Sets the box's type, and gives the place of its value. */
static wt_operand open_box(wt_asm *a, const wt_frame_shape *shape, uint32_t index, wt_type type)
{
    wt_asm_reserve(a);
    wt_emit_store(a, WT_I32, box_field(shape, index, offsetof(wt_value, type)),
                  wt_immediate((int32_t)type));
    return box_field(shape, index, offsetof(wt_value, v128));
}

static void box_arguments(wt_asm *a, const wt_frame_shape *shape, const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        wt_operand box = open_box(a, shape, i, signature->params[i]);
        wt_emit_store(a, signature->params[i], box, wt_incoming_arg(type->places[i]));
    }
    /* A result that the callback leaves unset must not show the guest the host's stack. */
    for (uint32_t i = 0; i < signature->result_count; i++) {
        uint32_t index = signature->param_count + i;
        open_box(a, shape, index, signature->results[i]);
        for (size_t at = 0; at < wt_type_bytes(signature->results[i]); at += sizeof(uint64_t))
            wt_emit_store(a, WT_I64, box_field(shape, index, offsetof(wt_value, v128) + at),
                          wt_immediate(0));
    }
}

static void unbox_results(wt_asm *a, const wt_frame_shape *shape, const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        wt_operand box = box_field(shape, signature->param_count + i, offsetof(wt_value, v128));
        wt_arg_place place = type->result_places[i];
        wt_asm_reserve(a);
        if (place.on_stack)
            wt_emit_store(a, signature->results[i], wt_incoming_arg(place), box);
        else
            wt_emit_load(a, signature->results[i], place.reg, box);
    }
}

static void raise_returned_error(wt_asm *a)
{
    wt_operand error = wt_register(WT_INT_RESULT_REG);
    wt_label done = wt_asm_new_label(a);
    wt_emit_jump_if(a, wt_emit_compare(a, WT_EQUAL, true, error, wt_immediate(0)), done);
    wt_emit_load(a, WT_I64, host_arg_reg(0), error);
    call_address(a, (wt_native *)wt_raise);
    wt_asm_bind(a, done);
}

static void compile_slow_exit(wt_asm *a, wt_code_batch *batch, const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    uint32_t box_bytes = (signature->param_count + signature->result_count) * sizeof(wt_value);
    wt_frame_shape shape = begin_exit(a, batch, WT_EXIT_IMPORT_INTERP, type, box_bytes);
    wt_emit_load(a, WT_I64, TARGET_REG, wt_register(WT_CALLEE_REG));
    box_arguments(a, &shape, type);
    wt_emit_load(a, WT_I64, host_arg_reg(0), wt_register(TARGET_REG));
    wt_emit_address_of(a, host_arg_reg(1), box_field(&shape, 0, 0));
    wt_emit_address_of(a, host_arg_reg(2), box_field(&shape, signature->param_count, 0));
    wt_emit_call_pointer(a, wt_address(TARGET_REG, offsetof(wt_function, host)));
    raise_returned_error(a);
    unbox_results(a, &shape, type);
    end_exit(a, batch, &shape);
}

static void compile_trap(wt_asm *a, wt_code_batch *batch, wt_trap trap)
{
    wt_asm_begin_range(a, batch, WT_CODE_TRAP, WT_EXIT_TRAP);
    wt_emit_trap_prologue(a);
    wt_emit_load(a, WT_I32, host_arg_reg(0), wt_immediate(trap));
    call_address(a, (wt_native *)wt_handle_trap);
    wt_emit_unwind(a);
    end(a, batch);
}

static void compile_probe(wt_asm *a, wt_code_batch *batch, wt_probe probe)
{
    wt_asm_begin_range(a, batch, WT_CODE_PROBE, WT_EXIT_NATIVE);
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
    wt_asm_begin_range(a, batch, WT_CODE_PROBE, WT_EXIT_NONE);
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

static int32_t image_offset(wt_reg reg)
{
    return (int32_t)(reg * sizeof(wt_bits));
}

/* Those that any of the module's types uses. Most use few of the float registers. */
static wt_regset argument_regs(const wt_module *module)
{
    wt_regset regs = 0;
    for (uint32_t t = 0; t < module->types.count; t++) {
        const wt_func_type *type = module->types.items[t];
        for (uint32_t i = 0; i < type->signature.param_count; i++)
            if (!type->places[i].on_stack)
                regs |= WT_REG_BIT(type->places[i].reg);
    }
    return regs;
}

static void compile_entry(wt_asm *a, const wt_module *module, wt_code_batch *batch)
{
    enum {
        FUNCTION,
        REGISTERS,
        ARGUMENTS,
        RESULTS,
        END,
        SIGNATURE
    }; /* of a wt_entry */
    wt_asm_begin_range(a, batch, WT_CODE_ENTRY, WT_EXIT_NONE);
    wt_label landing = wt_emit_entry_prologue(a);
    wt_regset free = WT_SAVED_REGS & WT_HOST_SAVED_REGS;
    wt_reg image = keep_host_arg(a, &free, REGISTERS);
    wt_reg results = keep_host_arg(a, &free, RESULTS);
    wt_reg end_of_results = keep_host_arg(a, &free, END);
    move_stack_values(a, true, host_arg_reg(ARGUMENTS), host_arg_reg(END));
    wt_emit_load(a, WT_I64, WT_CALLEE_REG, wt_register(host_arg_reg(FUNCTION)));
    wt_emit_load(a, WT_I32, WT_SIGNATURE_REG, wt_register(host_arg_reg(SIGNATURE)));
    for (wt_regset left = argument_regs(module); left; left &= left - 1) {
        wt_reg reg = wt_first_reg(left);
        wt_type type = WT_REG_BIT(reg) & WT_FLOAT_REGS ? WT_V128 : WT_I64;
        wt_emit_load(a, type, reg, wt_address(image, image_offset(reg)));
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
    compile_entry(a, module, batch);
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
