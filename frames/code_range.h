/* A code range is one function or stub. Every range has the same outline, which is all that the
 * iterators need to know about it:
 *
 *     checked entry | normal entry, frame record | patch site | body | patch site | return |
 *     out-of-line code | tables and padding
 *
 * Ranges are written into batches, on any thread, and batches are then joined into a segment. */
#ifndef WT_FRAMES_CODE_RANGE_H
#define WT_FRAMES_CODE_RANGE_H

#include <wasmtrail/frames.h>

#include "frames/source_table.h"

/* Offsets count from the start of the batch or segment. A range ends where the next begins. */
typedef struct wt_code_range {
    uint32_t begin;
    uint32_t return_at;    /* the only return instruction */
    uint32_t data_at;      /* the end of the instructions */
    uint16_t popped_bytes; /* of stack arguments, by the return */
    uint8_t kind;          /* wt_code_kind */
    uint8_t reason;        /* wt_exit_reason */
} wt_code_range;

/* A call or jump to another range, which is known by its index in the segment. */
typedef struct wt_code_link {
    uint32_t at;
    uint32_t range : 27;
    uint32_t entry : 5; /* the offset in that range */
} wt_code_link;

/* In a segment. */
enum {
    WT_MAX_CODE_BYTES = 1 << 30
};

/* Batches are placed at multiples of this, so nothing in them can be aligned further. */
enum {
    WT_BATCH_ALIGNMENT = 64
};

/* Zeroed memory is an empty batch. */
typedef struct wt_code_batch {
    WT_VECTOR(uint8_t) code;
    WT_VECTOR(wt_code_range) ranges;
    WT_VECTOR(wt_code_link) links;
    wt_source_table sources;
    wt_source_writer source_writer;
} wt_code_batch;

/* Keeps the memory for reuse. */
void wt_code_batch_clear(wt_code_batch *batch);
void wt_code_batch_destroy(wt_code_batch *batch);

/* Pads the batch and starts a range. The caller appends its code, and then sets `return_at` and
 * `data_at`. The pointer is good until the next range. */
wt_code_range *wt_code_batch_begin_range(wt_bailout *bailout, wt_code_batch *batch,
                                         wt_code_kind kind, wt_exit_reason reason);

#endif
