#include "frames/source_table.h"

uint32_t wt_source_table_find(const wt_source_table *table, uint32_t code)
{
    uint32_t after = 0;
    for (uint32_t end = table->count; after < end;) {
        uint32_t middle = after + (end - after) / 2;
        if (table->items[middle].code <= code)
            after = middle + 1;
        else
            end = middle;
    }
    if (after == 0)
        return 0;

    const wt_source_block *block = &table->items[after - 1];
    uint32_t at = block->code;
    uint32_t source = block->source;
    for (int i = 0; i < WT_SOURCE_STEPS && (at += block->steps[i] & UINT8_MAX) <= code; i++)
        source += (uint32_t)(block->steps[i] >> 8) - WT_SOURCE_STEP_BIAS;
    return source;
}
