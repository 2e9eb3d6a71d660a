/* Tables of references. */
#ifndef WT_JIT_RUNTIME_TABLE_H
#define WT_JIT_RUNTIME_TABLE_H

#include "jit/runtime/store.h"

struct wt_table {
    wt_store *store;
    void **elements;
    uint32_t size, capacity;
    wt_table_decl decl;
    wt_view *views;
};

WT_MUST_USE wt_error *wt_table_init(wt_table *table, wt_store *store, wt_table_decl decl);
void wt_table_destroy(wt_table *table);

/* Returns the old size, or -1. */
int32_t wt_table_try_grow(wt_table *table, uint32_t count, void *value);

#endif
