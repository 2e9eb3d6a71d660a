/* Code that cannot be reached is compiled like any other, which spares every handler a test. Only
 * its branches are left out, so that it adds nothing to a merge. */
#include "jit/compile/control.h"

#include "jit/compile/homes.h"
#include "jit/compile/stack.h"

/* Only a short loop gains from alignment what its padding costs. */
enum {
    TIGHT_LOOP_ACCESSES = 32
};

typedef struct type_list {
    const wt_type *types;
    uint32_t count;
} type_list;

static type_list params_of(const wt_control *control)
{
    return (type_list){control->type->params, control->type->param_count};
}

static type_list results_of(const wt_control *control)
{
    return (type_list){control->type->results, control->type->result_count};
}

static type_list label_types(const wt_control *control)
{
    return control->opcode == WT_OP_LOOP ? params_of(control) : results_of(control);
}

/* Checks the top values, and gives those that were made up their types. */
WT_INLINE void expect(wt_compiler *c, type_list list)
{
    if (wt_likely(list.count == 0))
        return;
    wt_stack_value *values = wt_peek(c, list.types, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        values[i].type = list.types[i];
}

/* Emits the moves of the top values to a merge at `base`. They stay as they are for any other
 * path, and so do the flags. Upwards is safe, as no value is in the slot of a lower position. */
static void move_to_merge(wt_compiler *c, type_list list, uint32_t base)
{
    const wt_stack_value *values = c->top - list.count;
    for (uint32_t i = 0; i < list.count; i++) {
        wt_type type = list.types[i];
        wt_asm_reserve(&c->code);
        if (i + 1 == list.count)
            wt_emit_load_keeping_flags(&c->code, type, wt_result_reg(type), values[i].where);
        else if (values[i].where != wt_spill_slot(c, type, base + i))
            wt_emit_store(&c->code, type, wt_spill_slot(c, type, base + i), values[i].where);
    }
}

void wt_push_merged(wt_compiler *c, const wt_type *types, uint32_t count)
{
    if (wt_unlikely(count > 1)) {
        wt_stack_reserve(c, count);
        for (uint32_t i = 0; i + 1 < count; i++)
            wt_push(c, types[i], wt_spill_slot(c, types[i], wt_stack_height(c)));
    }
    if (count)
        wt_push_reg(c, types[count - 1], wt_result_reg(types[count - 1]));
}

WT_INLINE void truncate_stack(wt_compiler *c, const wt_control *control)
{
    c->top = c->settled = c->values.items + control->base;
}

/* Goes on from a merge, where no copy can be relied on. */
WT_INLINE void resume_merged(wt_compiler *c, const wt_control *control, type_list list)
{
    truncate_stack(c, control);
    wt_forget_copies(c);
    if (list.count)
        wt_push_merged(c, list.types, list.count);
}

#define ONE_RESULT(type) [WT_I32 - (type)] = {.results = (const wt_type[]){type}, .result_count = 1}
static const wt_signature one_result[] = {
    ONE_RESULT(WT_I32),  ONE_RESULT(WT_I64),     ONE_RESULT(WT_F32),      ONE_RESULT(WT_F64),
    ONE_RESULT(WT_V128), ONE_RESULT(WT_FUNCREF), ONE_RESULT(WT_EXTERNREF)};
static const wt_signature no_result;

WT_INLINE const wt_signature *read_block_signature(wt_compiler *c)
{
    if (wt_likely(*c->in.pos == WT_EMPTY_BLOCK_TYPE)) {
        wt_read_byte(&c->in);
        return &no_result;
    }
    wt_block_type block = wt_read_block_type(&c->in);
    if (!block.is_index)
        return &one_result[WT_I32 - block.value];
    wt_check_index(&c->in, block.value, c->module->types.count, "type");
    return &c->module->types.items[block.value]->signature;
}

WT_INLINE wt_control *open_block(wt_compiler *c, wt_opcode opcode, const wt_signature *type)
{
    expect(c, (type_list){type->params, type->param_count});
    wt_settle(c);
    wt_control *control = wt_add_to(c, controls);
    *control = (wt_control){
        .type = type,
        .base = wt_stack_height(c) - type->param_count,
        .opcode = opcode,
        .was_reachable = c->is_reachable,
        .label = wt_asm_new_label(&c->code),
        .region = c->region,
        .outer_region = c->region,
        .assigned = UINT64_MAX,
        .assigned_at_start = c->assigned,
    };
    return control;
}

/* Puts a block's parameters where a second way in will find them. */
WT_INLINE void merge_params(wt_compiler *c, const wt_control *control)
{
    if (wt_unlikely(control->type->param_count)) {
        move_to_merge(c, params_of(control), control->base);
        resume_merged(c, control, params_of(control));
    }
}

void wt_begin_body(wt_compiler *c)
{
    const wt_signature *type = &c->type->signature;
    c->body_type = (wt_signature){.results = type->results, .result_count = type->result_count};
    c->controls.count = 0;
    c->is_reachable = true;
    c->assigned = c->read_unassigned = 0;
    open_block(c, WT_OP_BLOCK, &c->body_type);
}

static void begin_block(wt_compiler *c)
{
    open_block(c, WT_OP_BLOCK, read_block_signature(c));
}

static void begin_loop(wt_compiler *c)
{
    wt_control *control = open_block(c, WT_OP_LOOP, read_block_signature(c));
    merge_params(c, control);
    const wt_loop *loop = &c->scan.loops.items[c->loops_begun];
    bool is_tight =
        loop->height == 0 && loop->end_access - loop->first_access <= TIGHT_LOOP_ACCESSES;
    c->newest_loop = c->controls.count - 1;
    control->region = wt_homes_choose_for_loop(c);
    if (control->region != c->region)
        wt_homes_enter(c, control->region);
    wt_forget_copies(c);
    if (is_tight)
        wt_emit_alignment(&c->code, control->label);
    wt_asm_bind(&c->code, control->label);
}

static void begin_if(wt_compiler *c)
{
    const wt_signature *type = read_block_signature(c);
    wt_condition condition = wt_pop_condition(c, WT_I32);
    wt_control *control = open_block(c, WT_OP_IF, type);
    merge_params(c, control);
    control->else_label = wt_asm_new_label(&c->code);
    wt_emit_jump_if(&c->code, wt_negate(condition), control->else_label);
}

WT_INLINE void note_arrival(wt_compiler *c, wt_control *target)
{
    target->is_targeted = true;
    target->assigned &= c->assigned;
}

/* Emits all of a branch that is surely taken. */
static void jump_to(wt_compiler *c, wt_control *target)
{
    note_arrival(c, target);
    move_to_merge(c, label_types(target), target->base);
    if (target->region != c->region)
        wt_homes_emit_transfer(c, c->region, target->region);
    wt_emit_jump(&c->code, target->label);
}

/* Where to jump for a branch without values. Out of a region, that is a detour. */
WT_INLINE wt_label edge_to(wt_compiler *c, wt_control *target)
{
    note_arrival(c, target);
    if (wt_likely(target->region == c->region))
        return target->label;
    /* No branch leaves region 0 for another, so 0 can stand for none. */
    if (target->edge_region != c->region) {
        target->edge_region = c->region;
        target->edge_label = wt_defer(c, (wt_deferred){.kind = WT_DEFER_EDGE,
                                                       .next = target->label,
                                                       .from_region = c->region,
                                                       .to_region = target->region});
    }
    return target->edge_label;
}

WT_INLINE void stop_here(wt_compiler *c)
{
    wt_control *control = wt_innermost(c);
    control->is_polymorphic = true;
    truncate_stack(c, control);
    c->is_reachable = false;
    c->assigned = UINT64_MAX;
}

WT_INLINE void expect_only_results(wt_compiler *c, const wt_control *control)
{
    expect(c, results_of(control));
    uint32_t extra = wt_stack_height(c) - control->base - control->type->result_count;
    if (wt_unlikely(extra))
        wt_reject(&c->in, "type mismatch: %u more values than the block's results", extra);
}

static void start_else_arm(wt_compiler *c, wt_control *control)
{
    if (c->is_reachable)
        jump_to(c, control);
    wt_asm_bind(&c->code, control->else_label);
    resume_merged(c, control, params_of(control));
    control->opcode = WT_OP_ELSE;
    control->is_polymorphic = false;
    c->is_reachable = control->was_reachable;
    c->assigned = control->assigned_at_start;
}

static void begin_else(wt_compiler *c)
{
    wt_control *control = wt_innermost(c);
    if (control->opcode != WT_OP_IF)
        wt_reject(&c->in, "else without if");
    expect_only_results(c, control);
    start_else_arm(c, control);
}

static void end_loop(wt_compiler *c, const wt_control *control)
{
    if (control->outer_region == c->region)
        return;
    /* The results may stand for homes that are about to change hands. */
    move_to_merge(c, results_of(control), control->base);
    resume_merged(c, control, results_of(control));
    wt_homes_enter(c, control->outer_region);
}

WT_INLINE void end_at_label(wt_compiler *c, wt_control *control)
{
    if (c->is_reachable) {
        note_arrival(c, control);
        if (control->type->result_count)
            move_to_merge(c, results_of(control), control->base);
    }
    wt_asm_bind(&c->code, control->label);
    resume_merged(c, control, results_of(control));
    c->is_reachable = control->is_targeted;
    c->assigned = control->assigned;
}

static void end(wt_compiler *c)
{
    wt_control *control = wt_innermost(c);
    expect_only_results(c, control);
    if (control->opcode == WT_OP_IF) {
        /* As if the else were there and empty. The jump over it comes to nothing. */
        start_else_arm(c, control);
        expect_only_results(c, control);
    }

    bool is_body = c->controls.count == 1;
    if (control->opcode == WT_OP_LOOP)
        end_loop(c, control);
    else if (control->is_targeted || is_body)
        end_at_label(c, control);
    c->controls.count--;
    if (is_body && c->in.pos != c->in.end)
        wt_reject(&c->in, "code after the function's end");
}

WT_INLINE wt_control *read_target(wt_compiler *c)
{
    return wt_innermost(c) - wt_read_index(&c->in, c->controls.count, "label");
}

static void branch(wt_compiler *c, wt_control *target)
{
    expect(c, label_types(target));
    if (c->is_reachable)
        jump_to(c, target);
    stop_here(c);
}

/* The table has noted its edges already, with no more locals assigned than there are here. */
static void jump_to_state(wt_compiler *c, const wt_control *loop, uint32_t state)
{
    if (loop->region != c->region)
        wt_homes_emit_transfer(c, c->region, loop->region);
    const wt_jump_table *table = &c->tables.items[loop->state_table];
    wt_emit_jump(&c->code, c->table_targets.items[table->first + WT_MIN(state, table->count)]);
    stop_here(c);
}

static void br(wt_compiler *c)
{
    wt_control *target = read_target(c);
    if (target->state && target->state == c->next_state.local && c->is_reachable)
        jump_to_state(c, target, c->next_state.value);
    else
        branch(c, target);
    c->next_state.local = 0;
}

static void return_from_function(wt_compiler *c)
{
    branch(c, c->controls.items);
}

static void br_if(wt_compiler *c)
{
    wt_control *target = read_target(c);
    wt_condition condition = wt_pop_condition(c, WT_I32);
    type_list list = label_types(target);
    expect(c, list);
    if (wt_unlikely(!c->is_reachable))
        return;
    if (wt_likely(list.count == 0)) {
        wt_emit_jump_if(&c->code, condition, edge_to(c, target));
        return;
    }
    wt_label not_taken = wt_asm_new_label(&c->code);
    wt_emit_jump_if(&c->code, wt_negate(condition), not_taken);
    jump_to(c, target);
    wt_asm_bind(&c->code, not_taken);
}

/* Reads one label of a br_table, and gives the place to jump to for it. Each block is checked
 * once, and if the branch has values, gets one pad that moves them. */
static wt_label read_table_target(wt_compiler *c, uint32_t *arity)
{
    wt_control *target = read_target(c);
    if (target->table_source == wt_current_source(c))
        return target->table_label;

    type_list list = label_types(target);
    if (*arity != UINT32_MAX && *arity != list.count)
        wt_reject(&c->in, "type mismatch: the labels of a br_table differ in arity");
    *arity = list.count;
    target->table_source = wt_current_source(c);
    if (list.count) {
        wt_peek(c, list.types, list.count);
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
        *wt_add_to(c, table_pads) = target;
        target->table_label = wt_asm_new_label(&c->code);
    } else if (c->is_reachable) {
        target->table_label = edge_to(c, target);
    }
    return target->table_label;
}

/* The loop that began with the br_table at hand, but for blocks and a local.get; or NULL. */
static wt_control *loop_headed_here(wt_compiler *c, const wt_stack_value *index)
{
    if (!index->local || c->newest_loop >= c->controls.count)
        return NULL;
    wt_control *loop = &c->controls.items[c->newest_loop];
    bool is_first = loop->opcode == WT_OP_LOOP && loop->type->param_count == 0 &&
                    c->code.labels.items[loop->label].at == wt_asm_offset(&c->code);
    return is_first ? loop : NULL;
}

static void br_table(wt_compiler *c)
{
    wt_asm *a = &c->code;
    wt_stack_value *value = wt_pop(c, WT_I32);
    wt_control *loop = loop_headed_here(c, value);
    wt_local_id local = value->local;
    wt_operand index = wt_in_register(c, value, 0);
    wt_reg spare = wt_take_temp(c, WT_I32, 0);

    wt_jump_table table = {.first = c->table_targets.count,
                           .count = wt_read_count(&c->in, UINT32_MAX, "labels")};
    uint32_t arity = UINT32_MAX;
    wt_label otherwise = 0;
    c->table_pads.count = 0;
    wt_reserve_in(c, table_targets, table.count + 1);
    for (uint32_t i = 0; i <= table.count; i++)
        c->table_targets.items[c->table_targets.count++] = otherwise = read_table_target(c, &arity);

    if (c->is_reachable) {
        if (loop && arity == 0) {
            loop->state = local;
            loop->state_table = c->tables.count;
        }
        table.label = wt_asm_new_label(a);
        *wt_add_to(c, tables) = table;
        wt_emit_jump_if(
            a, wt_emit_compare(a, WT_ABOVE_EQUAL, false, index, wt_immediate((int32_t)table.count)),
            otherwise);
        wt_emit_table_jump(a, table.label, wt_operand_tag(index), spare);
        for (uint32_t i = 0; i < c->table_pads.count; i++) {
            wt_asm_bind(a, c->table_pads.items[i]->table_label);
            jump_to(c, c->table_pads.items[i]);
        }
    }
    stop_here(c);
}

static void unreachable(wt_compiler *c)
{
    if (c->is_reachable)
        wt_emit_call_range(&c->code, wt_trap_range(WT_TRAP_UNREACHABLE));
    stop_here(c);
}

static void nop(wt_compiler *c)
{
    (void)c;
}

WT_CONTROL_OPCODES(WT_DEFINE_HANDLER)
