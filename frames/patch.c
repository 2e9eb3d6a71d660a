#include "frames/patch.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frames/arch/cpu.h"
#include "frames/mapping.h"

/* The kernel never joins swapped pages to their neighbours, and a process may have only so many
 * mappings. So a segment is swapped in at most this many parts. */
enum {
    MAX_PARTS = 256
};

int wt_patch_open(wt_patch *patch, const wt_code_segment *segment, uint32_t begin, uint32_t end)
{
    size_t part = (size_t)sysconf(_SC_PAGESIZE);
    while (part * MAX_PARTS < segment->mapped)
        part *= 2;
    *patch = (wt_patch){.segment = segment, .begin = (uint32_t)(begin / part * part)};
    size_t size = WT_MIN(wt_align_up(end, part), segment->mapped) - patch->begin;
    if (!wt_mapping_grow(&patch->copy, &patch->size, size))
        return errno;
    wt_mapping_trim(patch->copy, &patch->size, size);
    if (patch->size != size) {
        munmap(patch->copy, patch->size);
        return ENOMEM;
    }
    memcpy(patch->copy, segment->base + patch->begin, size);
    return 0;
}

int wt_patch_commit(wt_patch *patch)
{
    uint8_t *pages = patch->segment->base + patch->begin;
    if (mprotect(patch->copy, patch->size, PROT_READ | PROT_EXEC) != 0 ||
        mremap(patch->copy, patch->size, patch->size, MREMAP_MAYMOVE | MREMAP_FIXED, pages) ==
            MAP_FAILED) {
        int failure = errno;
        munmap(patch->copy, patch->size);
        return failure;
    }
    wt_cpu_publish_code(pages, patch->size);
    return 0;
}
