#include "jit/compile/abi.h"

static const wt_reg wasm_ints[] = {WT_INT_ARG_REGS};
static const wt_reg host_ints[] = {WT_HOST_INT_ARG_REGS};
static const wt_reg floats[] = {WT_FLOAT_ARG_REGS};

const wt_convention wt_wasm_convention = {{wasm_ints, floats},
                                          {WT_COUNT(wasm_ints), WT_COUNT(floats)}};
const wt_convention wt_host_convention = {{host_ints, floats},
                                          {WT_COUNT(host_ints), WT_COUNT(floats)}};

wt_arg_place wt_next_arg_place(const wt_convention *convention, wt_arg_cursor *cursor, wt_type type)
{
    bool bank = wt_type_is_float(type);
    if (cursor->regs_used[bank] < convention->reg_counts[bank])
        return (wt_arg_place){.reg = convention->regs[bank][cursor->regs_used[bank]++]};
    wt_arg_place place = {.on_stack = true, .offset = cursor->stack_bytes};
    cursor->stack_bytes += WT_STACK_VALUE_BYTES;
    return place;
}
