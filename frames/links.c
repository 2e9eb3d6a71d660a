#include "frames/links.h"

#include <stdlib.h>

#include "frames/arch/fixups.h"

/* A link can always reach across its own batch and the island after it. */
#define MAX_ISLAND_BYTES (WT_LINK_REACH - WT_MAX_BATCH_BYTES - WT_BATCH_ALIGNMENT)

/* As a link's entry: it stands for its batch's patch sites, which need a thunk but are not written.
 */
enum {
    FOR_PATCH_SITES = 0
};

static bool reaches(uint32_t from, uint32_t to, int64_t reach)
{
    return llabs((int64_t)to - from) < reach;
}

static uint32_t target_of(const wt_code_segment *segment, wt_code_link link)
{
    return segment->ranges.items[link.range].begin +
           (link.entry == FOR_PATCH_SITES ? WT_NORMAL_ENTRY_AT : link.entry);
}

WT_INLINE bool resolve(wt_code_segment *segment, wt_code_link link)
{
    if (link.range >= segment->ranges.count || link.entry == FOR_PATCH_SITES)
        return false;
    uint32_t target = target_of(segment, link);
    bool is_limited = segment->direct_reach && link.entry == WT_NORMAL_ENTRY_AT;
    if (!reaches(link.at, target, is_limited ? segment->direct_reach : WT_LINK_REACH))
        return false;
    wt_link_write(segment->base + link.at, segment->base + target);
    return true;
}

void wt_links_add(wt_bailout *bailout, wt_code_segment *segment, const wt_code_batch *batch,
                  uint32_t start)
{
    wt_vector_reserve(bailout, segment->open_links, batch->links.count + WT_PROBE_COUNT);
    if (segment->probes && !reaches(0, segment->size + WT_SPARE_CODE_BYTES, WT_LINK_REACH))
        for (uint32_t i = 0; i < WT_PROBE_COUNT; i++)
            segment->open_links.items[segment->open_links.count++] =
                (wt_code_link){start, segment->probes + i, FOR_PATCH_SITES};
    for (uint32_t i = 0; i < batch->links.count; i++) {
        wt_code_link link = batch->links.items[i];
        link.at += start;
        if (!resolve(segment, link))
            segment->open_links.items[segment->open_links.count++] = link;
    }
}

static int compare_targets(const void *left, const void *right)
{
    const wt_code_link *a = left;
    const wt_code_link *b = right;
    return a->range != b->range ? a->range - b->range : a->entry - b->entry;
}

static void add_island(wt_bailout *bailout, wt_code_segment *segment, wt_code_link *links,
                       uint32_t count)
{
    uint32_t begin = segment->size;
    qsort(links, count, sizeof *links, compare_targets);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || compare_targets(&links[i - 1], &links[i]) != 0) {
            wt_code_link thunk = links[i];
            thunk.at = segment->size;
            if (thunk.at + WT_THUNK_BYTES > WT_MIN(begin + MAX_ISLAND_BYTES, WT_MAX_CODE_BYTES))
                longjmp(bailout->jump, WT_BAIL_TOO_MUCH_CODE);
            wt_code_segment_reserve(bailout, segment, segment->size += WT_THUNK_BYTES);
            *wt_vector_add(bailout, segment->thunks) = thunk;
            if (thunk.entry == FOR_PATCH_SITES)
                *wt_vector_add(bailout, segment->probe_thunks) = thunk;
        }
        if (links[i].entry != FOR_PATCH_SITES)
            wt_link_write(segment->base + links[i].at,
                          segment->base + segment->size - WT_THUNK_BYTES);
    }
    *wt_vector_add(bailout, segment->islands) = (wt_code_range){.begin = begin,
                                                                .return_at = segment->size,
                                                                .data_at = segment->size,
                                                                .kind = WT_CODE_THUNK};
}

static void close_links(wt_bailout *bailout, wt_code_segment *segment)
{
    wt_code_link *links = segment->open_links.items;
    uint32_t far = 0;
    for (uint32_t i = 0; i < segment->open_links.count; i++)
        if (!resolve(segment, links[i]))
            links[far++] = links[i];
    if (far)
        add_island(bailout, segment, links, far);
    segment->open_links.count = 0;
}

void wt_links_make_way(wt_bailout *bailout, wt_code_segment *segment, size_t size)
{
    if (size > WT_MAX_BATCH_BYTES)
        longjmp(bailout->jump, WT_BAIL_RANGE_TOO_LARGE);
    if (segment->open_links.count &&
        segment->size + size - segment->open_links.items[0].at > WT_MAX_BATCH_BYTES)
        close_links(bailout, segment);
}

uint32_t wt_links_way_to(const wt_code_segment *segment, uint32_t site, uint32_t probe)
{
    uint32_t way = segment->ranges.items[probe].begin + WT_NORMAL_ENTRY_AT;
    for (uint32_t i = 0; !reaches(site, way, WT_LINK_REACH) && i < segment->probe_thunks.count; i++)
        if (segment->probe_thunks.items[i].range == probe)
            way = segment->probe_thunks.items[i].at;
    assert(reaches(site, way, WT_LINK_REACH));
    return way;
}

void wt_links_finish(wt_bailout *bailout, wt_code_segment *segment)
{
    close_links(bailout, segment);
    free(segment->open_links.items);
    segment->open_links.items = NULL;
    segment->open_links.capacity = 0;
    for (uint32_t i = 0; i < segment->thunks.count; i++) {
        wt_code_link thunk = segment->thunks.items[i];
        wt_thunk_write(segment->base + thunk.at, segment->base + target_of(segment, thunk));
    }
}
