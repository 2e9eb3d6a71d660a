#include "frames/code_segment.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "frames/arch/fixups.h"
#include "frames/arch/layout.h"
#include "frames/code_map.h"
#include "frames/mapping.h"

enum {
    STRETCH_BYTES = 512
};

void wt_code_segment_reserve(wt_bailout *bailout, wt_code_segment *segment, size_t size)
{
    /* Code is position-independent, so it may move until it is sealed. */
    void *base = segment->base;
    if (!wt_mapping_grow(&base, &segment->mapped, size))
        longjmp(bailout->jump, WT_BAIL_NO_MEMORY);
    segment->base = base;
}

static void resolve(wt_code_segment *segment, wt_code_link link)
{
    uint32_t target = segment->ranges.items[link.range].begin + link.entry;
    wt_link_write(segment->base + link.at, segment->base + target);
}

void wt_code_segment_append(wt_bailout *bailout, wt_code_segment *segment,
                            const wt_code_batch *batch)
{
    uint32_t start = (uint32_t)wt_align_up(segment->size, WT_BATCH_ALIGNMENT);
    size_t end = (size_t)start + batch->code.count;
    if (end > WT_MAX_CODE_BYTES)
        longjmp(bailout->jump, WT_BAIL_TOO_MUCH_CODE);
    wt_code_segment_reserve(bailout, segment, end);
    wt_vector_reserve(bailout, segment->ranges, batch->ranges.count);
    wt_vector_reserve(bailout, segment->sources, batch->sources.count);
    wt_vector_reserve(bailout, segment->forward_links, batch->links.count);

    memset(segment->base + segment->size, WT_PADDING_BYTE, start - segment->size);
    memcpy(segment->base + start, batch->code.items, batch->code.count);
    segment->size = (uint32_t)end;

    for (uint32_t i = 0; i < batch->ranges.count; i++) {
        wt_code_range range = batch->ranges.items[i];
        range.begin += start;
        range.return_at += start;
        range.data_at += start;
        segment->ranges.items[segment->ranges.count++] = range;
    }
    for (uint32_t i = 0; i < batch->sources.count; i++) {
        wt_source_block *block = &segment->sources.items[segment->sources.count++];
        *block = batch->sources.items[i];
        block->code += start;
    }
    for (uint32_t i = 0; i < batch->links.count; i++) {
        wt_code_link link = batch->links.items[i];
        link.at += start;
        if (link.range < segment->ranges.count)
            resolve(segment, link);
        else
            segment->forward_links.items[segment->forward_links.count++] = link;
    }
}

static uint32_t find_range_from(const wt_code_segment *segment, uint32_t index, uint32_t offset)
{
    while (index + 1 < segment->ranges.count && segment->ranges.items[index + 1].begin <= offset)
        index++;
    return index;
}

static bool index_ranges(wt_code_segment *segment)
{
    uint32_t stretches = segment->size / STRETCH_BYTES + 1;
    segment->range_index = malloc(stretches * sizeof *segment->range_index);
    if (!segment->range_index)
        return false;
    for (uint32_t i = 0, range = 0; i < stretches; i++)
        segment->range_index[i] = range = find_range_from(segment, range, i * STRETCH_BYTES);
    return true;
}

int wt_code_segment_seal(wt_code_segment *segment)
{
    for (uint32_t i = 0; i < segment->forward_links.count; i++)
        resolve(segment, segment->forward_links.items[i]);
    free(segment->forward_links.items);
    memset(&segment->forward_links, 0, sizeof segment->forward_links);

    size_t used = wt_whole_pages(segment->size);
    if (used < segment->mapped && munmap(segment->base + used, segment->mapped - used) == 0)
        segment->mapped = used;
    if (mprotect(segment->base, segment->mapped, PROT_READ | PROT_EXEC) != 0)
        return errno;
    __builtin___clear_cache((char *)segment->base, (char *)segment->base + segment->size);

    if (!index_ranges(segment) ||
        !wt_code_map_add(segment, (uintptr_t)segment->base, segment->size))
        return ENOMEM;
    return 0;
}

void wt_code_segment_destroy(wt_code_segment *segment)
{
    if (segment->range_index)
        wt_code_map_remove((uintptr_t)segment->base, segment->size);
    if (segment->base)
        munmap(segment->base, segment->mapped);
    free(segment->ranges.items);
    free(segment->forward_links.items);
    free(segment->sources.items);
    free(segment->range_index);
}

wt_code_location wt_code_locate(uintptr_t address)
{
    const wt_code_segment *segment = wt_code_map_find(address);
    if (!segment)
        return (wt_code_location){0};
    uint32_t offset = (uint32_t)(address - (uintptr_t)segment->base);
    if (offset < segment->ranges.items[0].begin || offset >= segment->size)
        return (wt_code_location){0};
    uint32_t index = find_range_from(segment, segment->range_index[offset / STRETCH_BYTES], offset);
    return (wt_code_location){segment, &segment->ranges.items[index], offset};
}
