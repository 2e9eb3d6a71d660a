/* Finds the shuffles that every machine does in one instruction. */
#ifndef WT_JIT_COMPILE_SHUFFLES_H
#define WT_JIT_COMPILE_SHUFFLES_H

#include "jit/compile/vector_operations.h"

/* Byte i of the result is byte indices[i] of x and y, which are in registers. */
void wt_emit_best_shuffle(wt_asm *a, wt_reg to, wt_operand x, wt_operand y, const uint8_t *indices);

#endif
