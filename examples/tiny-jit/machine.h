/* All that differs between the architectures. Each expression leaves its value in one register,
 * and a left operand waits on the stack. */
#ifndef TINY_MACHINE_H
#define TINY_MACHINE_H

#include "frames/arch/encode.h"

/* The first is also the host's first argument, and the second its result. */
extern const wt_reg argument_reg, value_reg;

void emit_constant(wt_asm *a, uint64_t value);
void emit_load(wt_asm *a, wt_operand from);
void emit_store_argument(wt_asm *a, wt_operand to);
void emit_push(wt_asm *a);

/* Pops the left operand of '+', '-' or '/'. */
void emit_arithmetic(wt_asm *a, char operation);

void emit_jump_if_zero(wt_asm *a, wt_label target);

/* Passes the value. */
void emit_call(wt_asm *a, uint32_t range);

/* The body of the entry: calls the host's second argument with its first. */
void emit_call_from_host(wt_asm *a);

#endif
