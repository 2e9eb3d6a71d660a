#include "jit/runtime/memory.h"

#include <errno.h>
#include <sys/mman.h>

#include "jit/api/engine.h"

/* Huge pages spare a large guest most of its page faults and TLB misses. They start this far in,
 * so that a small guest stays small. */
enum {
    SMALL_PAGES_BYTES = 4 << 20
};

static bool resize(wt_memory *memory, size_t size)
{
    if (size == memory->size)
        return true;
    if (memory->guarded) {
        if (mprotect(memory->base + memory->size, size - memory->size, PROT_READ | PROT_WRITE) != 0)
            return false;
    } else if (size > memory->mapped) {
        void *base = mremap(memory->base, memory->mapped, size, MREMAP_MAYMOVE);
        if (base == MAP_FAILED)
            return false;
        memory->base = base;
        memory->mapped = size;
    }
    memory->store->memory_bytes.used += size - memory->size;
    memory->size = size;
    wt_views_update(memory->views, memory->base, size);
    return true;
}

static size_t pages_left(const wt_store *store)
{
    return wt_quota_left(store->memory_bytes) / WT_PAGE_BYTES;
}

wt_error *wt_memory_init(wt_memory *memory, wt_store *store, wt_limits limits)
{
    if (limits.min > pages_left(store))
        return wt_error_new(WT_ERROR_LIMIT, "a memory needs %u pages: the store's limit leaves %zu",
                            limits.min, pages_left(store));
    bool guarded = !store->engine->explicit_bounds_checks;
    size_t mapped = guarded ? WT_GUARDED_MEMORY_BYTES : WT_PAGE_BYTES;
    uint8_t *base = mmap(NULL, mapped, guarded ? PROT_NONE : PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return wt_error_from_errno(errno, "cannot reserve %zu bytes for a memory", mapped);
    *memory = (wt_memory){
        .store = store, .base = base, .mapped = mapped, .limits = limits, .guarded = guarded};
    if (guarded)
        (void)madvise(base + SMALL_PAGES_BYTES, mapped - SMALL_PAGES_BYTES, MADV_HUGEPAGE);
    if (!resize(memory, (size_t)limits.min * WT_PAGE_BYTES))
        return wt_error_from_errno(errno, "cannot allocate a memory of %u pages", limits.min);
    return NULL;
}

void wt_memory_destroy(wt_memory *memory)
{
    if (!memory->base)
        return;
    munmap(memory->base, memory->mapped);
    memory->store->memory_bytes.used -= memory->size;
}

int32_t wt_memory_try_grow(wt_memory *memory, uint32_t pages)
{
    size_t old_pages = memory->size / WT_PAGE_BYTES;
    if (old_pages + pages > memory->limits.max || pages > pages_left(memory->store) ||
        !resize(memory, (old_pages + pages) * WT_PAGE_BYTES))
        return -1;
    return (int32_t)old_pages;
}
