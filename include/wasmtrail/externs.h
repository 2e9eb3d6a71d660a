/* What modules import and export: functions, tables, memories and globals. A store owns each of
 * them, whether an instance or the host made it, so a handle is good until the store is freed. */
#ifndef WASMTRAIL_EXTERNS_H
#define WASMTRAIL_EXTERNS_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

/* Types */

typedef enum wt_extern_kind {
    WT_EXTERN_FUNCTION,
    WT_EXTERN_TABLE,
    WT_EXTERN_MEMORY,
    WT_EXTERN_GLOBAL,
} wt_extern_kind;

/* In elements for a table, and in pages of 64 KiB for a memory. */
typedef struct wt_limits {
    uint32_t min, max;
    bool has_max; /* without it, `max` means nothing */
} wt_limits;

/* An import or an export, as a module declares it. The fields that its kind lacks are zero. */
typedef struct wt_declaration {
    wt_name module; /* of an import */
    wt_name name;
    wt_extern_kind kind;
    const wt_signature *signature; /* of a function */
    wt_limits limits;              /* of a table or a memory */
    wt_type type;                  /* of a global, or of a table's elements */
    bool is_mutable;               /* of a global */
} wt_declaration;

/* Both count from 0, and return false past the last. Imports come in the module's order, and
 * exports in no particular one. The module owns what a declaration points to. */
bool wt_module_import(const wt_module *module, uint32_t index, wt_declaration *declaration);
bool wt_module_export(const wt_module *module, uint32_t index, wt_declaration *declaration);

/* Handles */

typedef struct wt_table wt_table;
typedef struct wt_memory wt_memory;
typedef struct wt_global wt_global;

typedef struct wt_extern {
    wt_extern_kind kind;
    union {
        wt_function *function;
        wt_table *table;
        wt_memory *memory;
        wt_global *global;
    };
} wt_extern;

/* Returns false if the instance exports nothing of that name. */
bool wt_instance_export(wt_instance *instance, wt_name name, wt_extern *item);

/* Gives a meaning to the import `module`.`field`, replacing any earlier one. The strings are
 * copied, and `item` must be of this store. */
WT_MUST_USE wt_error *wt_store_define(wt_store *store, const char *module, const char *field,
                                      wt_extern item);

/* Below, a value of the wrong type, a function of another store and an index out of bounds are each
 * a WT_ERROR_ARGUMENT. Growth that fails is a WT_ERROR_LIMIT. A call that fails changes nothing. */

/* Tables */

/* `type` is WT_FUNCREF or WT_EXTERNREF. The elements start as null. */
WT_MUST_USE wt_error *wt_table_new(wt_store *store, wt_type type, wt_limits limits,
                                   wt_table **table);
uint32_t wt_table_size(const wt_table *table);
WT_MUST_USE wt_error *wt_table_get(const wt_table *table, uint32_t index, wt_value *value);
WT_MUST_USE wt_error *wt_table_set(wt_table *table, uint32_t index, wt_value value);
/* Appends `count` copies of `value`. */
WT_MUST_USE wt_error *wt_table_grow(wt_table *table, uint32_t count, wt_value value);

/* Memories */

/* A memory's bytes. They may move when the memory grows, so ask again after any wt_call(). */
typedef struct wt_bytes {
    uint8_t *data;
    size_t size;
} wt_bytes;

WT_MUST_USE wt_error *wt_memory_new(wt_store *store, wt_limits limits, wt_memory **memory);
/* In pages. */
uint32_t wt_memory_size(const wt_memory *memory);
wt_bytes wt_memory_bytes(const wt_memory *memory);
/* Appends zeroed pages. */
WT_MUST_USE wt_error *wt_memory_grow(wt_memory *memory, uint32_t pages);

/* Globals */

/* The global has the type of `value`. */
WT_MUST_USE wt_error *wt_global_new(wt_store *store, wt_value value, bool is_mutable,
                                    wt_global **global);
wt_value wt_global_get(const wt_global *global);
/* A WT_ERROR_ARGUMENT if the global is immutable. */
WT_MUST_USE wt_error *wt_global_set(wt_global *global, wt_value value);

WT_END_DECLS

#endif
