#include "jit/runtime/boxed.h"

#include "frames/arch/layout.h"
#include "jit/compile/abi.h"
#include "jit/compile/ranges.h"
#include "jit/runtime/instance.h"
#include "jit/runtime/interrupt.h"

typedef struct call_image {
    wt_register_image *registers;
    uint8_t *stack;
} call_image;

static void *locate(call_image call, wt_arg_place place)
{
    return place.on_stack ? (void *)(call.stack + place.offset)
                          : &call.registers->values[place.reg];
}

/* Generated code relies on the zeros above an i32. */
static void unbox(void *to, wt_type type, const wt_value *value)
{
    if (wt_unlikely(type == WT_V128))
        memcpy(to, value->v128, sizeof value->v128);
    else
        wt_store64(to, (uint64_t)wt_bits_for(type, value->v128));
}

void wt_call_callback(wt_function *function, wt_register_image *registers, uint8_t *stack)
{
    const wt_func_type *type = function->type;
    const wt_signature *signature = &type->signature;
    call_image call = {registers, stack};
    wt_value args[signature->param_count + signature->result_count + 1];
    wt_value *results = args + signature->param_count;
    for (uint32_t i = 0; i < signature->param_count; i++)
        args[i] = wt_value_at(signature->params[i], locate(call, type->places[i]));
    for (uint32_t i = 0; i < signature->result_count; i++)
        results[i] = wt_value_at(signature->results[i], &(wt_bits){0});

    wt_error *error = ((wt_callback *)function->host)((wt_caller *)function, args, results);
    if (error)
        wt_raise(error);
    for (uint32_t i = 0; i < signature->result_count; i++)
        unbox(locate(call, type->result_places[i]), signature->results[i], &results[i]);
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

WT_INLINE wt_error *enter(const wt_function *function, call_image call, const wt_stack *fiber)
{
    const wt_func_type *type = function->type;
    uint8_t *results = call.stack + type->arg_bytes;
    const wt_module *module = function->context->instance->module;
    uintptr_t entry = (uintptr_t)wt_range_code(module, WT_ENTRY_RANGE) + WT_NORMAL_ENTRY_AT;
    wt_store *store = function->context->instance->store;
    wt_invocation invocation;
    invocation.error = NULL;
    invocation.store = store;
    invocation.repeater = WT_NO_TIMER;
    invocation.is_stop_target = false;
    if (!wt_activation_enter(&invocation.activation, entry, fiber, store->stack_bytes))
        return wt_error_new(WT_ERROR_ARGUMENT, "wasm must be called on its thread's own stack, or "
                                               "on the one that the call's options give");
    bool is_outermost = wt_publish_call(store);
    /* A callee that is small, or an import, makes no check of its own. */
    if ((uintptr_t)__builtin_frame_address(0) < invocation.activation.stack_limit)
        invocation.error = wt_trap_error(WT_TRAP_STACK_OVERFLOW);
    else
        ((wt_entry *)entry)(function, call.registers, call.stack, results,
                            results + type->result_bytes, type->id);
    if (is_outermost)
        wt_withdraw_call(store);
    wt_activation_leave(&invocation.activation);
    if (wt_unlikely(invocation.activation.unwinding))
        wt_settle_interrupt(&invocation);
    return invocation.error;
}

WT_INLINE wt_error *call_on(const wt_stack *fiber, const wt_function *function,
                            const wt_value *args, size_t arg_count, wt_value *results)
{
    const wt_func_type *type = function->type;
    const wt_signature *signature = &type->signature;
    wt_error *error = check_arguments(signature, args, arg_count);
    if (error)
        return error;

    wt_bits stack[(type->arg_bytes + type->result_bytes) / sizeof(wt_bits) + 1];
    wt_register_image registers;
    call_image call = {&registers, (uint8_t *)stack};
    for (uint32_t i = 0; i < arg_count; i++)
        unbox(locate(call, type->places[i]), args[i].type, &args[i]);
    error = enter(function, call, fiber);
    for (uint32_t i = 0; !error && i < signature->result_count; i++)
        results[i] = wt_value_at(signature->results[i], locate(call, type->result_places[i]));
    return error;
}

wt_error *wt_call(wt_function *function, const wt_value *args, size_t arg_count, wt_value *results)
{
    return call_on(NULL, function, args, arg_count, results);
}

wt_error *wt_call_with(wt_function *function, const wt_call_options *options, const wt_value *args,
                       size_t arg_count, wt_value *results)
{
    if (!options)
        return wt_call(function, args, arg_count, results);
    wt_label_scope scope;
    wt_error *error = wt_label_scope_enter(&scope, options->labels, options->label_count);
    if (error)
        return error;
    uintptr_t low = (uintptr_t)options->stack;
    wt_stack fiber = wt_stack_between(low, low + options->stack_size);
    error = call_on(low ? &fiber : NULL, function, args, arg_count, results);
    wt_label_scope_leave(&scope);
    return error;
}
