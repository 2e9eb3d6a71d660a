/* Finds an instance's imports in its store, and checks their types. */
#include <stdarg.h>
#include <stdio.h>

#include "jit/compile/ranges.h"
#include "jit/runtime/instance.h"

enum {
    TEXT_BYTES = 160
};

__attribute__((format(printf, 3, 4))) static wt_error *
link_error(const char *lead, const wt_import *import, const char *format, ...)
{
    char detail[3 * TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return wt_error_new(WT_ERROR_LINK, "%s %.*s.%.*s: %s", lead, (int)import->module.size,
                        import->module.data, (int)import->field.size, import->field.data, detail);
}

#define mismatch(import, ...) link_error("incompatible import type for", import, __VA_ARGS__)

static wt_error *link_function(wt_instance *instance, const wt_import *import,
                               wt_function *function)
{
    const wt_module *module = instance->module;
    const wt_func_type *wanted = module->functions.items[import->index].type;
    if (function->type != wanted) {
        char a[TEXT_BYTES];
        char b[TEXT_BYTES];
        return mismatch(import, "the module wants %s, but it is %s",
                        wt_signature_format(&wanted->signature, a, sizeof a),
                        wt_signature_format(&function->type->signature, b, sizeof b));
    }
    int32_t offset = wt_context_import_offset(module, import->index);
    *(wt_function **)wt_context_at(instance->context, offset) = function;
    return NULL;
}

static wt_error *link_host_function(wt_instance *instance, const wt_import *import,
                                    const wt_definition *definition)
{
    wt_function *function = &instance->functions[import->index];
    *function = (wt_function){
        .checked_entry =
            wt_range_code(instance->module, wt_import_range(import->index, definition->is_fast)),
        .context = instance->context,
        .type = definition->type,
        .host = definition->host,
        .host_data = definition->host_data,
    };
    return link_function(instance, import, function);
}

static wt_error *call_missing_import(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)args;
    (void)results;
    const wt_import *import = wt_caller_data(caller);
    return wt_error_new(WT_ERROR_TRAP, "called the missing import %.*s.%.*s",
                        (int)import->module.size, import->module.data, (int)import->field.size,
                        import->field.data);
}

static wt_error *link_missing(const wt_store *store, wt_instance *instance, const wt_import *import)
{
    if (import->kind != WT_EXTERN_FUNCTION || !store->stubs_missing_imports)
        return link_error("unknown import", import, "nothing defines this %s",
                          wt_extern_kind_names[import->kind]);
    wt_definition stub = {.type = instance->module->functions.items[import->index].type,
                          .host = (wt_native *)call_missing_import,
                          .host_data = (void *)import};
    return link_host_function(instance, import, &stub);
}

static wt_error *check_limits(const wt_import *import, wt_limits wanted, wt_limits actual,
                              size_t size)
{
    if (size < wanted.min)
        return mismatch(import, "the module wants a size of at least %u, but it is %zu", wanted.min,
                        size);
    if (wanted.has_max && (!actual.has_max || actual.max > wanted.max))
        return mismatch(import, "the module wants a maximum size of at most %u", wanted.max);
    return NULL;
}

static wt_error *link_table(wt_instance *instance, const wt_import *import, wt_table *table)
{
    const wt_table_decl *wanted = &instance->module->tables.items[import->index];
    if (table->decl.type != wanted->type)
        return mismatch(import, "the module wants a table of %s", wt_type_name(wanted->type));
    instance->tables[import->index] = table;
    return check_limits(import, wanted->limits, table->decl.limits, table->size);
}

static wt_error *link_memory(wt_instance *instance, const wt_import *import, wt_memory *memory)
{
    instance->memory = memory;
    return check_limits(import, instance->module->memories.items[import->index], memory->limits,
                        wt_memory_size(memory));
}

static wt_error *link_global(wt_instance *instance, const wt_import *import,
                             const wt_global *actual)
{
    const wt_global_decl *wanted = &instance->module->globals.items[import->index];
    if (actual->type != wanted->type || actual->is_mutable != wanted->is_mutable)
        return mismatch(import, "the module wants %s %s",
                        wanted->is_mutable ? "a mutable" : "an immutable",
                        wt_type_name(wanted->type));
    int32_t offset = wt_context_global_offset(instance->module, import->index);
    *(wt_bits **)wt_context_at(instance->context, offset) = actual->value;
    return NULL;
}

static wt_error *link_import(const wt_store *store, wt_instance *instance, const wt_import *import)
{
    const wt_definition *definition = wt_store_find(store, import);
    if (!definition)
        return link_missing(store, instance, import);
    wt_extern item = definition->item;
    if (definition->instance && !wt_instance_export(definition->instance, import->field, &item))
        return link_missing(store, instance, import);

    if (item.kind != import->kind)
        return mismatch(import, "the module wants a %s, but it is a %s",
                        wt_extern_kind_names[import->kind], wt_extern_kind_names[item.kind]);
    if (definition->type)
        return link_host_function(instance, import, definition);
    if (item.kind == WT_EXTERN_FUNCTION)
        return link_function(instance, import, item.function);
    if (item.kind == WT_EXTERN_TABLE)
        return link_table(instance, import, item.table);
    if (item.kind == WT_EXTERN_MEMORY)
        return link_memory(instance, import, item.memory);
    return link_global(instance, import, item.global);
}

wt_error *wt_link_imports(const wt_store *store, wt_instance *instance)
{
    const wt_module *module = instance->module;
    wt_error *error = NULL;
    for (uint32_t i = 0; !error && i < module->imports.count; i++)
        error = link_import(store, instance, &module->imports.items[i]);
    return error;
}
