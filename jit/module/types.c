#include "jit/module/types.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <wasmtrail/error.h>

#include "jit/compile/abi.h"
#include "jit/module/limits.h"

static const struct {
    wt_type type;
    char letter;
    const char *name;
} value_types[] = {
    {WT_I32, 'i', "i32"},
    {WT_I64, 'I', "i64"},
    {WT_F32, 'f', "f32"},
    {WT_F64, 'F', "f64"},
    {WT_V128, 'v', "v128"},
    {WT_FUNCREF, 'r', "funcref"},
    {WT_EXTERNREF, 'e', "externref"},
};

const char *wt_type_name(wt_type type)
{
    for (size_t i = 0; i < WT_COUNT(value_types); i++)
        if (value_types[i].type == type)
            return value_types[i].name;
    return "unknown";
}

static int compare_lists(const wt_type *a, uint32_t a_count, const wt_type *b, uint32_t b_count)
{
    if (a_count != b_count)
        return a_count < b_count ? -1 : 1;
    return a_count ? memcmp(a, b, a_count * sizeof *a) : 0;
}

/* A wt_func_type begins with its signature, which is its key. */
static int compare_signatures(const void *left, const void *right)
{
    const wt_signature *a = left;
    const wt_signature *b = right;
    int order = compare_lists(a->params, a->param_count, b->params, b->param_count);
    return order ? order : compare_lists(a->results, a->result_count, b->results, b->result_count);
}

static wt_func_type *new_type(const wt_signature *signature)
{
    uint32_t params = signature->param_count;
    uint32_t results = signature->result_count;
    wt_func_type *type =
        malloc(sizeof *type + (params + results) * (sizeof(wt_type) + sizeof(wt_arg_place)));
    if (!type)
        return NULL;
    wt_type *lists = (wt_type *)(type + 1);
    for (uint32_t i = 0; i < params + results; i++)
        lists[i] = i < params ? signature->params[i] : signature->results[i - params];
    *type = (wt_func_type){.signature = {lists, lists + params, params, results}};
    wt_place_values(type, (wt_arg_place *)(lists + params + results));
    return type;
}

static wt_func_type *find_or_add(wt_type_registry *registry, const wt_signature *signature)
{
    wt_func_type **found = tfind(signature, &registry->tree, compare_signatures);
    if (found)
        return *found;
    /* Code holds ids, so one is never given out twice. */
    wt_func_type *type = registry->last_id < UINT32_MAX ? new_type(signature) : NULL;
    if (!type || !tsearch(type, &registry->tree, compare_signatures)) {
        free(type);
        return NULL;
    }
    type->id = ++registry->last_id;
    return type;
}

/* One for the process, so that fork() can hold it. No other lock is taken inside it. */
static pthread_mutex_t registries_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_registries(void)
{
    pthread_mutex_lock(&registries_lock);
}

static void unlock_registries(void)
{
    pthread_mutex_unlock(&registries_lock);
}

__attribute__((constructor)) static void handle_forks(void)
{
    (void)pthread_atfork(lock_registries, unlock_registries, unlock_registries);
}

const wt_func_type *wt_type_intern(wt_type_registry *registry, const wt_signature *signature)
{
    lock_registries();
    wt_func_type *type = find_or_add(registry, signature);
    if (type)
        type->references++;
    unlock_registries();
    return type;
}

void wt_type_release(wt_type_registry *registry, const wt_func_type *type)
{
    wt_func_type *owned = (wt_func_type *)type;
    if (!owned)
        return;
    lock_registries();
    if (--owned->references == 0) {
        tdelete(owned, &registry->tree, compare_signatures);
        free(owned);
    }
    unlock_registries();
}

/* Reads letters up to `stop`. Returns what follows that, or NULL. */
static const char *parse_list(const char *text, char stop, wt_type *list, uint32_t limit,
                              uint32_t *count)
{
    for (; *text != stop; text++) {
        size_t i = 0;
        while (i < WT_COUNT(value_types) && value_types[i].letter != *text)
            i++;
        if (i == WT_COUNT(value_types) || *count == limit)
            return NULL;
        list[(*count)++] = value_types[i].type;
    }
    return text + 1;
}

wt_error *wt_type_intern_text(wt_type_registry *registry, const char *text,
                              const wt_func_type **type)
{
    wt_type params[WT_MAX_PARAMS];
    wt_type results[WT_MAX_RESULTS];
    wt_signature signature = {.params = params, .results = results};
    const char *rest = parse_list(text, ':', params, WT_MAX_PARAMS, &signature.param_count);
    if (!rest || !parse_list(rest, '\0', results, WT_MAX_RESULTS, &signature.result_count))
        return wt_error_new(WT_ERROR_ARGUMENT, "\"%s\" is not a signature, such as \"iI:f\"", text);
    *type = wt_type_intern(registry, &signature);
    return *type ? NULL : wt_error_no_memory();
}

static void append(char *buffer, size_t size, const char *text)
{
    size_t used = strlen(buffer);
    (void)snprintf(buffer + used, size - used, "%s", text);
}

static void append_list(char *buffer, size_t size, const wt_type *list, uint32_t count)
{
    append(buffer, size, "(");
    for (uint32_t i = 0; i < count; i++) {
        append(buffer, size, i ? ", " : "");
        append(buffer, size, wt_type_name(list[i]));
    }
    append(buffer, size, ")");
}

const char *wt_signature_format(const wt_signature *signature, char *buffer, size_t size)
{
    buffer[0] = '\0';
    append_list(buffer, size, signature->params, signature->param_count);
    append(buffer, size, " -> ");
    append_list(buffer, size, signature->results, signature->result_count);
    return buffer;
}
