/* Constant expressions. One evaluator validates them while decoding and runs them for an
 * instance. */
#ifndef WT_JIT_MODULE_CONSTANT_H
#define WT_JIT_MODULE_CONSTANT_H

#include "jit/module/module.h"

/* Supplies what only an instance knows. */
typedef struct wt_constant_scope {
    wt_bits (*global)(void *self, uint32_t index);
    uint64_t (*function)(void *self, uint32_t index);
    void *self;
} wt_constant_scope;

wt_bits wt_read_constant(wt_reader *in, const wt_module *module, wt_type type,
                         const wt_constant_scope *scope);

/* One item of an element segment. */
uint64_t wt_read_element(wt_reader *in, const wt_module *module, const wt_segment_decl *segment,
                         const wt_constant_scope *scope);

#endif
