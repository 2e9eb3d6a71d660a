#include "jit/runtime/helpers.h"

#include "jit/runtime/instance.h"
#include "jit/runtime/traps.h"

enum {
    CHUNK_ITEMS = 1 << 20
};

/* A part of a bulk operation, which is `left` bytes or elements from its end. */
typedef struct chunk {
    uint32_t offset, count, left;
    bool goes_down; /* as a copy to a higher, overlapping place must */
} chunk;

/* Ends early after an interrupt: the exit is going to unwind. */
WT_INLINE bool next_chunk(chunk *part)
{
    if (!part->left || (part->count && wt_this_thread.activation->unwinding))
        return false;
    uint32_t count = WT_MIN(part->left, (uint32_t)CHUNK_ITEMS);
    part->left -= count;
    part->offset = part->goes_down ? part->left : part->offset + part->count;
    part->count = count;
    return true;
}

WT_COLD static void move_in_chunks(char *to, const char *from, uint32_t count, size_t item_size)
{
    for (chunk part = {.left = count, .goes_down = to > from}; next_chunk(&part);)
        memmove(to + part.offset * item_size, from + part.offset * item_size,
                part.count * item_size);
}

/* Most moves are small, and must not pay for the loop. */
WT_INLINE void move_items(void *to, const void *from, uint32_t count, size_t item_size)
{
    if (wt_likely(count <= CHUNK_ITEMS))
        memmove(to, from, count * item_size);
    else
        move_in_chunks(to, from, count, item_size);
}

WT_COLD static void fill_in_chunks(uint8_t *to, int32_t byte, uint32_t count)
{
    for (chunk part = {.left = count}; next_chunk(&part);)
        memset(to + part.offset, byte, part.count);
}

static bool require(bool condition, wt_trap trap)
{
    if (wt_unlikely(!condition))
        wt_raise(wt_trap_error(trap));
    return condition;
}

static int32_t memory_grow(wt_context *context, uint32_t pages)
{
    return wt_memory_try_grow(context->instance->memory, pages);
}

static void memory_copy(wt_context *context, uint32_t to, uint32_t from, uint32_t count)
{
    uint8_t *base = context->memory.base;
    if (require(wt_in_bounds(WT_MAX(to, from), count, context->memory.size), WT_TRAP_MEMORY_BOUNDS))
        move_items(base + to, base + from, count, 1);
}

static void memory_fill(wt_context *context, uint32_t to, int32_t byte, uint32_t count)
{
    uint8_t *base = context->memory.base;
    if (!require(wt_in_bounds(to, count, context->memory.size), WT_TRAP_MEMORY_BOUNDS))
        return;
    if (wt_likely(count <= CHUNK_ITEMS))
        memset(base + to, byte, count);
    else
        fill_in_chunks(base + to, byte, count);
}

static void memory_init(wt_context *context, uint32_t to, uint32_t from, uint32_t count,
                        uint32_t segment)
{
    const wt_segment *data = &context->instance->data[segment];
    if (require(wt_in_bounds(to, count, context->memory.size) &&
                    wt_in_bounds(from, count, data->count),
                WT_TRAP_MEMORY_BOUNDS))
        move_items((uint8_t *)context->memory.base + to, (uint8_t *)data->items + from, count, 1);
}

static void data_drop(wt_context *context, uint32_t segment)
{
    context->instance->data[segment].count = 0;
}

static int32_t table_grow(wt_context *context, void *value, uint32_t count, uint32_t table)
{
    return wt_table_try_grow(context->instance->tables[table], count, value);
}

static void table_copy(wt_context *context, uint32_t to, uint32_t from, uint32_t count,
                       uint32_t to_table, uint32_t from_table)
{
    const wt_table *target = context->instance->tables[to_table];
    const wt_table *source = context->instance->tables[from_table];
    if (require(wt_in_bounds(to, count, target->size) && wt_in_bounds(from, count, source->size),
                WT_TRAP_TABLE_BOUNDS))
        move_items(target->elements + to, source->elements + from, count, sizeof(void *));
}

static void table_fill(wt_context *context, uint32_t to, void *value, uint32_t count,
                       uint32_t table)
{
    const wt_table *target = context->instance->tables[table];
    if (require(wt_in_bounds(to, count, target->size), WT_TRAP_TABLE_BOUNDS))
        for (chunk part = {.left = count}; next_chunk(&part);)
            for (uint32_t i = 0; i < part.count; i++)
                target->elements[to + part.offset + i] = value;
}

static void table_init(wt_context *context, uint32_t to, uint32_t from, uint32_t count,
                       uint32_t segment, uint32_t table)
{
    const wt_table *target = context->instance->tables[table];
    const wt_segment *elements = &context->instance->elements[segment];
    bool fits = wt_in_bounds(to, count, target->size) && wt_in_bounds(from, count, elements->count);
    /* A dropped segment's items are NULL. */
    if (require(fits, WT_TRAP_TABLE_BOUNDS) && count)
        move_items(target->elements + to, (void **)elements->items + from, count, sizeof(void *));
}

static void elem_drop(wt_context *context, uint32_t segment)
{
    wt_instance_drop_elements(context->instance, segment);
}

static wt_function *ref_func(wt_context *context, uint32_t index)
{
    return wt_instance_function_at(context->instance, index);
}

#define AS_INFO(name, text, signature, function) {text, signature, (wt_native *)(function)},
const wt_helper_info wt_helpers[WT_HELPER_COUNT] = {WT_HELPERS(AS_INFO)};
