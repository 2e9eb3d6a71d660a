/* Reading and editing a thread that a signal has interrupted. All of it is async-signal-safe. */
#ifndef WT_FRAMES_X64_CONTEXT_H
#define WT_FRAMES_X64_CONTEXT_H

#include "frames/code_range.h"
#include "frames/x64/layout.h"
#include "frames/x64/operand.h"

typedef enum wt_frame_state {
    WT_FRAME_ABSENT, /* only the return address is on the stack */
    WT_FRAME_PUSHED, /* so is the caller's fp, which is still in its register */
    WT_FRAME_BUILT,
} wt_frame_state;

/* The state before the instruction at `offset` of the range's segment runs. */
WT_INLINE wt_frame_state wt_frame_state_at(const wt_code_range *range, uint32_t offset)
{
    if (offset < range->begin + WT_FP_PUSHED_AT || offset == range->return_at)
        return WT_FRAME_ABSENT;
    return offset < range->begin + WT_FRAME_BUILT_AT ? WT_FRAME_PUSHED : WT_FRAME_BUILT;
}

WT_INLINE uintptr_t wt_record_address(const wt_registers *registers, wt_frame_state state)
{
    if (state == WT_FRAME_BUILT)
        return registers->fp;
    return state == WT_FRAME_PUSHED ? registers->sp : registers->sp - WT_RECORD_CALLER_PC;
}

/* Generated code does not keep a sanitizer's books on the stack. */
__attribute__((no_sanitize_address)) static inline uintptr_t wt_stack_word(uintptr_t address)
{
    return *(const volatile uintptr_t *)address;
}

/* The return address of a frame that is not built. The record's address must be readable. */
WT_INLINE uintptr_t wt_unrecorded_caller_pc(const wt_registers *registers, wt_frame_state state)
{
    return wt_stack_word(wt_record_address(registers, state) + WT_RECORD_CALLER_PC);
}

/* The value of an integer register. */
uintptr_t wt_context_register(const void *ucontext, wt_reg reg);

/* Makes the interrupted instruction, in a built frame, seem to have called `target`. */
void wt_context_call(void *ucontext, uintptr_t target);

#endif
