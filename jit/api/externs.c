/* Tables, memories and globals as the host makes and uses them. */
#include "jit/api/externs.h"

#include <stdlib.h>

#include "jit/runtime/instance.h"

struct wt_host_extern {
    wt_host_extern *next;
    wt_table table; /* only one of these three is in use, and the others are zero */
    wt_memory memory;
    wt_global global;
    wt_bits global_value;
};

void wt_host_externs_free(wt_host_extern *list)
{
    while (list) {
        wt_host_extern *next = list->next;
        wt_table_destroy(&list->table);
        wt_memory_destroy(&list->memory);
        free(list);
        list = next;
    }
}

/* Gives a new item to the store, or frees it if making it ended in an error. */
static wt_error *adopt(wt_store *store, wt_host_extern *created, wt_error *error)
{
    if (error) {
        wt_host_externs_free(created);
        return error;
    }
    created->next = store->host_externs;
    store->host_externs = created;
    return NULL;
}

const wt_store *wt_extern_store(wt_extern item)
{
    switch (item.kind) {
    case WT_EXTERN_FUNCTION:
        return item.function ? item.function->context->instance->store : NULL;
    case WT_EXTERN_TABLE:
        return item.table ? item.table->store : NULL;
    case WT_EXTERN_MEMORY:
        return item.memory ? item.memory->store : NULL;
    case WT_EXTERN_GLOBAL:
        return item.global ? item.global->store : NULL;
    }
    return NULL;
}

static wt_error *check_value(const wt_store *store, wt_type type, wt_value value)
{
    if (value.type != type)
        return wt_error_new(WT_ERROR_ARGUMENT, "the value must be %s, not %s", wt_type_name(type),
                            wt_type_name(value.type));
    if (type == WT_FUNCREF && value.ref &&
        wt_extern_store((wt_extern){WT_EXTERN_FUNCTION, .function = value.ref}) != store)
        return wt_error_new(WT_ERROR_ARGUMENT, "the function belongs to another store");
    return NULL;
}

/* Also fills in a missing maximum, as the decoder does. */
static wt_error *check_limits(wt_limits *limits, uint32_t most)
{
    if (!limits->has_max)
        limits->max = most;
    if (limits->min > limits->max || limits->max > most)
        return wt_error_new(WT_ERROR_ARGUMENT, "limits must have min <= max <= %u", most);
    return NULL;
}

wt_error *wt_table_new(wt_store *store, wt_type type, wt_limits limits, wt_table **table)
{
    if (!wt_type_is_ref(type))
        return wt_error_new(WT_ERROR_ARGUMENT, "a table cannot hold %s", wt_type_name(type));
    wt_error *error = check_limits(&limits, UINT32_MAX);
    if (error)
        return error;
    wt_host_extern *created = calloc(1, sizeof *created);
    if (!created)
        return wt_error_no_memory();
    error = wt_table_init(&created->table, store, (wt_table_decl){type, limits});
    if (!error)
        *table = &created->table;
    return adopt(store, created, error);
}

uint32_t wt_table_size(const wt_table *table)
{
    return table->size;
}

static wt_error *no_element(const wt_table *table, uint32_t index)
{
    return wt_error_new(WT_ERROR_ARGUMENT, "a table of size %u has no element %u", table->size,
                        index);
}

wt_error *wt_table_get(const wt_table *table, uint32_t index, wt_value *value)
{
    if (index >= table->size)
        return no_element(table, index);
    *value = (wt_value){.type = table->decl.type, .ref = table->elements[index]};
    return NULL;
}

wt_error *wt_table_set(wt_table *table, uint32_t index, wt_value value)
{
    if (index >= table->size)
        return no_element(table, index);
    wt_error *error = check_value(table->store, table->decl.type, value);
    if (!error)
        table->elements[index] = value.ref;
    return error;
}

wt_error *wt_table_grow(wt_table *table, uint32_t count, wt_value value)
{
    wt_error *error = check_value(table->store, table->decl.type, value);
    if (!error && wt_table_try_grow(table, count, value.ref) < 0)
        return wt_error_new(WT_ERROR_LIMIT, "a table of size %u cannot grow by %u", table->size,
                            count);
    return error;
}

wt_error *wt_memory_new(wt_store *store, wt_limits limits, wt_memory **memory)
{
    wt_error *error = check_limits(&limits, WT_MAX_PAGES);
    if (error)
        return error;
    wt_host_extern *created = calloc(1, sizeof *created);
    if (!created)
        return wt_error_no_memory();
    error = wt_memory_init(&created->memory, store, limits);
    if (!error)
        *memory = &created->memory;
    return adopt(store, created, error);
}

uint32_t wt_memory_size(const wt_memory *memory)
{
    return (uint32_t)(memory->size / WT_PAGE_BYTES);
}

wt_bytes wt_memory_bytes(const wt_memory *memory)
{
    return (wt_bytes){memory->base, memory->size};
}

wt_error *wt_memory_grow(wt_memory *memory, uint32_t pages)
{
    if (wt_memory_try_grow(memory, pages) < 0)
        return wt_error_new(WT_ERROR_LIMIT, "a memory of %u pages cannot grow by %u",
                            wt_memory_size(memory), pages);
    return NULL;
}

wt_error *wt_global_new(wt_store *store, wt_value value, bool is_mutable, wt_global **global)
{
    if (!wt_type_is_ref(value.type) && (value.type < WT_V128 || value.type > WT_I32))
        return wt_error_new(WT_ERROR_ARGUMENT, "0x%x is not a value type", value.type);
    wt_host_extern *created = calloc(1, sizeof *created);
    if (!created)
        return wt_error_no_memory();
    created->global = (wt_global){store, &created->global_value, value.type, .is_mutable = true};
    wt_error *error = wt_global_set(&created->global, value);
    created->global.is_mutable = is_mutable;
    if (!error)
        *global = &created->global;
    return adopt(store, created, error);
}

wt_value wt_global_get(const wt_global *global)
{
    return wt_value_at(global->type, global->value);
}

wt_error *wt_global_set(wt_global *global, wt_value value)
{
    if (!global->is_mutable)
        return wt_error_new(WT_ERROR_ARGUMENT, "the global is immutable");
    wt_error *error = check_value(global->store, global->type, value);
    if (!error)
        *global->value = wt_bits_for(value.type, value.v128);
    return error;
}
