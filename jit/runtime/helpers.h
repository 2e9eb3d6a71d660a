/* The instructions that generated code leaves to C. A helper takes the context, the instruction's
 * operands, and then its immediates. In its signature a reference is an i64. */
#ifndef WT_JIT_RUNTIME_HELPERS_H
#define WT_JIT_RUNTIME_HELPERS_H

#include <wasmtrail/store.h>

#define WT_HELPERS(X)                                   \
    X(MEMORY_GROW, "memory.grow", "i:i", memory_grow)   \
    X(MEMORY_COPY, "memory.copy", "iii:", memory_copy)  \
    X(MEMORY_FILL, "memory.fill", "iii:", memory_fill)  \
    X(MEMORY_INIT, "memory.init", "iiii:", memory_init) \
    X(DATA_DROP, "data.drop", "i:", data_drop)          \
    X(TABLE_GROW, "table.grow", "Iii:i", table_grow)    \
    X(TABLE_COPY, "table.copy", "iiiii:", table_copy)   \
    X(TABLE_FILL, "table.fill", "iIii:", table_fill)    \
    X(TABLE_INIT, "table.init", "iiiii:", table_init)   \
    X(ELEM_DROP, "elem.drop", "i:", elem_drop)          \
    X(REF_FUNC, "ref.func", "i:r", ref_func)

#define WT_AS_ENUM(name, ...) WT_HELPER_##name,
typedef enum wt_helper {
    WT_HELPERS(WT_AS_ENUM) WT_HELPER_COUNT
} wt_helper;
#undef WT_AS_ENUM

typedef struct wt_helper_info {
    const char *name, *signature;
    wt_native *function;
} wt_helper_info;

extern const wt_helper_info wt_helpers[WT_HELPER_COUNT];

#endif
