/* What wasm code uses each ARM64 register for.
 *
 *     x0 x1 x8 x9, v0-3            operands only; calls and division need some of them
 *     x2-7, v4-17                  operands or locals; a call destroys them
 *     x10-12 x19-25, v18-29        locals; the callee saves them
 *     x13 x14                      recent addresses in the memory
 *     x15, v31                     scratch
 *     x16 x17, v30                 scratch, within one emitter
 *     x18                          left to the platform
 *     x26, x27, x28                the stack's limit, the instance's context, and its memory */
#ifndef WT_JIT_ARM64_REGISTERS_H
#define WT_JIT_ARM64_REGISTERS_H

#include "frames/operand.h"

#define WT_OPERAND_REGS (WT_REG_SPAN(X0, X1) | WT_REG_SPAN(X8, X9) | WT_REG_SPAN(V0, V3))
#define WT_SHARED_REGS (WT_REG_SPAN(X2, X7) | WT_REG_SPAN(V4, V17))
#define WT_SAVED_REGS (WT_REG_SPAN(X10, X12) | WT_REG_SPAN(X19, X25) | WT_REG_SPAN(V18, V29))

#define WT_SCRATCH_REG X15
#define WT_FLOAT_SCRATCH_REG V31
#define A64_FIRST_HEAP_BASE_REG X13
#define WT_CONTEXT_REG X27
#define WT_MEMORY_REG X28

/* The host's convention has the same two. */
#define WT_INT_RESULT_REG X0
#define WT_FLOAT_RESULT_REG V0

/* sp moves by multiples of this. */
enum {
    WT_STACK_UNIT_BYTES = 16
};

/* The first arguments come in registers where a leaf function can keep them. */
#define WT_INT_ARG_REGS X2, X3, X4, X5, X6, X7, X1, X0
#define WT_HOST_INT_ARG_REGS X0, X1, X2, X3, X4, X5, X6, X7
#define WT_FLOAT_ARG_REGS V0, V1, V2, V3, V4, V5, V6, V7

#endif
