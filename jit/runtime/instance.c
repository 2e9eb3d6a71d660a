#include "jit/runtime/instance.h"

#include <stdlib.h>
#include <wasmtrail/module.h>

#include "frames/arch/layout.h"
#include "jit/compile/ranges.h"
#include "jit/module/constant.h"
#include "jit/runtime/traps.h"

wt_function *wt_instance_function_at(wt_instance *instance, uint32_t index)
{
    const wt_module *module = instance->module;
    if (index < module->imported[WT_EXTERN_FUNCTION])
        return *(wt_function **)wt_context_at(instance->context,
                                              wt_context_import_offset(module, index));
    wt_function *function = &instance->functions[index];
    if (!function->context)
        *function = (wt_function){
            .checked_entry = wt_range_code(module, wt_function_range(module, index)),
            .context = instance->context,
            .type = module->functions.items[index].type,
        };
    return function;
}

wt_bits *wt_instance_global_at(const wt_instance *instance, uint32_t index)
{
    const wt_module *module = instance->module;
    void *word = wt_context_at(instance->context, wt_context_global_offset(module, index));
    return index < module->imported[WT_EXTERN_GLOBAL] ? *(wt_bits **)word : word;
}

static wt_global *global_handle(wt_instance *instance, uint32_t index)
{
    const wt_global_decl *decl = &instance->module->globals.items[index];
    instance->globals[index] = (wt_global){instance->store, wt_instance_global_at(instance, index),
                                           decl->type, decl->is_mutable};
    return &instance->globals[index];
}

bool wt_instance_export(wt_instance *instance, wt_name name, wt_extern *item)
{
    const wt_export *export = wt_module_find_export(instance->module, name);
    if (!export)
        return false;
    item->kind = export->kind;
    if (export->kind == WT_EXTERN_FUNCTION)
        item->function = wt_instance_function_at(instance, export->index);
    else if (export->kind == WT_EXTERN_TABLE)
        item->table = instance->tables[export->index];
    else if (export->kind == WT_EXTERN_MEMORY)
        item->memory = instance->memory;
    else
        item->global = global_handle(instance, export->index);
    return true;
}

void wt_instance_drop_elements(wt_instance *instance, uint32_t segment)
{
    free(instance->elements[segment].items);
    instance->elements[segment] = (wt_segment){0};
}

void wt_instance_free(wt_instance *instance)
{
    const wt_module *module = instance->module;
    for (uint32_t i = 0; instance->own_tables && i < module->tables.count; i++)
        wt_table_destroy(&instance->own_tables[i]);
    for (uint32_t i = 0; instance->elements && i < module->elements.count; i++)
        wt_instance_drop_elements(instance, i);
    wt_memory_destroy(&instance->own_memory);
    free(instance->context);
    free(instance->functions);
    free(instance->globals);
    free(instance->tables);
    free(instance->own_tables);
    free(instance->elements);
    free(instance->data);
    free(instance->labels);
    wt_module_release(instance->module);
    free(instance);
}

/* Never empty, so that NULL means failure. */
static void *new_array(size_t count, size_t item_size)
{
    return calloc(count + 1, item_size);
}

static wt_error *allocate(wt_instance *instance)
{
    const wt_module *module = instance->module;
    int32_t context_bytes = wt_context_import_offset(module, module->imported[WT_EXTERN_FUNCTION]);
    instance->context = calloc(1, (size_t)context_bytes);
    instance->functions = new_array(module->functions.count, sizeof(wt_function));
    instance->globals = new_array(module->globals.count, sizeof(wt_global));
    instance->tables = new_array(module->tables.count, sizeof(wt_table *));
    instance->own_tables = new_array(module->tables.count, sizeof(wt_table));
    instance->elements = new_array(module->elements.count, sizeof(wt_segment));
    instance->data = new_array(module->data.count, sizeof(wt_segment));
    if (!instance->context || !instance->functions || !instance->globals || !instance->tables ||
        !instance->own_tables || !instance->elements || !instance->data)
        return wt_error_no_memory();
    instance->context->instance = instance;
    return NULL;
}

static wt_error *create_storage(wt_instance *instance)
{
    const wt_module *module = instance->module;
    wt_error *error = NULL;
    for (uint32_t i = module->imported[WT_EXTERN_TABLE]; !error && i < module->tables.count; i++) {
        instance->tables[i] = &instance->own_tables[i];
        error = wt_table_init(instance->tables[i], instance->store, module->tables.items[i]);
    }
    if (error || module->memories.count == module->imported[WT_EXTERN_MEMORY])
        return error;
    instance->memory = &instance->own_memory;
    return wt_memory_init(instance->memory, instance->store, module->memories.items[0]);
}

static wt_bits global_value(void *instance, uint32_t index)
{
    return *wt_instance_global_at(instance, index);
}

static uint64_t function_reference(void *instance, uint32_t index)
{
    return (uintptr_t)wt_instance_function_at(instance, index);
}

static wt_bits evaluate(wt_instance *instance, uint32_t expression, wt_type type)
{
    wt_constant_scope scope = {global_value, function_reference, instance};
    wt_reader in = wt_module_reader(instance->module, expression, NULL);
    return wt_read_constant(&in, instance->module, type, &scope);
}

