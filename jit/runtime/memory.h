/* Linear memories. */
#ifndef WT_JIT_RUNTIME_MEMORY_H
#define WT_JIT_RUNTIME_MEMORY_H

#include "jit/module/limits.h"
#include "jit/runtime/store.h"

/* No 32-bit address, plus a 32-bit offset, plus the size of an access, gets past this. */
#define WT_GUARDED_MEMORY_BYTES ((8ULL << 30) + WT_PAGE_BYTES)

struct wt_memory {
    wt_store *store;
    uint8_t *base;
    size_t size, mapped;
    wt_limits limits;
    bool guarded; /* else code checks each access, and the memory may move when it grows */
    wt_view *views;
};

/* Destroy the memory even after a failure. */
WT_MUST_USE wt_error *wt_memory_init(wt_memory *memory, wt_store *store, wt_limits limits);
void wt_memory_destroy(wt_memory *memory);

/* Returns the old number of pages, or -1. */
int32_t wt_memory_try_grow(wt_memory *memory, uint32_t pages);

#endif
