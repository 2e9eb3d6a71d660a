/* Stores and their definitions, and what a host sees of instances and callers. */
#include <search.h>
#include <stdlib.h>
#include <wasmtrail/module.h>

#include "jit/api/engine.h"
#include "jit/api/externs.h"
#include "jit/compile/abi.h"
#include "jit/runtime/instance.h"
#include "jit/runtime/traps.h"

static int compare_definitions(const void *left, const void *right)
{
    const wt_definition *a = left;
    const wt_definition *b = right;
    int order = wt_name_compare(a->module, b->module);
    return order ? order : wt_name_compare(a->field, b->field);
}

wt_error *wt_store_new(wt_engine *engine, wt_store **store)
{
    wt_store *created = calloc(1, sizeof *created);
    if (!created)
        return wt_error_no_memory();
    created->engine = wt_engine_retain(engine);
    wt_store_set_limits(created, (wt_store_limits){0});
    *store = created;
    return NULL;
}

void wt_store_set_limits(wt_store *store, wt_store_limits limits)
{
    store->memory_bytes.limit = limits.memory_bytes ? limits.memory_bytes : SIZE_MAX;
    store->table_elements.limit = limits.table_elements ? limits.table_elements : SIZE_MAX;
    store->stack_bytes =
        limits.stack_bytes ? WT_MIN(limits.stack_bytes, PTRDIFF_MAX) : WT_DEFAULT_STACK_BYTES;
}

static void release_type(const void *node, VISIT visit, void *engine)
{
    if (visit == postorder || visit == leaf)
        wt_type_release(&((wt_engine *)engine)->types, (*(wt_definition *const *)node)->type);
}

void wt_store_free(wt_store *store)
{
    if (!store)
        return;
    while (store->instances) {
        wt_instance *instance = store->instances;
        store->instances = instance->next;
        wt_instance_free(instance);
    }
    wt_host_externs_free(store->host_externs);
    twalk_r(store->named_items, release_type, store->engine);
    tdestroy(store->named_items, free);
    tdestroy(store->named_instances, free);
    wt_engine_release(store->engine);
    free(store);
}

/* Takes the reference to the meaning's type. */
static wt_error *define(wt_store *store, void **tree, const char *module, const char *field,
                        wt_definition meaning)
{
    meaning.module = wt_name_of(module);
    meaning.field = wt_name_of(field);
    wt_definition *definition = malloc(sizeof meaning + meaning.module.size + meaning.field.size);
    wt_definition **node = NULL;
    if (definition) {
        char *names = (char *)(definition + 1);
        meaning.module.data = memcpy(names, module, meaning.module.size);
        meaning.field.data = memcpy(names + meaning.module.size, field, meaning.field.size);
        *definition = meaning;
        node = tsearch(definition, tree, compare_definitions);
    }
    if (!node) {
        free(definition);
        wt_type_release(&store->engine->types, meaning.type);
        return wt_error_no_memory();
    }
    if (*node != definition) {
        wt_type_release(&store->engine->types, (*node)->type);
        free(*node);
        *node = definition;
    }
    return NULL;
}

static wt_error *define_function(wt_store *store, const char *module, const char *field,
                                 const char *signature, wt_definition meaning)
{
    wt_error *error = wt_type_intern_text(&store->engine->types, signature, &meaning.type);
    if (error)
        return error;
    meaning.item.kind = WT_EXTERN_FUNCTION;
    if (meaning.is_fast && !wt_has_fast_exit(meaning.type)) {
        wt_type_release(&store->engine->types, meaning.type);
        return wt_error_new(WT_ERROR_ARGUMENT,
                            "%s.%s: a native function has at most %d parameters and one result, "
                            "none of them a v128",
                            module, field, WT_MAX_FAST_PARAMS);
    }
    return define(store, &store->named_items, module, field, meaning);
}

wt_error *wt_store_define_callback(wt_store *store, const char *module, const char *field,
                                   const char *signature, wt_callback *callback, void *data)
{
    return define_function(store, module, field, signature,
                           (wt_definition){.host = (wt_native *)callback, .host_data = data});
}

wt_error *wt_store_define_native(wt_store *store, const char *module, const char *field,
                                 const char *signature, wt_native *native, void *data)
{
    return define_function(store, module, field, signature,
                           (wt_definition){.host = native, .host_data = data, .is_fast = true});
}

wt_error *wt_store_define(wt_store *store, const char *module, const char *field, wt_extern item)
{
    if (wt_extern_store(item) != store)
        return wt_error_new(WT_ERROR_ARGUMENT, "%s.%s: the item does not belong to this store",
                            module, field);
    return define(store, &store->named_items, module, field, (wt_definition){.item = item});
}

wt_error *wt_store_define_instance(wt_store *store, const char *name, wt_instance *instance)
{
    if (instance->store != store)
        return wt_error_new(WT_ERROR_ARGUMENT, "the instance belongs to another store");
    return define(store, &store->named_instances, name, "", (wt_definition){.instance = instance});
}

void wt_store_stub_missing_imports(wt_store *store)
{
    store->stubs_missing_imports = true;
}

const wt_definition *wt_store_find(const wt_store *store, const wt_import *import)
{
    wt_definition key = {.module = import->module, .field = import->field};
    wt_definition **node = tfind(&key, &store->named_items, compare_definitions);
    key.field = (wt_name){0};
    if (!node)
        node = tfind(&key, &store->named_instances, compare_definitions);
    return node ? *node : NULL;
}

static wt_bytes bytes_of(const wt_context *context)
{
    return (wt_bytes){context->memory.base, context->memory.size};
}

void *wt_caller_data(const wt_caller *caller)
{
    return ((const wt_function *)caller)->host_data;
}

wt_instance *wt_caller_instance(const wt_caller *caller)
{
    return ((const wt_function *)caller)->context->instance;
}

wt_bytes wt_caller_memory(const wt_caller *caller)
{
    return bytes_of(((const wt_function *)caller)->context);
}

void wt_caller_fail(wt_caller *caller, wt_error *error)
{
    (void)caller;
    wt_raise(error);
}

bool wt_caller_interrupted(const wt_caller *caller)
{
    (void)caller;
    return wt_this_thread.activation->unwinding;
}

static const wt_export *find_export(const wt_instance *instance, wt_name name, wt_extern_kind kind)
{
    const wt_export *export = wt_module_find_export(instance->module, name);
    return export && export->kind == kind ? export : NULL;
}

wt_function *wt_instance_function(wt_instance *instance, wt_name name)
{
    const wt_export *export = find_export(instance, name, WT_EXTERN_FUNCTION);
    return export ? wt_instance_function_at(instance, export->index) : NULL;
}

bool wt_instance_global(const wt_instance *instance, wt_name name, wt_value *value)
{
    const wt_export *export = find_export(instance, name, WT_EXTERN_GLOBAL);
    if (export)
        *value = wt_value_at(instance->module->globals.items[export->index].type,
                             wt_instance_global_at(instance, export->index));
    return export != NULL;
}

bool wt_instance_memory(const wt_instance *instance, wt_name name, wt_bytes *memory)
{
    const wt_export *export = find_export(instance, name, WT_EXTERN_MEMORY);
    if (export)
        *memory = bytes_of(instance->context);
    return export != NULL;
}

const wt_signature *wt_function_signature(const wt_function *function)
{
    return &function->type->signature;
}
