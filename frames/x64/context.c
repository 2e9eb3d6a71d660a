#include "frames/context.h"

#include <ucontext.h>

wt_frame_state wt_frame_state_at(const wt_code_range *range, uint32_t offset)
{
    if (offset < range->begin + WT_FP_PUSHED_AT || offset == range->return_at ||
        range->kind == WT_CODE_THUNK)
        return WT_FRAME_ABSENT;
    return offset < range->begin + WT_FRAME_BUILT_AT ? WT_FRAME_PUSHED : WT_FRAME_BUILT;
}

uintptr_t wt_record_address(const wt_registers *registers, const wt_code_range *range,
                            uint32_t offset)
{
    wt_frame_state state = wt_frame_state_at(range, offset);
    if (state == WT_FRAME_BUILT)
        return registers->fp;
    return state == WT_FRAME_PUSHED ? registers->sp : registers->sp - WT_RECORD_CALLER_PC;
}

uintptr_t wt_unrecorded_caller_pc(const wt_registers *registers, uintptr_t record)
{
    (void)registers;
    return wt_stack_word(record + WT_RECORD_CALLER_PC);
}

wt_registers wt_registers_from_context(const void *ucontext)
{
    const greg_t *registers = ((const ucontext_t *)ucontext)->uc_mcontext.gregs;
    return (wt_registers){.pc = (uintptr_t)registers[REG_RIP],
                          .sp = (uintptr_t)registers[REG_RSP],
                          .fp = (uintptr_t)registers[REG_RBP]};
}

uintptr_t wt_context_register(const void *ucontext, wt_reg reg)
{
    static const uint8_t saved_at[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                       REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                       REG_R12, REG_R13, REG_R14, REG_R15};
    return (uintptr_t)((const ucontext_t *)ucontext)->uc_mcontext.gregs[saved_at[reg]];
}

__attribute__((no_sanitize_address)) void wt_context_call(void *ucontext, uintptr_t target)
{
    greg_t *registers = ((ucontext_t *)ucontext)->uc_mcontext.gregs;
    /* This word is in the red zone, which the signal frame has spared. A return address stands
     * for the byte before it, hence the 1. */
    registers[REG_RSP] -= sizeof(greg_t);
    *(greg_t *)registers[REG_RSP] = registers[REG_RIP] + 1;
    registers[REG_RIP] = (greg_t)target;
}
