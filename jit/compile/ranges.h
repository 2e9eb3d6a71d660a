/* The order of a module's code ranges, by which code refers to them:
 *
 *     entry | traps | probes | helpers | a slow and a fast exit for each import | functions
 *
 * Wrappers for hooks on calls may follow later. */
#ifndef WT_JIT_COMPILE_RANGES_H
#define WT_JIT_COMPILE_RANGES_H

#include "jit/module/module.h"
#include "jit/runtime/helpers.h"
#include "jit/runtime/traps.h"

enum {
    WT_ENTRY_RANGE,
    WT_FIRST_TRAP_RANGE,
    WT_FIRST_PROBE_RANGE = WT_FIRST_TRAP_RANGE + WT_TRAP_COUNT,
    WT_FIRST_HELPER_RANGE = WT_FIRST_PROBE_RANGE + WT_PROBE_COUNT,
    WT_FIRST_IMPORT_RANGE = WT_FIRST_HELPER_RANGE + WT_HELPER_COUNT,
    WT_RANGES_PER_IMPORT = 2,
};

WT_INLINE uint32_t wt_trap_range(wt_trap trap)
{
    return WT_FIRST_TRAP_RANGE + trap;
}

WT_INLINE uint32_t wt_helper_range(wt_helper helper)
{
    return WT_FIRST_HELPER_RANGE + helper;
}

WT_INLINE uint32_t wt_import_range(uint32_t function, bool is_fast)
{
    return WT_FIRST_IMPORT_RANGE + function * WT_RANGES_PER_IMPORT + is_fast;
}

WT_INLINE uint32_t wt_function_range(const wt_module *module, uint32_t function)
{
    uint32_t imports = module->imported[WT_EXTERN_FUNCTION];
    return wt_import_range(imports, false) + (function - imports);
}

/* For an import's exit, or a function. */
WT_INLINE uint32_t wt_function_of_range(const wt_module *module, uint32_t range)
{
    uint32_t imports = module->imported[WT_EXTERN_FUNCTION];
    uint32_t first = wt_function_range(module, imports);
    return range < first ? (range - WT_FIRST_IMPORT_RANGE) / WT_RANGES_PER_IMPORT
                         : imports + (range - first);
}

/* The range's first byte, which is its checked entry. */
WT_INLINE const uint8_t *wt_range_code(const wt_module *module, uint32_t range)
{
    return module->code.base + module->code.ranges.items[range].begin;
}

/* Its address marks the code segments that belong to a wt_module. */
extern const char wt_module_tag;

/* NULL for code that is not a module's. */
WT_INLINE const wt_module *wt_module_at(wt_code_location at)
{
    return at.range && at.segment->owner_tag == &wt_module_tag ? at.segment->owner : NULL;
}

#endif
