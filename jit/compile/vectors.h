/* SIMD instructions. A vector operand is always brought into a register: slots are not aligned. */
#ifndef WT_JIT_COMPILE_VECTORS_H
#define WT_JIT_COMPILE_VECTORS_H

#include "jit/compile/compiler.h"
#include "jit/compile/vector_operations.h"

unsigned wt_read_lane(wt_compiler *c, wt_lanes lanes);

#endif
