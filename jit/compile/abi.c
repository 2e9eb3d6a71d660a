#include "jit/compile/abi.h"

static const wt_reg wasm_ints[] = {WT_INT_ARG_REGS};
static const wt_reg host_ints[] = {WT_HOST_INT_ARG_REGS};
static const wt_reg floats[] = {WT_FLOAT_ARG_REGS};

const wt_convention wt_wasm_convention = {
    {wasm_ints, floats}, {WT_COUNT(wasm_ints), WT_COUNT(floats)}, WT_STACK_UNIT_BYTES};
const wt_convention wt_host_convention = {
    {host_ints, floats}, {WT_COUNT(host_ints), WT_COUNT(floats)}, sizeof(uint64_t)};

static wt_arg_place next_on_stack(const wt_convention *convention, wt_arg_cursor *cursor,
                                  wt_type type)
{
    wt_arg_place place = {.on_stack = true, .offset = cursor->stack_bytes};
    cursor->stack_bytes += WT_MAX(convention->stack_unit, wt_type_bytes(type));
    return place;
}

wt_arg_place wt_next_arg_place(const wt_convention *convention, wt_arg_cursor *cursor, wt_type type)
{
    bool bank = wt_type_is_float(type);
    if (cursor->regs_used[bank] < convention->reg_counts[bank])
        return (wt_arg_place){.reg = convention->regs[bank][cursor->regs_used[bank]++]};
    return next_on_stack(convention, cursor, type);
}

void wt_place_values(wt_func_type *type, wt_arg_place *places)
{
    const wt_signature *signature = &type->signature;
    wt_arg_cursor cursor = {0};
    type->places = places;
    for (uint32_t i = 0; i < signature->param_count; i++)
        *places++ = wt_next_arg_place(&wt_wasm_convention, &cursor, signature->params[i]);
    type->arg_bytes = cursor.stack_bytes;

    type->result_places = places;
    for (uint32_t i = 0; i < signature->result_count; i++)
        *places++ = i + 1 < signature->result_count
                        ? next_on_stack(&wt_wasm_convention, &cursor, signature->results[i])
                        : (wt_arg_place){.reg = wt_result_reg(signature->results[i])};
    type->result_bytes = cursor.stack_bytes - type->arg_bytes;

    /* A slow exit boxes the values without a stack check, and a hook on it does so again. */
    size_t boxed = (signature->param_count + signature->result_count) * sizeof(wt_value);
    type->call_bytes = (uint32_t)(cursor.stack_bytes + 2 * boxed);
}

static bool has_vector(const wt_type *types, uint32_t count)
{
    while (count && types[count - 1] != WT_V128)
        count--;
    return count != 0;
}

bool wt_has_fast_exit(const wt_func_type *type)
{
    const wt_signature *signature = &type->signature;
    return signature->param_count <= WT_MAX_FAST_PARAMS && signature->result_count <= 1 &&
           !has_vector(signature->params, signature->param_count) &&
           !has_vector(signature->results, signature->result_count);
}
