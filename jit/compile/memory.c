/* Loads, stores and the other instructions on linear memory. */
#include "jit/compile/calls.h"
#include "jit/compile/stack.h"
#include "jit/compile/vectors.h"
#include "jit/module/limits.h"

enum {
    MAX_CHUNKS = 4,
    MIN_CHUNK_BYTES = 4,
    MAX_CHUNK_BYTES = 16
};

static const wt_type three_i32s[] = {WT_I32, WT_I32, WT_I32};

WT_INLINE wt_operand memory_size_field(void)
{
    return wt_context_field(offsetof(wt_context, memory.size));
}

static void read_memory_index(wt_compiler *c)
{
    wt_read_index(&c->in, c->module->memories.count, "memory");
}

WT_INLINE uint32_t read_offset(wt_compiler *c, unsigned size)
{
    wt_memarg memarg = wt_read_memarg(&c->in);
    wt_check_index(&c->in, memarg.memory, c->module->memories.count, "memory");
    if (wt_unlikely(memarg.alignment > (unsigned)__builtin_ctz(size)))
        wt_reject(&c->in, "alignment must not be larger than natural");
    if (wt_unlikely(memarg.offset > UINT32_MAX))
        wt_reject(&c->in, "offset out of range");
    return (uint32_t)memarg.offset;
}

/* `index` is an i32 in a register, or an immediate. An address may be in the scratch register,
 * which spilling destroys: so choose every register first, and use the address at once. */

static wt_reg sum_in_scratch(wt_compiler *c, wt_operand index, uint64_t offset)
{
    if (wt_is_immediate(index))
        wt_emit_constant(&c->code, WT_I64, WT_SCRATCH_REG,
                         (int64_t)(offset + (uint32_t)wt_immediate_value(index)));
    else
        wt_emit_sum_in_scratch(&c->code, wt_operand_tag(index), offset);
    return WT_SCRATCH_REG;
}

/* With guard pages there is nothing to emit: the access faults. */
WT_INLINE void check_bounds(wt_compiler *c, wt_operand index, uint64_t end)
{
    if (wt_likely(!c->checks_bounds))
        return;
    wt_operand sum = wt_register(sum_in_scratch(c, index, end));
    wt_emit_jump_if(&c->code, wt_emit_compare(&c->code, WT_ABOVE, true, sum, memory_size_field()),
                    wt_trap_label(c, WT_TRAP_MEMORY_BOUNDS));
}

WT_INLINE wt_operand heap_address(wt_compiler *c, wt_operand index, uint64_t offset)
{
    uint64_t known = offset + (wt_is_immediate(index) ? (uint32_t)wt_immediate_value(index) : 0);
    if (wt_unlikely(known > INT32_MAX))
        return wt_emit_heap_address(&c->code, &c->heap_bases, sum_in_scratch(c, index, offset), 0);
    if (wt_is_immediate(index))
        return wt_address(WT_MEMORY_REG, (int32_t)known);
    return wt_emit_heap_address(&c->code, &c->heap_bases, wt_operand_tag(index), (int32_t)known);
}

WT_INLINE wt_operand checked_address(wt_compiler *c, wt_operand index, uint64_t offset,
                                     unsigned size)
{
    check_bounds(c, index, offset + size);
    return heap_address(c, index, offset);
}

WT_INLINE void load(wt_compiler *c, wt_type type, unsigned size, wt_signedness sign)
{
    uint64_t offset = read_offset(c, size);
    wt_operand index = wt_not_in_memory(c, wt_pop(c, WT_I32), 0);
    wt_reg to = wt_result_temp(c, type, wt_operand_bit(index));
    wt_emit_load_part(&c->code, type, size, sign, to, checked_address(c, index, offset, size));
    wt_push_reg(c, type, to);
}

WT_INLINE void store(wt_compiler *c, wt_type type, unsigned size)
{
    uint64_t offset = read_offset(c, size);
    wt_stack_value *operands = wt_pop_two(c, WT_I32, type);
    wt_operand index = wt_not_in_memory(c, &operands[0], wt_operand_bit(operands[1].where));
    wt_operand value = wt_not_in_memory(c, &operands[1], wt_operand_bit(index));
    wt_emit_store_part(&c->code, type, size, checked_address(c, index, offset, size), value);
}

static void load_spread(wt_compiler *c, wt_lanes lanes, wt_vector_op op, unsigned size)
{
    uint64_t offset = read_offset(c, size);
    wt_operand index = wt_not_in_memory(c, wt_pop(c, WT_I32), 0);
    wt_vector_instruction v = {op, lanes, .to = wt_result_temp(c, WT_V128, 0)};
    v.x = checked_address(c, index, offset, size);
    wt_emit_vector(&c->code, &v);
    wt_push_reg(c, WT_V128, v.to);
}

static void access_lane(wt_compiler *c, wt_lanes lanes, bool loads)
{
    uint64_t offset = read_offset(c, wt_lane_bytes(lanes));
    wt_vector_instruction v = {WT_V_REPLACE_LANE, lanes, .lane = wt_read_lane(c, lanes)};
    wt_stack_value *operands = wt_pop_two(c, WT_I32, WT_V128);
    wt_operand index = wt_not_in_memory(c, &operands[0], 0);
    v.x = wt_in_register(c, &operands[1], 0);
    if (loads)
        v.to = wt_result_temp(c, WT_V128, wt_operand_bit(v.x));
    v.y = checked_address(c, index, offset, wt_lane_bytes(lanes));
    if (loads) {
        wt_emit_vector(&c->code, &v);
        wt_push_reg(c, WT_V128, v.to);
    } else {
        wt_emit_extract_lane(&c->code, lanes, WT_UNSIGNED, v.y, wt_operand_tag(v.x), v.lane);
    }
}

