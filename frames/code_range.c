#include "frames/code_range.h"

#include <stdlib.h>

#include "frames/arch/layout.h"

void wt_code_batch_clear(wt_code_batch *batch)
{
    batch->code.count = batch->ranges.count = batch->links.count = batch->sources.count = 0;
    batch->source_writer = (wt_source_writer){0};
}

void wt_code_batch_destroy(wt_code_batch *batch)
{
    free(batch->code.items);
    free(batch->ranges.items);
    free(batch->links.items);
    free(batch->sources.items);
}

wt_code_range *wt_code_batch_begin_range(wt_bailout *bailout, wt_code_batch *batch,
                                         wt_code_kind kind, wt_exit_reason reason)
{
    /* Most calls skip the check, so it is the normal entry that is aligned. */
    size_t entry = wt_align_up(batch->code.count + WT_NORMAL_ENTRY_AT, WT_ENTRY_ALIGNMENT);
    wt_vector_reserve(bailout, batch->code, WT_ENTRY_ALIGNMENT);
    memset(batch->code.items + batch->code.count, WT_PADDING_BYTE, WT_ENTRY_ALIGNMENT);
    batch->code.count = (uint32_t)(entry - WT_NORMAL_ENTRY_AT);

    wt_code_range *range = wt_vector_add(bailout, batch->ranges);
    *range = (wt_code_range){.begin = batch->code.count, .kind = kind, .reason = reason};
    return range;
}
