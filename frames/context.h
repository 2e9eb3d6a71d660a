/* Reading and editing a thread that a signal has interrupted. Each architecture implements it, and
 * all of it is async-signal-safe. */
#ifndef WT_FRAMES_CONTEXT_H
#define WT_FRAMES_CONTEXT_H

#include "frames/arch/layout.h"
#include "frames/code_range.h"
#include "frames/operand.h"

typedef enum wt_frame_state {
    WT_FRAME_ABSENT, /* the return address is where the call left it */
    WT_FRAME_PUSHED, /* the record is at sp, but the caller's fp is in its register */
    WT_FRAME_BUILT,
} wt_frame_state;

/* The state before the instruction at `offset` of the range's segment runs. */
wt_frame_state wt_frame_state_at(const wt_code_range *range, uint32_t offset);

/* Where the frame record then is, or belongs. */
uintptr_t wt_record_address(const wt_registers *registers, const wt_code_range *range,
                            uint32_t offset);

/* The return address of a frame that is not built. `record` must be readable. */
uintptr_t wt_unrecorded_caller_pc(const wt_registers *registers, uintptr_t record);

/* Generated code does not keep a sanitizer's books on the stack. */
__attribute__((no_sanitize_address)) static inline uintptr_t wt_stack_word(uintptr_t address)
{
    return *(const volatile uintptr_t *)address;
}

/* The value of an integer register. */
uintptr_t wt_context_register(const void *ucontext, wt_reg reg);

/* Makes the interrupted instruction, in a built frame, seem to have called `target`. */
void wt_context_call(void *ucontext, uintptr_t target);

#endif
