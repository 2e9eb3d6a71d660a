#include "frames/context.h"

#include <ucontext.h>

wt_frame_state wt_frame_state_at(const wt_code_range *range, uint32_t offset)
{
    uint32_t at = offset - range->begin;
    if (range->kind == WT_CODE_THUNK || offset == range->return_at)
        return WT_FRAME_ABSENT;
    if (at < WT_FP_PUSHED_AT)
        return at == A64_OVERFLOW_AT ? WT_FRAME_BUILT : WT_FRAME_ABSENT;
    bool is_popping = range->popped_bytes && offset == range->return_at - A64_INSTRUCTION_BYTES;
    return at < WT_FRAME_BUILT_AT || is_popping ? WT_FRAME_PUSHED : WT_FRAME_BUILT;
}

uintptr_t wt_record_address(const wt_registers *registers, const wt_code_range *range,
                            uint32_t offset)
{
    wt_frame_state state = wt_frame_state_at(range, offset);
    if (state != WT_FRAME_ABSENT)
        return state == WT_FRAME_BUILT ? registers->fp : registers->sp;
    return registers->sp - WT_RECORD_BYTES - (offset == range->return_at ? range->popped_bytes : 0);
}

uintptr_t wt_unrecorded_caller_pc(const wt_registers *registers, uintptr_t record)
{
    (void)record;
    return registers->lr;
}

wt_registers wt_registers_from_context(const void *ucontext)
{
    const mcontext_t *context = &((const ucontext_t *)ucontext)->uc_mcontext;
    return (wt_registers){
        .pc = context->pc, .sp = context->sp, .fp = context->regs[FP], .lr = context->regs[LR]};
}

uintptr_t wt_context_register(const void *ucontext, wt_reg reg)
{
    return ((const ucontext_t *)ucontext)->uc_mcontext.regs[reg];
}

void wt_context_call(void *ucontext, uintptr_t target)
{
    mcontext_t *context = &((ucontext_t *)ucontext)->uc_mcontext;
    context->regs[LR] = context->pc + A64_INSTRUCTION_BYTES;
    context->pc = target;
}
