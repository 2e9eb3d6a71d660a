/* The ranges that come before a module's functions: see ranges.h. */
#ifndef WT_JIT_COMPILE_STUBS_H
#define WT_JIT_COMPILE_STUBS_H

#include "frames/prologue.h"
#include "jit/compile/ranges.h"

void wt_compile_stubs(wt_asm *a, const wt_module *module, wt_code_batch *batch);

/* A range that only passes a direct call on to `callee`. It makes no stack check of its own. */
void wt_compile_wrapper(wt_asm *a, const wt_func_type *type, const uint8_t *callee,
                        wt_code_batch *batch);

WT_INLINE wt_entry_check wt_entry_check_for(const wt_func_type *type)
{
    return (wt_entry_check){type->id, wt_trap_range(WT_TRAP_SIGNATURE)};
}

#endif
