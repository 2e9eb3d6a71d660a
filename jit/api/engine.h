#ifndef WT_JIT_API_ENGINE_H
#define WT_JIT_API_ENGINE_H

#include <stdatomic.h>

#include "jit/module/types.h"
#include "jit/runtime/helpers.h"

struct wt_engine {
    atomic_uint references;
    unsigned compile_threads;
    uint32_t cpu_features;
    int interrupt_signal;
    bool explicit_bounds_checks;
    uint32_t direct_reach; /* of its code segments; only tests set it */
    /* Guarded by wt_hooks_lock(). */
    wt_module *modules;
    struct wt_hook *hooks;
    wt_type_registry types;
    const wt_func_type *helper_types[WT_HELPER_COUNT];
};

wt_engine *wt_engine_retain(wt_engine *engine);

#endif
