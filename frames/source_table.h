/* Maps offsets in generated code to positions in whatever it was generated from. Nearly every
 * machine instruction has an entry, so entries are steps of two bytes, in searchable blocks. */
#ifndef WT_FRAMES_SOURCE_TABLE_H
#define WT_FRAMES_SOURCE_TABLE_H

#include "frames/vector.h"

enum {
    WT_SOURCE_STEPS = 12
};

typedef struct wt_source_block {
    uint32_t code, source;
    struct {
        uint8_t code;
        int8_t source;
    } steps[WT_SOURCE_STEPS]; /* unused ones are zero */
} wt_source_block;

typedef WT_VECTOR(wt_source_block) wt_source_table;

/* The last entry written. Zeroed, it starts a new block. */
typedef struct wt_source_cursor {
    uint32_t code, source, steps_left;
} wt_source_cursor;

/* Says that the code from offset `code` on comes from `source`. Offsets never decrease. */
WT_INLINE void wt_source_table_add(wt_bailout *bailout, wt_source_table *table,
                                   wt_source_cursor *last, uint32_t code, uint32_t source)
{
    uint32_t code_step = code - last->code;
    uint32_t source_step = source - last->source;
    if (wt_likely(last->steps_left && (code_step | (source_step + 128)) <= UINT8_MAX)) {
        wt_source_block *block = &table->items[table->count - 1];
        uint32_t step = WT_SOURCE_STEPS - last->steps_left--;
        block->steps[step].code = (uint8_t)code_step;
        block->steps[step].source = (int8_t)source_step;
    } else {
        *wt_vector_add(bailout, *table) = (wt_source_block){.code = code, .source = source};
        last->steps_left = WT_SOURCE_STEPS;
    }
    last->code = code;
    last->source = source;
}

/* Gives 0 for code ahead of the first entry. Async-signal-safe. */
uint32_t wt_source_table_find(const wt_source_table *table, uint32_t code);

#endif
