#include "frames/code_segment.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "frames/arch/cpu.h"
#include "frames/arch/layout.h"
#include "frames/code_map.h"
#include "frames/links.h"
#include "frames/mapping.h"
#include "frames/patch.h"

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

static wt_code_range moved(wt_code_range range, uint32_t distance)
{
    range.begin += distance;
    range.return_at += distance;
    range.data_at += distance;
    return range;
}

void wt_code_segment_append(wt_bailout *bailout, wt_code_segment *segment,
                            const wt_code_batch *batch)
{
    wt_links_make_way(bailout, segment, batch->code.count);
    uint32_t start = (uint32_t)wt_align_up(segment->size, WT_BATCH_ALIGNMENT);
    size_t end = (size_t)start + batch->code.count;
    if (end > WT_MAX_CODE_BYTES)
        longjmp(bailout->jump, WT_BAIL_TOO_MUCH_CODE);
    wt_code_segment_reserve(bailout, segment, end);
    wt_vector_reserve(bailout, segment->ranges, batch->ranges.count);
    wt_vector_reserve(bailout, segment->sources, batch->sources.count);

    memset(segment->base + segment->size, WT_PADDING_BYTE, start - segment->size);
    memcpy(segment->base + start, batch->code.items, batch->code.count);
    segment->size = (uint32_t)end;

    for (uint32_t i = 0; i < batch->ranges.count; i++)
        segment->ranges.items[segment->ranges.count++] = moved(batch->ranges.items[i], start);
    for (uint32_t i = 0; i < batch->sources.count; i++) {
        wt_source_block *block = &segment->sources.items[segment->sources.count++];
        *block = batch->sources.items[i];
        block->code += start;
    }
    wt_links_add(bailout, segment, batch, start);
}

static uint32_t find_range_from(const wt_code_segment *segment, uint32_t index, uint32_t offset)
{
    uint32_t count = __atomic_load_n(&segment->ranges.count, __ATOMIC_ACQUIRE);
    while (index + 1 < count && segment->ranges.items[index + 1].begin <= offset)
        index++;
    return index;
}

static bool index_ranges(wt_code_segment *segment)
{
    uint32_t stretches = (uint32_t)(segment->mapped / STRETCH_BYTES);
    segment->range_index = malloc(stretches * sizeof *segment->range_index);
    if (!segment->range_index)
        return false;
    for (uint32_t i = 0, range = 0; i < stretches; i++)
        segment->range_index[i] = range = find_range_from(segment, range, i * STRETCH_BYTES);
    return true;
}

int wt_code_segment_seal(wt_bailout *bailout, wt_code_segment *segment)
{
    wt_links_finish(bailout, segment);
    size_t room = segment->size + (segment->probes ? WT_SPARE_CODE_BYTES : 0);
    wt_code_segment_reserve(bailout, segment, room);
    wt_vector_reserve(bailout, segment->ranges, segment->probes ? WT_SPARE_RANGES : 0);
    wt_mapping_trim(segment->base, &segment->mapped, room);
    if (mprotect(segment->base, segment->mapped, PROT_READ | PROT_EXEC) != 0)
        return errno;
    wt_cpu_publish_code(segment->base, segment->size);

    if (!index_ranges(segment) ||
        !wt_code_map_add(segment, (uintptr_t)segment->base, segment->mapped))
        return ENOMEM;
    return 0;
}

int wt_code_segment_extend(wt_code_segment *segment, const wt_code_batch *batch)
{
    assert(batch->ranges.count == 1 && batch->links.count == 0);
    uint32_t start = (uint32_t)wt_align_up(segment->size, WT_BATCH_ALIGNMENT);
    uint32_t end = start + batch->code.count;
    if (end > segment->mapped || segment->ranges.count == segment->ranges.capacity)
        return ENOSPC;
    wt_patch patch;
    int failure = wt_patch_open(&patch, segment, segment->size, end);
    if (failure)
        return failure;
    memset(wt_patch_at(&patch, segment->size), WT_PADDING_BYTE, start - segment->size);
    memcpy(wt_patch_at(&patch, start), batch->code.items, batch->code.count);
    segment->ranges.items[segment->ranges.count] = moved(batch->ranges.items[0], start);
    failure = wt_patch_commit(&patch);
    if (!failure) {
        __atomic_store_n(&segment->ranges.count, segment->ranges.count + 1, __ATOMIC_RELEASE);
        __atomic_store_n(&segment->size, end, __ATOMIC_RELEASE);
    }
    return failure;
}

void wt_code_segment_destroy(wt_code_segment *segment)
{
    if (segment->range_index)
        wt_code_map_remove((uintptr_t)segment->base, segment->mapped);
    if (segment->base)
        munmap(segment->base, segment->mapped);
    free(segment->ranges.items);
    free(segment->islands.items);
    free(segment->open_links.items);
    free(segment->thunks.items);
    free(segment->probe_thunks.items);
    free(segment->sources.items);
    free(segment->range_index);
    free(segment->hooks);
}

uint32_t wt_code_range_end(const wt_code_segment *segment, const wt_code_range *range)
{
    if (range->kind == WT_CODE_THUNK)
        return range->data_at;
    uint32_t end =
        range + 1 < segment->ranges.items + segment->ranges.count ? range[1].begin : segment->size;
    for (uint32_t i = 0; i < segment->islands.count; i++)
        if (segment->islands.items[i].begin > range->begin)
            end = WT_MIN(end, segment->islands.items[i].begin);
    return end;
}

wt_code_location wt_code_locate(uintptr_t address)
{
    const wt_code_segment *segment = wt_code_map_find(address);
    if (!segment)
        return (wt_code_location){0};
    uint32_t offset = (uint32_t)(address - (uintptr_t)segment->base);
    if (offset < segment->ranges.items[0].begin ||
        offset >= __atomic_load_n(&segment->size, __ATOMIC_ACQUIRE))
        return (wt_code_location){0};
    for (uint32_t i = 0; i < segment->islands.count; i++) {
        const wt_code_range *island = &segment->islands.items[i];
        if (offset >= island->begin && offset < island->data_at)
            return (wt_code_location){segment, island, offset};
    }
    uint32_t index = find_range_from(segment, segment->range_index[offset / STRETCH_BYTES], offset);
    return (wt_code_location){segment, &segment->ranges.items[index], offset};
}
