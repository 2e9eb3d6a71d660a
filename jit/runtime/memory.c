#include "jit/runtime/memory.h"

#include <errno.h>
#include <sys/mman.h>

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
    memory->size = size;
    wt_views_update(memory->views, memory->base, size);
    return true;
}

wt_error *wt_memory_init(wt_memory *memory, wt_limits limits, bool guarded)
{
    size_t mapped = guarded ? WT_GUARDED_MEMORY_BYTES : WT_PAGE_BYTES;
    uint8_t *base = mmap(NULL, mapped, guarded ? PROT_NONE : PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return wt_error_from_errno(errno, "cannot reserve %zu bytes for a memory", mapped);
    *memory = (wt_memory){.base = base, .mapped = mapped, .limits = limits, .guarded = guarded};
    if (guarded)
        (void)madvise(base + SMALL_PAGES_BYTES, mapped - SMALL_PAGES_BYTES, MADV_HUGEPAGE);
    if (!resize(memory, (size_t)limits.min * WT_PAGE_BYTES))
        return wt_error_from_errno(errno, "cannot allocate a memory of %u pages", limits.min);
    return NULL;
}

void wt_memory_destroy(wt_memory *memory)
{
    if (memory->base)
        munmap(memory->base, memory->mapped);
}

int32_t wt_memory_grow(wt_memory *memory, uint32_t pages)
{
    size_t old_pages = memory->size / WT_PAGE_BYTES;
    if (old_pages + pages > memory->limits.max ||
        !resize(memory, (old_pages + pages) * WT_PAGE_BYTES))
        return -1;
    return (int32_t)old_pages;
}
