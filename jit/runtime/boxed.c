#include "jit/runtime/boxed.h"

#include "jit/runtime/instance.h"
#include "jit/runtime/interrupt.h"

typedef struct call_image {
    wt_register_image *registers;
    uint8_t *stack; /* NULL if every value goes in a register */
} call_image;

WT_INLINE void *locate(call_image call, const wt_arg_place *place)
{
    if (call.stack && place->on_stack)
        return call.stack + place->offset;
    return &call.registers->values[place->reg];
}

/* Generated code relies on the zeros above an i32. Each load is as wide as the store that made the
 * value, since a wider one would wait for that to reach the cache. */
WT_INLINE void copy_value(void *to, wt_type type, const void *from)
{
    if (wt_likely(type == WT_I32))
        wt_store64(to, wt_load32(from));
    else if (wt_unlikely(type == WT_V128))
        memcpy(to, from, sizeof(wt_bits));
    else
        wt_store64(to, (uint64_t)wt_bits_for(type, from));
}

WT_INLINE wt_error *enter(const wt_function *function, call_image call, const wt_stack *fiber)
{
    const wt_func_type *type = function->type;
    wt_store *store = function->context->instance->store;
    wt_entry *entry = function->context->instance->entry;
    uint8_t *results = call.stack ? call.stack + type->arg_bytes : NULL;
    uint8_t *end = call.stack ? results + type->result_bytes : NULL;
    wt_invocation invocation;
    invocation.error = NULL;
    invocation.store = store;
    invocation.repeater = WT_NO_TIMER;
    invocation.is_stop_target = false;
    if (!wt_activation_enter(&invocation.activation, (uintptr_t)entry, fiber, store->stack_bytes))
        return wt_error_new(WT_ERROR_ARGUMENT, "wasm must be called on its thread's own stack, or "
                                               "on the one that the call's options give");
    bool is_outermost = wt_publish_call(store);
    /* A callee that is small, or an import, makes no check of its own. */
    if ((uintptr_t)__builtin_frame_address(0) <
        invocation.activation.stack_limit + type->call_bytes)
        invocation.error = wt_trap_error(WT_TRAP_STACK_OVERFLOW);
    else
        entry(function, call.registers, call.stack, results, end, type->id);
    if (is_outermost)
        wt_withdraw_call(store);
    wt_activation_leave(&invocation.activation);
    if (wt_unlikely(invocation.activation.unwinding))
        wt_settle_interrupt(&invocation);
    return invocation.error;
}

WT_INLINE wt_error *call_using(uint8_t *stack_values, const wt_stack *fiber,
                               const wt_function *function, const wt_value *args, size_t arg_count,
                               wt_value *results)
{
    const wt_func_type *type = function->type;
    const wt_signature *signature = &type->signature;
    if (wt_unlikely(arg_count != signature->param_count))
        return wt_error_new(WT_ERROR_ARGUMENT, "the function takes %u arguments, not %zu",
                            signature->param_count, arg_count);

    wt_register_image registers;
    call_image call = {&registers, stack_values};
    const wt_type *params = signature->params;
    const wt_arg_place *places = type->places;
    for (size_t i = 0; i < arg_count; i++) {
        if (wt_unlikely(args[i].type != params[i]))
            return wt_error_new(WT_ERROR_ARGUMENT, "argument %zu must be %s, not %s", i + 1,
                                wt_type_name(params[i]), wt_type_name(args[i].type));
        copy_value(locate(call, &places[i]), params[i], args[i].v128);
    }
    wt_error *error = enter(function, call, fiber);
    if (wt_unlikely(error))
        return error;
    size_t result_count = stack_values ? signature->result_count : signature->result_count != 0;
    for (size_t i = 0; i < result_count; i++) {
        results[i].type = signature->results[i];
        copy_value(results[i].v128, results[i].type, locate(call, &type->result_places[i]));
    }
    return NULL;
}

static wt_error *call_on(const wt_stack *fiber, const wt_function *function, const wt_value *args,
                         size_t arg_count, wt_value *results)
{
    const wt_func_type *type = function->type;
    wt_bits stack_values[(type->arg_bytes + type->result_bytes) / sizeof(wt_bits) + 1];
    return call_using((uint8_t *)stack_values, fiber, function, args, arg_count, results);
}

/* Most functions pass nothing on the stack, so they get a copy of the code that knows that. */
wt_error *wt_call(wt_function *function, const wt_value *args, size_t arg_count, wt_value *results)
{
    if (wt_unlikely(function->type->arg_bytes | function->type->result_bytes))
        return call_on(NULL, function, args, arg_count, results);
    return call_using(NULL, NULL, function, args, arg_count, results);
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
