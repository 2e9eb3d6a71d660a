/* A signal handler on the same thread may read labels at any instruction. So each list is complete
 * before one store publishes it, and stays intact until another has withdrawn it. */
#include "jit/runtime/labels.h"

#include <stdlib.h>
#include <wasmtrail/error.h>

#include "frames/activation.h"
#include "jit/runtime/instance.h"

static _Thread_local const wt_label_scope *volatile innermost
    __attribute__((tls_model("initial-exec")));

static bool is_too_long(const char *text)
{
    return strnlen(text, WT_MAX_LABEL_BYTES) == WT_MAX_LABEL_BYTES;
}

static wt_error *check_labels(const wt_sample_label *labels, size_t count)
{
    if (count > WT_MAX_LABELS)
        return wt_error_new(WT_ERROR_LIMIT, "%zu labels: the limit is %d", count, WT_MAX_LABELS);
    for (size_t i = 0; i < count; i++) {
        if (!labels[i].key || !labels[i].key[0] || !labels[i].value)
            return wt_error_new(WT_ERROR_ARGUMENT, "label %zu lacks a key or a value", i + 1);
        if (is_too_long(labels[i].key) || is_too_long(labels[i].value))
            return wt_error_new(WT_ERROR_LIMIT, "label %zu is too long: the limit is %d bytes",
                                i + 1, WT_MAX_LABEL_BYTES - 1);
    }
    return NULL;
}

wt_error *wt_label_scope_enter(wt_label_scope *scope, const wt_sample_label *labels, size_t count)
{
    wt_error *error = check_labels(labels, count);
    if (error)
        return error;
    *scope = (wt_label_scope){labels, count, innermost};
    atomic_signal_fence(memory_order_release);
    innermost = scope;
    return NULL;
}

void wt_label_scope_leave(const wt_label_scope *scope)
{
    innermost = scope->outer;
    atomic_signal_fence(memory_order_seq_cst);
}

/* One allocation holds the scope, its labels and their text. */
static wt_label_scope *copy_labels(const wt_sample_label *labels, size_t count)
{
    size_t size = sizeof(wt_label_scope) + count * sizeof *labels;
    for (size_t i = 0; i < count; i++)
        size += strlen(labels[i].key) + 1 + strlen(labels[i].value) + 1;
    wt_label_scope *scope = malloc(size);
    if (!scope)
        return NULL;
    wt_sample_label *copies = (wt_sample_label *)(scope + 1);
    char *text = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        copies[i].key = text;
        text = stpcpy(text, labels[i].key) + 1;
        copies[i].value = text;
        text = stpcpy(text, labels[i].value) + 1;
    }
    *scope = (wt_label_scope){.labels = copies, .count = count};
    return scope;
}

wt_error *wt_instance_set_labels(wt_instance *instance, const wt_sample_label *labels, size_t count)
{
    wt_error *error = check_labels(labels, count);
    if (error)
        return error;
    wt_label_scope *copy = copy_labels(labels, count);
    if (!copy)
        return wt_error_no_memory();
    free(atomic_exchange(&instance->labels, copy));
    return NULL;
}

wt_instance *wt_current_instance(void)
{
    const wt_context *context = wt_this_thread.owner;
    return context ? context->instance : NULL;
}

static bool has_key(const wt_sample_label *labels, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(labels[i].key, key) == 0)
            return true;
    return false;
}

/* Adds to the `count` labels found so far, and returns the new count. */
static size_t gather(const wt_label_scope *scope, wt_sample_label *found, size_t count,
                     size_t capacity)
{
    for (; scope; scope = scope->outer)
        for (size_t i = 0; i < scope->count && count < capacity; i++)
            if (!has_key(found, count, scope->labels[i].key))
                found[count++] = scope->labels[i];
    return count;
}

size_t wt_current_labels(wt_sample_label *labels, size_t capacity)
{
    size_t count = gather(innermost, labels, 0, capacity);
    const wt_instance *instance = wt_current_instance();
    return instance ? gather(instance->labels, labels, count, capacity) : count;
}
