/* Instances. */
#ifndef WT_JIT_RUNTIME_INSTANCE_H
#define WT_JIT_RUNTIME_INSTANCE_H

#include "jit/runtime/boxed.h"
#include "jit/runtime/labels.h"
#include "jit/runtime/memory.h"
#include "jit/runtime/table.h"

/* What is left of an element or data segment: nothing, once it has been dropped. */
typedef struct wt_segment {
    void *items;
    uint32_t count;
} wt_segment;

/* A handle. The value itself lies in the context of the instance that defines it, if one does. */
struct wt_global {
    const wt_store *store;
    wt_bits *value;
    wt_type type;
    bool is_mutable;
};

struct wt_instance {
    wt_store *store;
    wt_module *module;
    wt_context *context;
    wt_entry *entry;        /* the module's */
    wt_function *functions; /* each is filled in when it is first referred to */
    wt_global *globals;     /* likewise */
    wt_memory *memory;
    wt_table **tables;
    wt_segment *elements; /* these own their items */
    wt_segment *data;
    wt_memory own_memory;
    wt_table *own_tables;           /* by table index, like `tables` */
    wt_label_scope *_Atomic labels; /* or NULL */
    bool was_started;
    wt_instance *next;
};

/* Fills in the instance's imports, and changes nothing outside it. */
WT_MUST_USE wt_error *wt_link_imports(const wt_store *store, wt_instance *instance);

void wt_instance_free(wt_instance *instance);

wt_function *wt_instance_function_at(wt_instance *instance, uint32_t index);
wt_bits *wt_instance_global_at(const wt_instance *instance, uint32_t index);

void wt_instance_drop_elements(wt_instance *instance, uint32_t segment);

WT_INLINE bool wt_in_bounds(uint32_t start, uint32_t count, uint64_t size)
{
    return (uint64_t)start + count <= size;
}

#endif
