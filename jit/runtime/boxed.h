/* Calls into wasm with boxed values. A module's one entry only moves registers to and from an image
 * of them; C does the rest, by the function's type. */
#ifndef WT_JIT_RUNTIME_BOXED_H
#define WT_JIT_RUNTIME_BOXED_H

#include "frames/operand.h"
#include "jit/runtime/context.h"

/* Only argument and result registers matter. */
typedef struct wt_register_image {
    wt_bits values[WT_REG_COUNT];
} wt_register_image;

/* A module's entry. The stack arguments lie from `arguments` to `results`, and there is room for
 * the stack results from there to `end`. */
typedef void wt_entry(const wt_function *function, wt_register_image *registers, uint8_t *arguments,
                      uint8_t *results, uint8_t *end, uint32_t signature);

#endif
