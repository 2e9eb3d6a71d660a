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
    WT_MAX_FAST_PARAMS = 16
};

typedef struct wt_convention {
    const wt_reg *regs[2]; /* for integers, and for floats */
    unsigned reg_counts[2];
    unsigned stack_unit; /* the least that an argument takes there */
} wt_convention;

extern const wt_convention wt_wasm_convention, wt_host_convention;

/* Zeroed before the first argument. */
typedef struct wt_arg_cursor {
    unsigned regs_used[2];
    uint32_t stack_bytes;
} wt_arg_cursor;

wt_arg_place wt_next_arg_place(const wt_convention *convention, wt_arg_cursor *cursor,
                               wt_type type);

/* Completes a type that has its signature. `places` has room for its parameters and results. */
void wt_place_values(wt_func_type *type, wt_arg_place *places);

/* Where a callee with its frame built finds an argument, or leaves a result. */
WT_INLINE wt_operand wt_incoming_arg(wt_arg_place place)
{
    return place.on_stack ? wt_frame_slot(WT_RECORD_BYTES + place.offset) : wt_register(place.reg);
}

WT_INLINE wt_reg wt_result_reg(wt_type type)
{
    return wt_type_is_float(type) ? WT_FLOAT_RESULT_REG : WT_INT_RESULT_REG;
}

WT_INLINE wt_regset wt_regs_for(wt_type type)
{
    return wt_type_is_float(type) ? WT_FLOAT_REGS : WT_INT_REGS;
}

bool wt_has_fast_exit(const wt_func_type *type);

#endif
