/* How wasm code calls and returns.
 *
 * Arguments go in registers while those last, then on the stack, and the callee pops them, as a
 * tail call needs. The last result comes back in a register. The caller leaves room for the
 * others above the stack arguments. An i32 in a register has zeros above it, so that it can
 * serve as an address; in memory, only its four bytes count. */
#ifndef WT_JIT_COMPILE_ABI_H
#define WT_JIT_COMPILE_ABI_H

#include "frames/arch/layout.h"
#include "jit/arch/registers.h"
#include "jit/module/types.h"

enum {
    WT_STACK_VALUE_BYTES = 8,
    WT_MAX_FAST_PARAMS = 16
};

typedef struct wt_convention {
    const wt_reg *regs[2]; /* for integers, and for floats */
    unsigned reg_counts[2];
} wt_convention;

extern const wt_convention wt_wasm_convention, wt_host_convention;

/* Zeroed before the first argument. */
typedef struct wt_arg_cursor {
    unsigned regs_used[2];
    uint32_t stack_bytes;
} wt_arg_cursor;

wt_arg_place wt_next_arg_place(const wt_convention *convention, wt_arg_cursor *cursor,
                               wt_type type);

/* Where a callee with its frame built finds an argument. */
WT_INLINE wt_operand wt_incoming_arg(wt_arg_place place)
{
    return place.on_stack ? wt_frame_slot(WT_RECORD_BYTES + place.offset) : wt_register(place.reg);
}

WT_INLINE wt_reg wt_result_reg(wt_type type)
{
    return wt_type_is_float(type) ? WT_FLOAT_RESULT_REG : WT_INT_RESULT_REG;
}

/* From the first stack argument, for any result but the last. */
WT_INLINE uint32_t wt_stack_result_offset(const wt_func_type *type, uint32_t index)
{
    return type->arg_bytes + index * WT_STACK_VALUE_BYTES;
}

WT_INLINE wt_regset wt_regs_for(wt_type type)
{
    return wt_type_is_float(type) ? WT_FLOAT_REGS : WT_INT_REGS;
}

WT_INLINE bool wt_has_fast_exit(const wt_func_type *type)
{
    return type->signature.param_count <= WT_MAX_FAST_PARAMS && type->signature.result_count <= 1;
}

#endif
