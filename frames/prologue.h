/* Emitters for the beginnings and ends of code ranges. Each architecture implements them, and
 * asserts the offsets of its layout.h as it goes. None emits more than WT_ASM_SLACK / 4 bytes. */
#ifndef WT_FRAMES_PROLOGUE_H
#define WT_FRAMES_PROLOGUE_H

#include "frames/arch/layout.h"
#include "frames/assembler.h"
#include "frames/operand.h"

/* Below the frame record come the slots, and then the saved registers. */
typedef struct wt_frame_shape {
    uint32_t slot_bytes;
    wt_regset saved;
    uint32_t popped_bytes; /* of stack arguments: the callee pops them */
    uint32_t call_bytes;   /* the most that its own calls put below it */
} wt_frame_shape;

/* What a checked entry does. Its caller puts the signature that it expects in WT_SIGNATURE_REG. */
typedef struct wt_entry_check {
    uint32_t signature;      /* 0 in a range that has no checked entry */
    uint32_t mismatch_range; /* runs as if the caller had called it instead */
} wt_entry_check;

enum {
    WT_NO_STACK_CHECK = 0
};

/* `overflow_range` is a trap range, or WT_NO_STACK_CHECK. It takes over the frame record, so it
 * too runs as if the caller had called it. */
void wt_emit_function_prologue(wt_asm *a, wt_entry_check check, uint32_t overflow_range,
                               const wt_frame_shape *shape);

/* Each epilogue marks its return instruction. */
void wt_emit_function_epilogue(wt_asm *a, const wt_frame_shape *shape);

/* Publishes the exit frame, and leaves the stack aligned for a call to the host. The first
 * WT_EXIT_SLOT_BYTES of the slots are its own. Arguments and WT_CALLEE_REG survive. */
void wt_emit_exit_prologue(wt_asm *a, wt_entry_check check, wt_exit_reason reason,
                           const wt_frame_shape *shape);

/* Clears the exit frame. Returns, or calls `unwind_range` if the activation is unwinding. */
void wt_emit_exit_epilogue(wt_asm *a, uint32_t unwind_range, const wt_frame_shape *shape);

/* Within an exit: calls the host with the frame pointer. */
void wt_emit_call_with_fp(wt_asm *a, void (*function)(uintptr_t fp));

/* From the frame pointer, for one of the shape's saved registers. */
int32_t wt_saved_register_offset(const wt_frame_shape *shape, wt_reg reg);

/* Stores a register in wt_this_thread.owner, and changes no other that portable code can name. The
 * wasm engine takes the owner for one of its instances, so no other JIT beside it may set one. */
void wt_emit_set_owner(wt_asm *a, wt_reg owner);

/* A trap range is an exit that keeps no register, since it never returns. */
WT_INLINE void wt_emit_trap_prologue(wt_asm *a)
{
    wt_emit_exit_prologue(a, (wt_entry_check){0}, WT_EXIT_TRAP,
                          &(wt_frame_shape){.slot_bytes = WT_EXIT_SLOT_BYTES});
}

/* Ends a trap range: clears the exit frame and drops every frame up to the entry. */
void wt_emit_unwind(wt_asm *a);

/* An entry is a host function, called at its normal entry with the activation linked. It saves
 * the host's registers, and its arguments survive. Pass the label that it gives to the epilogue,
 * which is where unwinding lands. */
wt_label wt_emit_entry_prologue(wt_asm *a);
void wt_emit_entry_epilogue(wt_asm *a, wt_label landing);

#endif
