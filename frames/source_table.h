/* Maps offsets in generated code to positions in whatever it was generated from. Nearly every
 * machine instruction has an entry, so entries are steps of two bytes, in searchable blocks. */
#ifndef WT_FRAMES_SOURCE_TABLE_H
#define WT_FRAMES_SOURCE_TABLE_H

#include "frames/vector.h"

enum {
    WT_SOURCE_STEPS = 12
};

/* In a step, the low byte moves the code offset, and the high byte, less this, the source. */
enum {
    WT_SOURCE_STEP_BIAS = 128
};

typedef struct wt_source_block {
    uint32_t code, source;
    uint16_t steps[WT_SOURCE_STEPS]; /* unused ones move neither */
} wt_source_block;

typedef WT_VECTOR(wt_source_block) wt_source_table;

/* Zeroed, it starts a new block. */
typedef struct wt_source_writer {
    uint32_t code, source; /* of the last entry */
    uint16_t *step, *end;
} wt_source_writer;

/* Says that the code from offset `code` on comes from `source`. Offsets never decrease. */
WT_INLINE void wt_source_table_add(wt_bailout *bailout, wt_source_table *table,
                                   wt_source_writer *writer, uint32_t code, uint32_t source)
{
    uint32_t code_step = code - writer->code;
    uint32_t source_step = source - writer->source + WT_SOURCE_STEP_BIAS;
    writer->code = code;
    writer->source = source;
    if (writer->step != writer->end && (code_step | source_step) <= UINT8_MAX) {
        *writer->step++ = (uint16_t)(code_step | source_step << 8);
        return;
    }
    wt_source_block *block = wt_vector_add(bailout, *table);
    block->code = code;
    block->source = source;
    for (int i = 0; i < WT_SOURCE_STEPS; i++)
        block->steps[i] = WT_SOURCE_STEP_BIAS << 8;
    writer->step = block->steps;
    writer->end = block->steps + WT_SOURCE_STEPS;
}

/* Gives 0 for code ahead of the first entry. Async-signal-safe. */
uint32_t wt_source_table_find(const wt_source_table *table, uint32_t code);

#endif
