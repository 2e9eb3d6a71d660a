/* A store: the names that imports resolve to, all that it owns, and the limits on that. */
#ifndef WT_JIT_RUNTIME_STORE_H
#define WT_JIT_RUNTIME_STORE_H

#include <sys/types.h>

#include "jit/runtime/context.h"

/* What imports can name: an instance, a host function, or else `item`. */
typedef struct wt_definition {
    wt_name module, field;
    wt_instance *instance; /* then `field` is unused */
    const wt_func_type *type;
    wt_native *host;
    void *host_data;
    bool is_fast;
    wt_extern item; /* of a host function, just the kind */
} wt_definition;

/* `used` exceeds `limit` if the host has lowered that. */
typedef struct wt_quota {
    size_t used, limit;
} wt_quota;

WT_INLINE size_t wt_quota_left(wt_quota quota)
{
    return quota.limit - WT_MIN(quota.used, quota.limit);
}

/* A table, memory or global that the host made. */
typedef struct wt_host_extern wt_host_extern;

struct wt_store {
    wt_engine *engine;
    void *named_items, *named_instances; /* trees of wt_definition */
    wt_instance *instances;
    wt_host_extern *host_externs;
    wt_quota memory_bytes, table_elements;
    size_t stack_bytes;
    _Atomic pid_t call; /* see interrupt.h */
    bool stubs_missing_imports;
};

/* The definition of that name, else the instance that the import's module names, else NULL. */
const wt_definition *wt_store_find(const wt_store *store, const wt_import *import);

#endif
