#include "jit/runtime/table.h"

#include <stdlib.h>

#include "jit/module/limits.h"

wt_error *wt_table_init(wt_table *table, wt_store *store, wt_table_decl decl)
{
    uint32_t size = decl.limits.min;
    if (size > WT_MAX_TABLE_ELEMENTS)
        return wt_error_new(WT_ERROR_LIMIT, "a table has %u elements: the limit is %d", size,
                            WT_MAX_TABLE_ELEMENTS);
    if (size > wt_quota_left(store->table_elements))
        return wt_error_new(WT_ERROR_LIMIT,
                            "a table needs %u elements: the store's limit leaves %zu", size,
                            wt_quota_left(store->table_elements));
    store->table_elements.used += size;
    *table = (wt_table){.store = store, .size = size, .capacity = WT_MAX(size, 1), .decl = decl};
    table->elements = calloc(table->capacity, sizeof *table->elements);
    return table->elements ? NULL : wt_error_no_memory();
}

void wt_table_destroy(wt_table *table)
{
    if (table->store)
        table->store->table_elements.used -= table->size;
    free(table->elements);
}

int32_t wt_table_try_grow(wt_table *table, uint32_t count, void *value)
{
    uint32_t old_size = table->size;
    uint32_t most = WT_MIN(table->decl.limits.max, (uint32_t)WT_MAX_TABLE_ELEMENTS);
    if (count > most - old_size || count > wt_quota_left(table->store->table_elements))
        return -1;
    if (old_size + count > table->capacity) {
        uint32_t capacity = WT_MIN(WT_MAX(old_size + count, 2 * table->capacity), most);
        void **elements = realloc(table->elements, capacity * sizeof *elements);
        if (!elements)
            return -1;
        table->elements = elements;
        table->capacity = capacity;
    }
    table->store->table_elements.used += count;
    while (table->size < old_size + count)
        table->elements[table->size++] = value;
    wt_views_update(table->views, table->elements, table->size);
    return (int32_t)old_size;
}