static bool evaluate_elements(wt_instance *instance, const wt_segment_decl *decl,
                              wt_segment *segment)
{
    void **items = new_array(decl->count, sizeof *items);
    if (!items)
        return false;
    wt_constant_scope scope = {global_value, function_reference, instance};
    wt_reader in = wt_module_reader(instance->module, decl->items, NULL);
    for (uint32_t i = 0; i < decl->count; i++)
        items[i] = (void *)(uintptr_t)wt_read_element(&in, instance->module, decl, &scope);
    *segment = (wt_segment){items, decl->count};
    return true;
}

static wt_error *evaluate_initializers(wt_instance *instance)
{
    const wt_module *module = instance->module;
    for (uint32_t i = module->imported[WT_EXTERN_GLOBAL]; i < module->globals.count; i++) {
        const wt_global_decl *global = &module->globals.items[i];
        *wt_instance_global_at(instance, i) = evaluate(instance, global->initializer, global->type);
    }
    for (uint32_t i = 0; i < module->data.count; i++) {
        const wt_segment_decl *decl = &module->data.items[i];
        instance->data[i] = (wt_segment){module->bytes + decl->items, decl->count};
    }
    for (uint32_t i = 0; i < module->elements.count; i++) {
        const wt_segment_decl *decl = &module->elements.items[i];
        if (decl->mode != WT_SEGMENT_DECLARED &&
            !evaluate_elements(instance, decl, &instance->elements[i]))
            return wt_error_no_memory();
    }
    return NULL;
}

static void add_view(wt_view **views, wt_view *view, void *base, uint64_t size)
{
    *view = (wt_view){base, size, *views};
    *views = view;
}

static void add_views(wt_instance *instance)
{
    wt_memory *memory = instance->memory;
    if (memory)
        add_view(&memory->views, &instance->context->memory, memory->base, memory->size);
    for (uint32_t i = 0; i < instance->module->tables.count; i++) {
        wt_table *table = instance->tables[i];
        add_view(&table->views, &instance->context->tables[i], table->elements, table->size);
    }
}

static wt_error *segment_error(wt_trap trap, const char *kind, uint32_t index)
{
    return wt_error_new(WT_ERROR_TRAP, "%s: %s segment %u does not fit", wt_trap_texts[trap], kind,
                        index);
}

static wt_error *apply_active_segments(wt_instance *instance)
{
    const wt_module *module = instance->module;
    for (uint32_t i = 0; i < module->elements.count; i++) {
        const wt_segment_decl *decl = &module->elements.items[i];
        if (decl->mode != WT_SEGMENT_ACTIVE)
            continue;
        uint32_t to = (uint32_t)evaluate(instance, decl->position, WT_I32);
        const wt_table *table = instance->tables[decl->target];
        if (!wt_in_bounds(to, decl->count, table->size))
            return segment_error(WT_TRAP_TABLE_BOUNDS, "element", i);
        memcpy(table->elements + to, instance->elements[i].items, decl->count * sizeof(void *));
        wt_instance_drop_elements(instance, i);
    }
    for (uint32_t i = 0; i < module->data.count; i++) {
        const wt_segment_decl *decl = &module->data.items[i];
        if (decl->mode != WT_SEGMENT_ACTIVE)
            continue;
        uint32_t to = (uint32_t)evaluate(instance, decl->position, WT_I32);
        if (!wt_in_bounds(to, decl->count, instance->memory->size))
            return segment_error(WT_TRAP_MEMORY_BOUNDS, "data", i);
        memcpy(instance->memory->base + to, instance->data[i].items, decl->count);
        instance->data[i].count = 0;
    }
    return NULL;
}

/* All that can fail without leaving a trace in the store. */
static wt_error *prepare(const wt_store *store, wt_instance *instance)
{
    wt_error *error = allocate(instance);
    if (!error)
        error = wt_link_imports(store, instance);
    if (!error)
        error = create_storage(instance);
    return error ? error : evaluate_initializers(instance);
}

wt_error *wt_instance_link(wt_store *store, wt_module *module, wt_instance **instance)
{
    if (module->engine != store->engine)
        return wt_error_new(WT_ERROR_ARGUMENT, "the module and the store have different engines");
    wt_instance *created = calloc(1, sizeof *created);
    if (!created)
        return wt_error_no_memory();
    created->store = store;
    created->module = wt_module_retain(module);
    created->entry = (wt_entry *)wt_code_entry(&module->code, WT_ENTRY_RANGE);
    wt_error *error = prepare(store, created);
    if (error) {
        wt_instance_free(created);
        return error;
    }

    created->next = store->instances;
    store->instances = created;
    add_views(created);
    *instance = created;
    return NULL;
}

/* After a trap the store still keeps the instance, as another's table may hold its functions. */
wt_error *wt_instance_start(wt_instance *instance)
{
    if (instance->was_started)
        return wt_error_new(WT_ERROR_ARGUMENT, "the instance has already been started");
    instance->was_started = true;
    wt_error *error = apply_active_segments(instance);
    uint32_t start = instance->module->start;
    if (error || start == WT_NO_FUNCTION)
        return error;
    return wt_call(wt_instance_function_at(instance, start), NULL, 0, NULL);
}

wt_error *wt_instantiate(wt_store *store, wt_module *module, wt_instance **instance)
{
    wt_instance *linked = NULL;
    wt_error *error = wt_instance_link(store, module, &linked);
    if (linked)
        error = wt_instance_start(linked);
    if (!error)
        *instance = linked;
    return error;
}
