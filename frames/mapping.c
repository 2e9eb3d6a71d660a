#include "frames/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include "frames/support.h"

/* Huge pages are quicker to fault in. But one that a hypervisor must first supply takes
 * milliseconds, so smaller buffers do without. */
enum {
    HUGE_PAGE_BYTES = 2 << 20
};

static size_t whole_pages(size_t size)
{
    return wt_align_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

bool wt_mapping_grow(void **base, size_t *mapped, size_t size)
{
    if (size <= *mapped)
        return true;
    size = WT_MAX(size, *mapped + *mapped / 2);
    bool is_huge = size >= HUGE_PAGE_BYTES;
    /* The kernel aligns a mapping that is a whole number of huge pages. */
    size = is_huge ? wt_align_up(size, HUGE_PAGE_BYTES) : whole_pages(size);
    void *grown = *base ? mremap(*base, *mapped, size, MREMAP_MAYMOVE)
                        : mmap(NULL, size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (grown == MAP_FAILED)
        return false;
    if (is_huge)
        (void)madvise(grown, size, MADV_HUGEPAGE);
    *base = grown;
    *mapped = size;
    return true;
}

void wt_mapping_trim(void *base, size_t *mapped, size_t size)
{
    size = whole_pages(size);
    if (size < *mapped && munmap((char *)base + size, *mapped - size) == 0)
        *mapped = size;
}
