/* The portable half of the assembler: a buffer, labels, and all that must wait for a flush.
 *
 * A jump takes its longest form in the buffer. The flush gives each its shortest while it copies
 * the code into a batch, so a position is remembered as a point: an offset, and the number of
 * jumps before it. */
#ifndef WT_FRAMES_ASSEMBLER_H
#define WT_FRAMES_ASSEMBLER_H

#include "frames/code_range.h"

typedef uint32_t wt_label;

typedef struct wt_asm_point {
    uint32_t at, jumps;
} wt_asm_point;

/* A jump or an alignment: see arch/fixups.h. */
typedef struct wt_asm_jump {
    uint32_t at;
    wt_label target;
    uint32_t saved_before; /* by shortening the jumps before it; set by the flush */
    uint8_t condition, reserved, size;
} wt_asm_jump;

typedef struct wt_asm_mark {
    wt_asm_point point;
    uint32_t source;
} wt_asm_mark;

typedef struct wt_asm_link {
    wt_asm_point point;
    uint32_t range, entry;
} wt_asm_link;

/* A 32-bit field that holds the distance from one label to another. */
typedef struct wt_asm_distance {
    wt_asm_point point;
    wt_label from, to;
} wt_asm_distance;

/* A constant that follows the range's instructions, aligned to its size. */
typedef struct wt_asm_literal {
    uint64_t low, high;
    wt_label label;
} wt_asm_literal;

typedef struct wt_asm {
    uint8_t *pos, *limit, *start;
    uint32_t cpu_features; /* see arch/cpu.h */
    wt_bailout *bailout;
    wt_asm_mark *last_mark, *marks;
    WT_VECTOR(wt_asm_jump) jumps;
    WT_VECTOR(wt_asm_point) labels;
    WT_VECTOR(wt_asm_link) links;
    WT_VECTOR(wt_asm_distance) distances;
    WT_VECTOR(wt_asm_literal) literals;
    wt_asm_point return_at;
    uint32_t popped_bytes;
} wt_asm;

/* Encoders do not check for room. This many bytes may follow each wt_asm_reserve(). */
enum {
    WT_ASM_SLACK = 2048
};

/* A zeroed wt_asm with its bailout and features set is ready for this. */
void wt_asm_reset(wt_asm *a);
void wt_asm_destroy(wt_asm *a);

WT_COLD void wt_asm_grow(wt_asm *a);

WT_INLINE void wt_asm_reserve(wt_asm *a)
{
    if (wt_unlikely(a->pos >= a->limit))
        wt_asm_grow(a);
}

WT_INLINE uint32_t wt_asm_offset(const wt_asm *a)
{
    return (uint32_t)(a->pos - a->start);
}

WT_INLINE wt_asm_point wt_asm_here(const wt_asm *a)
{
    return (wt_asm_point){wt_asm_offset(a), a->jumps.count};
}

/* Every label that is used must be bound before the flush. */
WT_INLINE wt_label wt_asm_new_label(wt_asm *a)
{
    wt_vector_reserve(a->bailout, a->labels, 1);
    return a->labels.count++;
}

WT_INLINE void wt_asm_bind(wt_asm *a, wt_label label)
{
    a->labels.items[label] = wt_asm_here(a);
}

WT_INLINE wt_label wt_asm_label_here(wt_asm *a)
{
    wt_label label = wt_asm_new_label(a);
    wt_asm_bind(a, label);
    return label;
}

/* The code that follows comes from `source`. A mark that no code followed is overwritten. */
WT_INLINE void wt_asm_mark_source(wt_asm *a, uint32_t source)
{
    wt_asm_point here = wt_asm_here(a);
    wt_asm_mark *mark = a->last_mark + (a->last_mark->point.at != here.at);
    *mark = (wt_asm_mark){here, source};
    a->last_mark = mark;
}

/* Drops the last instruction, after which no label has been bound. What replaces it belongs to
 * the newest source. */
WT_INLINE void wt_asm_take_back(wt_asm *a, unsigned size)
{
    uint32_t source = a->last_mark->source;
    a->pos -= size;
    a->last_mark -= a->last_mark->point.at > wt_asm_offset(a);
    wt_asm_mark_source(a, source);
}

WT_INLINE void wt_asm_add_jump(wt_asm *a, unsigned condition, wt_label target, unsigned reserved)
{
    *wt_vector_add(a->bailout, a->jumps) = (wt_asm_jump){
        .at = wt_asm_offset(a), .target = target, .condition = condition, .reserved = reserved};
    a->pos += reserved;
}

/* The 32 bits that follow will lead to offset `entry` of a range. */
WT_INLINE void wt_asm_add_link(wt_asm *a, uint32_t range, uint32_t entry)
{
    *wt_vector_add(a->bailout, a->links) = (wt_asm_link){wt_asm_here(a), range, entry};
    a->pos += sizeof(uint32_t);
}

WT_INLINE void wt_asm_add_distance(wt_asm *a, wt_label from, wt_label to)
{
    *wt_vector_add(a->bailout, a->distances) = (wt_asm_distance){wt_asm_here(a), from, to};
    a->pos += sizeof(uint32_t);
}

/* Gives the label of these 16 bytes. */
wt_label wt_asm_add_literal(wt_asm *a, uint64_t low, uint64_t high);

/* The instruction that follows is the range's return. In a range that has none, mark its end. */
WT_INLINE void wt_asm_mark_return(wt_asm *a, uint32_t popped_bytes)
{
    a->return_at = wt_asm_here(a);
    a->popped_bytes = popped_bytes;
}

/* Resets the assembler for a new last range of the batch. */
WT_INLINE void wt_asm_begin_range(wt_asm *a, wt_code_batch *batch, wt_code_kind kind,
                                  wt_exit_reason reason)
{
    wt_asm_reset(a);
    wt_code_batch_begin_range(a->bailout, batch, kind, reason);
}

/* Appends the finished code to the batch's last range. */
void wt_asm_flush(wt_asm *a, wt_code_batch *batch);

/* The same for the last code of that range, which has its return, its literals, and at `data_at`
 * the end of its instructions. */
void wt_asm_end_range(wt_asm *a, wt_code_batch *batch, wt_label data_at);

#endif
