#include "frames/assembler.h"

#include <stdlib.h>

#include "frames/arch/encode.h"

/* Code is copied in pieces of this size, which may run over the end of what is wanted. */
enum {
    COPY_BYTES = 64
};
enum {
    FIRST_BUFFER_BYTES = 4 * WT_ASM_SLACK
};

void wt_asm_reset(wt_asm *a)
{
    a->pos = a->start;
    a->jumps.count = a->labels.count = a->links.count = a->distances.count = a->literals.count = 0;
    wt_asm_reserve(a);
    a->last_mark = a->marks;
    *a->last_mark = (wt_asm_mark){0};
}

void wt_asm_destroy(wt_asm *a)
{
    free(a->start);
    free(a->marks);
    free(a->jumps.items);
    free(a->labels.items);
    free(a->links.items);
    free(a->distances.items);
    free(a->literals.items);
}

void wt_asm_grow(wt_asm *a)
{
    size_t used = wt_asm_offset(a);
    if (used >= WT_MAX_CODE_BYTES)
        longjmp(a->bailout->jump, WT_BAIL_TOO_MUCH_CODE);
    size_t size = WT_MIN(2 * used + FIRST_BUFFER_BYTES, WT_MAX_CODE_BYTES);
    uint8_t *start = wt_array_move(a->start, used, size + WT_ASM_SLACK + COPY_BYTES);
    if (!start)
        longjmp(a->bailout->jump, WT_BAIL_NO_MEMORY);
    a->start = start;
    a->pos = start + used;
    a->limit = start + size;

    /* No two marks have the same offset, so there are never more than there are bytes. */
    size_t last_mark = (size_t)(a->last_mark - a->marks);
    wt_asm_mark *marks = wt_array_move(a->marks, (last_mark + 1) * sizeof *marks,
                                       (size + WT_ASM_SLACK + 1) * sizeof *marks);
    if (!marks)
        longjmp(a->bailout->jump, WT_BAIL_NO_MEMORY);
    a->marks = marks;
    a->last_mark = marks + last_mark;
}

wt_label wt_asm_add_literal(wt_asm *a, uint64_t low, uint64_t high)
{
    enum {
        MAX_SEARCHED = 32
    };
    for (uint32_t i = a->literals.count, last = i - WT_MIN(i, MAX_SEARCHED); i-- > last;)
        if (a->literals.items[i].low == low && a->literals.items[i].high == high)
            return a->literals.items[i].label;
    wt_label label = wt_asm_new_label(a);
    *wt_vector_add(a->bailout, a->literals) = (wt_asm_literal){low, high, label};
    return label;
}

static void emit_literals(wt_asm *a)
{
    wt_asm_reserve(a);
    wt_emit_alignment(a, a->literals.items[0].label);
    for (uint32_t i = 0; i < a->literals.count; i++) {
        const wt_asm_literal *literal = &a->literals.items[i];
        wt_asm_reserve(a);
        wt_asm_bind(a, literal->label);
        wt_store64(a->pos, literal->low);
        wt_store64(a->pos + sizeof literal->low, literal->high);
        a->pos += sizeof literal->low + sizeof literal->high;
    }
}

/* One pass is enough: a jump that fits before the others shrink also fits afterwards. */
static void shorten_jumps(wt_asm *a, uint32_t origin)
{
    wt_vector_reserve(a->bailout, a->jumps, 1);
    const wt_asm_point *labels = a->labels.items;
    wt_asm_jump *end = a->jumps.items + a->jumps.count;
    uint32_t saved = 0;
    for (wt_asm_jump *jump = a->jumps.items; jump < end; jump++) {
        int32_t distance = (int32_t)(labels[jump->target].at - jump->at);
        jump->saved_before = saved;
        jump->size = wt_jump_size(jump, origin + jump->at - saved, distance);
        saved += jump->reserved - jump->size;
    }
    end->saved_before = saved;
}

WT_INLINE uint32_t final_offset(const wt_asm_jump *jumps, wt_asm_point point)
{
    return point.at - jumps[point.jumps].saved_before;
}

WT_INLINE void copy_code(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t done = 0;
    do
        memcpy(to + done, from + done, COPY_BYTES);
    while ((done += COPY_BYTES) < size);
}

static void write_code(const wt_asm *a, uint8_t *out)
{
    const uint8_t *in = a->start;
    const wt_asm_point *labels = a->labels.items;
    const wt_asm_jump *jumps = a->jumps.items;
    const wt_asm_jump *end = jumps + a->jumps.count;
    uint32_t copied = 0;
    for (const wt_asm_jump *jump = jumps; jump < end; jump++) {
        uint8_t *shifted = out - jump->saved_before;
        copy_code(shifted + copied, in + copied, jump->at - copied);
        wt_jump_write(jump, in + jump->at, shifted + jump->at,
                      out + final_offset(jumps, labels[jump->target]));
        copied = jump->at + jump->reserved;
    }
    copy_code(out + (copied - end->saved_before), in + copied, wt_asm_offset(a) - copied);

    for (uint32_t i = 0; i < a->distances.count; i++) {
        const wt_asm_distance *field = &a->distances.items[i];
        wt_store32(out + final_offset(jumps, field->point),
                   final_offset(jumps, labels[field->to]) -
                       final_offset(jumps, labels[field->from]));
    }
}

static void write_links(const wt_asm *a, wt_code_batch *batch, uint32_t origin)
{
    wt_vector_reserve(a->bailout, batch->links, a->links.count);
    for (uint32_t i = 0; i < a->links.count; i++) {
        const wt_asm_link *link = &a->links.items[i];
        batch->links.items[batch->links.count++] = (wt_code_link){
            origin + final_offset(a->jumps.items, link->point), link->range, link->entry};
    }
}

static void write_sources(const wt_asm *a, wt_code_batch *batch, uint32_t origin)
{
    const wt_asm_jump *jumps = a->jumps.items;
    const wt_asm_mark *end = a->last_mark + 1;
    wt_source_writer writer = batch->source_writer;
    for (const wt_asm_mark *mark = a->marks; mark < end; mark++)
        wt_source_table_add(a->bailout, &batch->sources, &writer,
                            origin + final_offset(jumps, mark->point), mark->source);
    batch->source_writer = writer;
}

void wt_asm_flush(wt_asm *a, wt_code_batch *batch)
{
    uint32_t origin = batch->code.count;
    if ((size_t)origin + wt_asm_offset(a) > WT_MAX_CODE_BYTES)
        longjmp(a->bailout->jump, WT_BAIL_TOO_MUCH_CODE);
    wt_vector_reserve(a->bailout, batch->code, wt_asm_offset(a) + COPY_BYTES);
    shorten_jumps(a, origin);
    write_code(a, batch->code.items + origin);
    write_links(a, batch, origin);
    write_sources(a, batch, origin);
    batch->code.count += final_offset(a->jumps.items, wt_asm_here(a));
}

void wt_asm_end_range(wt_asm *a, wt_code_batch *batch, wt_label data_at)
{
    if (a->literals.count)
        emit_literals(a);
    uint32_t origin = batch->code.count;
    wt_asm_flush(a, batch);
    wt_code_range *range = &batch->ranges.items[batch->ranges.count - 1];
    range->return_at = origin + final_offset(a->jumps.items, a->return_at);
    range->popped_bytes = (uint16_t)a->popped_bytes;
    range->data_at = origin + final_offset(a->jumps.items, a->labels.items[data_at]);
}
