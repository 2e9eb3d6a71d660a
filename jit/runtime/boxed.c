#include "jit/runtime/boxed.h"

#include "frames/arch/layout.h"
#include "jit/compile/abi.h"
#include "jit/compile/ranges.h"
#include "jit/runtime/instance.h"
#include "jit/runtime/traps.h"

typedef struct call_words {
    const wt_func_type *type;
    wt_register_image *registers;
    uint64_t *stack;
} call_words;

static uint64_t *argument_word(call_words call, uint32_t index)
{
    wt_arg_place place = call.type->places[index];
    return place.on_stack ? &call.stack[place.offset / sizeof *call.stack]
                          : &call.registers->values[place.reg];
}

static uint64_t *result_word(call_words call, uint32_t index)
{
    const wt_signature *signature = &call.type->signature;
    if (index + 1 == signature->result_count)
        return &call.registers->values[wt_result_reg(signature->results[index])];
    return &call.stack[wt_stack_result_offset(call.type, index) / sizeof *call.stack];
}

/* Generated code relies on the zeros above an i32. */
static uint64_t unbox(wt_type type, const wt_value *value)
{
    return wt_type_is_wide(type) ? (uint64_t)value->i64 : (uint32_t)value->i32;
}

static wt_value box(wt_type type, uint64_t word)
{
    return (wt_value){.type = type,
                      .i64 = (int64_t)(wt_type_is_wide(type) ? word : (uint32_t)word)};
}

void wt_call_callback(wt_function *function, wt_register_image *registers, uint64_t *stack)
{
    const wt_signature *signature = &function->type->signature;
    call_words call = {function->type, registers, stack};
    wt_value args[signature->param_count + signature->result_count + 1];
    wt_value *results = args + signature->param_count;
    for (uint32_t i = 0; i < signature->param_count; i++)
        args[i] = box(signature->params[i], *argument_word(call, i));
    for (uint32_t i = 0; i < signature->result_count; i++)
        results[i] = box(signature->results[i], 0);

    wt_error *error = ((wt_callback *)function->host)((wt_caller *)function, args, results);
    if (error)
        wt_raise(error);
    for (uint32_t i = 0; i < signature->result_count; i++)
        *result_word(call, i) = unbox(signature->results[i], &results[i]);
}

static wt_error *check_arguments(const wt_signature *signature, const wt_value *args, size_t count)
{
    if (count != signature->param_count)
        return wt_error_new(WT_ERROR_ARGUMENT, "the function takes %u arguments, not %zu",
                            signature->param_count, count);
    for (uint32_t i = 0; i < count; i++)
        if (args[i].type != signature->params[i])
            return wt_error_new(WT_ERROR_ARGUMENT, "argument %u must be %s, not %s", i + 1,
                                wt_type_name(signature->params[i]), wt_type_name(args[i].type));
    return NULL;
}

static wt_error *enter(const wt_function *function, call_words call, size_t stack_words)
{
    const wt_module *module = function->context->instance->module;
    uintptr_t entry = (uintptr_t)wt_range_code(module, WT_ENTRY_RANGE) + WT_NORMAL_ENTRY_AT;
    wt_invocation invocation;
    invocation.error = NULL;
    if (!wt_activation_enter(&invocation.activation, entry))
        return wt_error_new(WT_ERROR_ARGUMENT, "wasm must be called on its thread's own stack");
    /* A callee that is small, or an import, makes no check of its own. */
    if ((uintptr_t)__builtin_frame_address(0) < invocation.activation.stack_limit)
        invocation.error = wt_trap_error(WT_TRAP_STACK_OVERFLOW);
    else
        ((wt_entry *)entry)(function, call.registers, call.stack, stack_words, call.type->id);
    wt_activation_leave(&invocation.activation);
    /* An interrupt that came too late for this call still stops the one around it. */
    if (wt_unlikely(invocation.activation.unwinding) && !invocation.error &&
        wt_this_thread.activation)
        wt_this_thread.activation->unwinding = true;
    return invocation.error;
}

wt_error *wt_call(wt_function *function, const wt_value *args, size_t arg_count, wt_value *results)
{
    const wt_func_type *type = function->type;
    const wt_signature *signature = &type->signature;
    wt_error *error = check_arguments(signature, args, arg_count);
    if (error)
        return error;

    size_t stack_words = (type->arg_bytes + type->result_bytes) / sizeof(uint64_t);
    uint64_t stack[stack_words + 1];
    wt_register_image registers;
    call_words call = {type, &registers, stack};
    for (uint32_t i = 0; i < arg_count; i++)
        *argument_word(call, i) = unbox(args[i].type, &args[i]);
    error = enter(function, call, stack_words);
    for (uint32_t i = 0; !error && i < signature->result_count; i++)
        results[i] = box(signature->results[i], *result_word(call, i));
    return error;
}
