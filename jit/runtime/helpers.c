#include "jit/runtime/helpers.h"

#include "jit/runtime/instance.h"
#include "jit/runtime/traps.h"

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
        memmove(base + to, base + from, count);
}

static void memory_fill(wt_context *context, uint32_t to, int32_t byte, uint32_t count)
{
    if (require(wt_in_bounds(to, count, context->memory.size), WT_TRAP_MEMORY_BOUNDS))
        memset((uint8_t *)context->memory.base + to, byte, count);
}

static void memory_init(wt_context *context, uint32_t to, uint32_t from, uint32_t count,
                        uint32_t segment)
{
    require(wt_instance_copy_data(context->instance, segment, to, from, count),
            WT_TRAP_MEMORY_BOUNDS);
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
        memmove(target->elements + to, source->elements + from, count * sizeof(void *));
}

static void table_fill(wt_context *context, uint32_t to, void *value, uint32_t count,
                       uint32_t table)
{
    const wt_table *target = context->instance->tables[table];
    if (require(wt_in_bounds(to, count, target->size), WT_TRAP_TABLE_BOUNDS))
        for (uint32_t i = 0; i < count; i++)
            target->elements[to + i] = value;
}

static void table_init(wt_context *context, uint32_t to, uint32_t from, uint32_t count,
                       uint32_t segment, uint32_t table)
{
    require(wt_instance_copy_elements(context->instance, segment, table, to, from, count),
            WT_TRAP_TABLE_BOUNDS);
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
