/* Calls with boxed values, in both directions. Generated code only moves registers to and from an
 * image of them; C does the rest, by the function's type. */
#ifndef WT_JIT_RUNTIME_BOXED_H
#define WT_JIT_RUNTIME_BOXED_H

#include "frames/arch/operand.h"
#include "jit/runtime/context.h"

/* Only argument and result registers matter. */
typedef struct wt_register_image {
    uint64_t values[WT_REG_COUNT];
} wt_register_image;

/* A module's entry. `stack` holds the stack arguments and then room for the stack results. */
typedef void wt_entry(const wt_function *function, wt_register_image *registers, uint64_t *stack,
                      size_t stack_words, uint32_t signature);

/* What the slow exit of an import calls. */
void wt_call_callback(wt_function *function, wt_register_image *registers, uint64_t *stack);

#endif
