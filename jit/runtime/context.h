/* What generated code knows of an instance. A register points to the running one's context. */
#ifndef WT_JIT_RUNTIME_CONTEXT_H
#define WT_JIT_RUNTIME_CONTEXT_H

#include <wasmtrail/store.h>

#include "jit/module/module.h"

/* One instance's copy of where a memory or table is, which saves its code a load. The memory or
 * table links its views and updates them when it grows. */
typedef struct wt_view {
    void *base;
    uint64_t size; /* in bytes for a memory, in elements for a table */
    struct wt_view *next;
} wt_view;

WT_INLINE void wt_views_update(wt_view *views, void *base, uint64_t size)
{
    for (wt_view *view = views; view; view = view->next) {
        view->base = base;
        view->size = size;
    }
}

/* After the tables come a wt_bits for each global, and a pointer to each imported wt_function. An
 * imported global holds the address of the exporter's. */
typedef struct wt_context {
    wt_view memory;
    wt_instance *instance;
    wt_view tables[];
} wt_context;

WT_INLINE int32_t wt_context_table_offset(uint32_t index)
{
    return (int32_t)(offsetof(wt_context, tables) + index * sizeof(wt_view));
}

WT_INLINE int32_t wt_context_global_offset(const wt_module *module, uint32_t index)
{
    return wt_context_table_offset(module->tables.count) + (int32_t)(index * sizeof(wt_bits));
}

WT_INLINE int32_t wt_context_import_offset(const wt_module *module, uint32_t index)
{
    return wt_context_global_offset(module, module->globals.count) +
           (int32_t)(index * sizeof(void *));
}

WT_INLINE void *wt_context_at(wt_context *context, int32_t offset)
{
    return (char *)context + offset;
}

/* A funcref points to one of these. A host function has one for each instance that imports it,
 * whose code is that module's exit. */
struct wt_function {
    const void *checked_entry;
    wt_context *context;
    const wt_func_type *type;
    wt_native *host; /* or a wt_callback */
    void *host_data;
};

#endif
