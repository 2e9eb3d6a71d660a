#include "frames/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include "frames/support.h"

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

size_t wt_whole_pages(size_t size)
{
    return wt_align_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

bool wt_mapping_grow(void **base, size_t *mapped, size_t size)
{
    if (size <= *mapped)
        return true;
    size = wt_whole_pages(WT_MAX(size, *mapped + *mapped / 2));
    void *grown = *base ? mremap(*base, *mapped, size, MREMAP_MAYMOVE)
                        : mmap(NULL, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (grown == MAP_FAILED)
        return false;
    /* Faulting in small pages takes longer than filling them. */
    if (size >= HUGE_PAGE_BYTES)
        (void)madvise(grown, size, MADV_HUGEPAGE);
    *base = grown;
    *mapped = size;
    return true;
}
