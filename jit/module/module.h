/* A decoded module. It owns its file's bytes, and refers to them by pointer or by offset. In each
 * index space the imports come first. */
#ifndef WT_JIT_MODULE_MODULE_H
#define WT_JIT_MODULE_MODULE_H

#include <stdatomic.h>
#include <wasmtrail/externs.h>

#include "frames/code_segment.h"
#include "jit/module/reader.h"
#include "jit/module/types.h"

enum {
    WT_EXTERN_KINDS = WT_EXTERN_GLOBAL + 1
};

extern const char *const wt_extern_kind_names[WT_EXTERN_KINDS];

typedef struct wt_import {
    wt_name module, field;
    wt_extern_kind kind;
    uint32_t index;
} wt_import;

typedef struct wt_export {
    wt_name name;
    wt_extern_kind kind;
    uint32_t index;
} wt_export;

typedef struct wt_function_decl {
    const wt_func_type *type;
    wt_name name;
    uint32_t body, end; /* of a defined function */
    uint32_t import;    /* of an imported one */
    bool referenced;    /* outside the code, so that ref.func may name it */
} wt_function_decl;

typedef struct wt_table_decl {
    wt_type type;
    wt_limits limits;
} wt_table_decl;

typedef struct wt_global_decl {
    wt_type type;
    bool is_mutable;
    bool is_known; /* it is `value` in every instance, always */
    uint32_t initializer;
    wt_bits value;
} wt_global_decl;

typedef enum wt_segment_mode {
    WT_SEGMENT_ACTIVE,
    WT_SEGMENT_PASSIVE,
    WT_SEGMENT_DECLARED,
} wt_segment_mode;

/* An element or data segment. */
typedef struct wt_segment_decl {
    wt_segment_mode mode;
    uint32_t target, position; /* if active: the table, and the expression for the offset in it */
    uint32_t items, count;
    wt_type type;         /* of elements */
    bool has_expressions; /* rather than function indices */
} wt_segment_decl;

struct wt_module {
    atomic_uint references;
    wt_engine *engine;
    char *name;
    uint8_t *bytes;
    size_t size, mapped;

    WT_VECTOR(const wt_func_type *) types;
    WT_VECTOR(wt_import) imports;
    WT_VECTOR(wt_function_decl) functions;
    WT_VECTOR(wt_table_decl) tables;
    WT_VECTOR(wt_limits) memories;
    WT_VECTOR(wt_global_decl) globals;
    WT_VECTOR(wt_export) exports; /* sorted by name */
    WT_VECTOR(wt_segment_decl) elements;
    WT_VECTOR(wt_segment_decl) data;
    uint32_t imported[WT_EXTERN_KINDS];
    uint32_t start; /* or WT_NO_FUNCTION */
    bool has_data_count;
    size_t code_bytes;

    wt_code_segment code;
    double compile_seconds;

    /* Guarded by wt_hooks_lock(). */
    wt_module *next, **place; /* in its engine's list, once it is compiled */
    uint32_t *wrapped;        /* for each wrapper, the function that it calls */
};

/* Decodes and validates all but the function bodies. After a failure the module is still safe to
 * release. */
WT_MUST_USE wt_error *wt_module_decode(wt_module *module);

/* Takes function names from the name section. A broken one is no error:
 * it gives the names that it holds up to the damage. */
void wt_module_name_functions(wt_module *module);

wt_module *wt_module_retain(const wt_module *module);

/* An arbitrary but total order. */
int wt_name_compare(wt_name a, wt_name b);

const wt_export *wt_module_find_export(const wt_module *module, wt_name name);

enum {
    WT_HEADER_BYTES = 8,
    WT_CUSTOM_SECTION = 0
};

WT_INLINE wt_reader wt_module_reader(const wt_module *module, uint32_t offset, wt_failure *failure)
{
    const uint8_t *file = module->bytes;
    return (wt_reader){file + offset, file + module->size, file, failure};
}

#endif