static void memory_size(wt_compiler *c)
{
    read_memory_index(c);
    wt_reg to = wt_result_temp(c, WT_I32, 0);
    wt_emit_shift_by(&c->code, WT_SHR_U, true, to, memory_size_field(),
                     __builtin_ctz(WT_PAGE_BYTES));
    wt_push_reg(c, WT_I32, to);
}

static void memory_grow(wt_compiler *c)
{
    read_memory_index(c);
    wt_peek(c, three_i32s, 1);
    wt_call_helper(c, WT_HELPER_MEMORY_GROW, NULL, 0);
}

static uint32_t read_data_segment(wt_compiler *c)
{
    if (!c->module->has_data_count)
        wt_reject(&c->in, "data count section required");
    return wt_read_index(&c->in, c->module->data.count, "data segment");
}

static void memory_init(wt_compiler *c)
{
    uint32_t segment = read_data_segment(c);
    read_memory_index(c);
    wt_peek(c, three_i32s, 3);
    wt_call_helper(c, WT_HELPER_MEMORY_INIT, &segment, 1);
}

static void data_drop(wt_compiler *c)
{
    uint32_t segment = read_data_segment(c);
    wt_call_helper(c, WT_HELPER_DATA_DROP, &segment, 1);
}

/* A short run of bytes as a few equal chunks, of which the last may overlap the one before. */
typedef struct chunks {
    wt_type type;
    unsigned total, size, count;
    wt_reg regs[MAX_CHUNKS];
} chunks;

/* `count` is 0 if the length is not a suitable constant. */
static chunks plan_chunks(wt_operand length)
{
    chunks plan = {.total = (uint32_t)wt_immediate_value(length), .size = MAX_CHUNK_BYTES};
    if (!wt_is_immediate(length) || plan.total < MIN_CHUNK_BYTES ||
        plan.total > MAX_CHUNKS * MAX_CHUNK_BYTES)
        return plan;
    while (plan.size > plan.total)
        plan.size /= 2;
    plan.type = plan.size == sizeof(float)    ? WT_F32
                : plan.size == sizeof(double) ? WT_F64
                                              : WT_V128;
    plan.count = (plan.total + plan.size - 1) / plan.size;
    return plan;
}

static wt_operand chunk_address(wt_compiler *c, const chunks *plan, wt_operand index, unsigned i)
{
    return heap_address(c, index, WT_MIN(i * plan->size, plan->total - plan->size));
}

/* Destroys the float scratch register. */
static void check_target(wt_compiler *c, const chunks *plan, wt_operand index)
{
    check_bounds(c, index, plan->total);
    if (WT_FAULTING_STORES_TEAR && !c->checks_bounds)
        wt_emit_load(&c->code, plan->type, WT_FLOAT_SCRATCH_REG,
                     chunk_address(c, plan, index, plan->count - 1));
}

/* The highest goes first, so that if any would trap, nothing is written. */
static void store_chunks(wt_compiler *c, const chunks *plan, wt_operand index)
{
    for (unsigned i = plan->count; i--;)
        wt_emit_store(&c->code, plan->type, chunk_address(c, plan, index, i),
                      wt_register(plan->regs[i]));
}

static void memory_copy(wt_compiler *c)
{
    read_memory_index(c);
    read_memory_index(c);
    chunks plan = plan_chunks(wt_peek(c, three_i32s, 3)[2].where);
    if (!plan.count) {
        wt_call_helper(c, WT_HELPER_MEMORY_COPY, NULL, 0);
        return;
    }

    wt_stack_value *operands = wt_drop(c, 3);
    wt_operand to = wt_not_in_memory(c, &operands[0], wt_operand_bit(operands[1].where));
    wt_operand from = wt_not_in_memory(c, &operands[1], wt_operand_bit(to));
    check_bounds(c, from, plan.total);
    wt_regset taken = 0;
    for (unsigned i = 0; i < plan.count; i++) {
        plan.regs[i] = wt_take_temp(c, plan.type, taken);
        taken |= WT_REG_BIT(plan.regs[i]);
        wt_emit_load(&c->code, plan.type, plan.regs[i], chunk_address(c, &plan, from, i));
    }
    check_target(c, &plan, to);
    store_chunks(c, &plan, to);
}

static void memory_fill(wt_compiler *c)
{
    read_memory_index(c);
    wt_stack_value *operands = wt_peek(c, three_i32s, 3);
    chunks plan = plan_chunks(operands[2].where);
    if (!plan.count || operands[1].where != wt_immediate(0)) {
        wt_call_helper(c, WT_HELPER_MEMORY_FILL, NULL, 0);
        return;
    }

    wt_operand to = wt_not_in_memory(c, wt_drop(c, 3), 0);
    check_target(c, &plan, to);
    wt_emit_load(&c->code, WT_V128, WT_FLOAT_SCRATCH_REG, wt_immediate(0));
    for (unsigned i = 0; i < plan.count; i++)
        plan.regs[i] = WT_FLOAT_SCRATCH_REG;
    store_chunks(c, &plan, to);
}

WT_MEMORY_OPCODES(WT_DEFINE_HANDLER)
WT_VECTOR_MEMORY_OPCODES(WT_DEFINE_HANDLER)
