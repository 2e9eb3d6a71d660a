/* Instances, and the store that owns them. */
#ifndef WT_JIT_RUNTIME_INSTANCE_H
#define WT_JIT_RUNTIME_INSTANCE_H

#include "jit/runtime/labels.h"
#include "jit/runtime/memory.h"
#include "jit/runtime/table.h"

/* What is left of an element or data segment: nothing, once it has been dropped. */
typedef struct wt_segment {
    void *items;
    uint32_t count;
} wt_segment;

struct wt_instance {
    const wt_store *store;
    wt_module *module;
    wt_context *context;
    wt_function *functions; /* each is filled in when it is first referred to */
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

/* A host function, or an instance, that imports can name. */
typedef struct wt_definition {
    wt_name module, field;
    wt_instance *instance; /* then `field` is unused */
    const wt_func_type *type;
    wt_native *host;
    void *host_data;
    bool is_fast;
} wt_definition;

struct wt_store {
    wt_engine *engine;
    void *host_functions, *named_instances; /* trees of wt_definition */
    wt_instance *instances;
    bool stubs_missing_imports;
};

/* The host function of that name, else the instance that the import's module names, else NULL. */
const wt_definition *wt_store_find(const wt_store *store, const wt_import *import);

/* Fills in the instance's imports, and changes nothing outside it. */
WT_MUST_USE wt_error *wt_link_imports(const wt_store *store, wt_instance *instance);

void wt_instance_free(wt_instance *instance);

wt_function *wt_instance_function_at(wt_instance *instance, uint32_t index);
wt_bits *wt_instance_global_at(const wt_instance *instance, uint32_t index);

/* memory.init, table.init and elem.drop. The first two return false if out of bounds. */
bool wt_instance_copy_data(wt_instance *instance, uint32_t segment, uint32_t to, uint32_t from,
                           uint32_t count);
bool wt_instance_copy_elements(wt_instance *instance, uint32_t segment, uint32_t table, uint32_t to,
                               uint32_t from, uint32_t count);
void wt_instance_drop_elements(wt_instance *instance, uint32_t segment);

WT_INLINE bool wt_in_bounds(uint32_t start, uint32_t count, uint64_t size)
{
    return (uint64_t)start + count <= size;
}

#endif
