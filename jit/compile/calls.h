#ifndef WT_JIT_COMPILE_CALLS_H
#define WT_JIT_COMPILE_CALLS_H

#include "jit/compile/compiler.h"

/* Pushes the instruction's immediates, in the helper's order, and calls it. The operands below
 * them must have been checked. */
void wt_call_helper(wt_compiler *c, wt_helper helper, const uint32_t *immediates, uint32_t count);

/* The deferred path of a call whose callee is another instance's. */
void wt_emit_foreign_call(wt_compiler *c);

#define WT_CALLEE_FIELD(field) wt_address(WT_CALLEE_REG, offsetof(wt_function, field))

/* Loads the registers that stand for an instance, and makes its context the thread's owner. */
void wt_emit_switch_instance(wt_asm *a, wt_operand context);

#endif
