/* What wasm code uses each x86-64 register for.
 *
 *     rax rcx rdx, xmm0-3          operands only; calls, division and shifts need some of them
 *     rsi rdi, xmm4-8              operands or locals; a call destroys them
 *     rbx r8-r10 r12 r13, xmm9-14  locals; the callee saves them
 *     r11, xmm15                   scratch, within one emitter
 *     r14, r15                     the instance's context, and its memory */
#ifndef WT_JIT_X64_REGISTERS_H
#define WT_JIT_X64_REGISTERS_H

#include "frames/operand.h"

#define WT_OPERAND_REGS (WT_REG_SPAN(RAX, RDX) | WT_REG_SPAN(XMM0, XMM3))
#define WT_SHARED_REGS (WT_REG_SPAN(RSI, RDI) | WT_REG_SPAN(XMM4, XMM8))
#define WT_SAVED_REGS \
    (WT_REG_BIT(RBX) | WT_REG_SPAN(R8, R10) | WT_REG_SPAN(R12, R13) | WT_REG_SPAN(XMM9, XMM14))

#define WT_SCRATCH_REG R11
#define WT_FLOAT_SCRATCH_REG XMM15
#define WT_CONTEXT_REG R14
#define WT_MEMORY_REG R15

/* The host's convention has the same two. */
#define WT_INT_RESULT_REG RAX
#define WT_FLOAT_RESULT_REG XMM0

/* sp moves by multiples of this. */
enum {
    WT_STACK_UNIT_BYTES = 8
};

/* The first arguments come in registers where a leaf function can keep them. */
#define WT_INT_ARG_REGS RSI, RDI, RDX, RCX
#define WT_HOST_INT_ARG_REGS RDI, RSI, RDX, RCX, R8, R9
#define WT_FLOAT_ARG_REGS XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7

#endif
