/* Tables and references. */
#include "jit/compile/tables.h"

#include "jit/compile/calls.h"
#include "jit/compile/stack.h"

static wt_operand view_field(uint32_t table, size_t field)
{
    return wt_context_field(wt_context_table_offset(table) + (int32_t)field);
}

wt_operand wt_table_element(wt_compiler *c, uint32_t table, wt_reg index, wt_reg base, wt_trap trap)
{
    wt_asm *a = &c->code;
    wt_operand size = view_field(table, offsetof(wt_view, size));
    wt_emit_jump_if(a, wt_emit_compare(a, WT_ABOVE_EQUAL, false, wt_register(index), size),
                    wt_trap_label(c, trap));
    wt_emit_load(a, WT_I64, base, view_field(table, offsetof(wt_view, base)));
    return wt_element_address(base, index);
}

static uint32_t read_table(wt_compiler *c)
{
    return wt_read_index(&c->in, c->module->tables.count, "table");
}

static uint32_t read_segment(wt_compiler *c)
{
    return wt_read_index(&c->in, c->module->elements.count, "elem segment");
}

static wt_type element_type(const wt_compiler *c, uint32_t table)
{
    return c->module->tables.items[table].type;
}

static void table_get(wt_compiler *c)
{
    uint32_t table = read_table(c);
    wt_type type = element_type(c, table);
    wt_operand index = wt_in_register(c, wt_pop(c, WT_I32), 0);
    wt_reg to = wt_result_temp(c, type, wt_operand_bit(index));
    wt_emit_load(
        &c->code, type, to,
        wt_table_element(c, table, wt_operand_tag(index), WT_SCRATCH_REG, WT_TRAP_TABLE_BOUNDS));
    wt_push_reg(c, type, to);
}

static void table_set(wt_compiler *c)
{
    uint32_t table = read_table(c);
    wt_stack_value *operands = wt_pop_two(c, WT_I32, element_type(c, table));
    wt_operand index = wt_in_register(c, &operands[0], wt_operand_bit(operands[1].where));
    wt_operand value = wt_not_in_memory(c, &operands[1], wt_operand_bit(index));
    wt_emit_store(
        &c->code, operands[1].type,
        wt_table_element(c, table, wt_operand_tag(index), WT_SCRATCH_REG, WT_TRAP_TABLE_BOUNDS),
        value);
}

static void table_size(wt_compiler *c)
{
    uint32_t table = read_table(c);
    wt_reg to = wt_result_temp(c, WT_I32, 0);
    wt_emit_load(&c->code, WT_I32, to, view_field(table, offsetof(wt_view, size)));
    wt_push_reg(c, WT_I32, to);
}

static void table_grow(wt_compiler *c)
{
    uint32_t table = read_table(c);
    wt_peek(c, (wt_type[]){element_type(c, table), WT_I32}, 2);
    wt_call_helper(c, WT_HELPER_TABLE_GROW, &table, 1);
}

static void table_fill(wt_compiler *c)
{
    uint32_t table = read_table(c);
    wt_peek(c, (wt_type[]){WT_I32, element_type(c, table), WT_I32}, 3);
    wt_call_helper(c, WT_HELPER_TABLE_FILL, &table, 1);
}

static void copy_elements(wt_compiler *c, wt_helper helper, const uint32_t immediates[2],
                          wt_type to, wt_type from)
{
    if (to != from)
        wt_reject(&c->in, "type mismatch: a table of %s cannot hold %s", wt_type_name(to),
                  wt_type_name(from));
    wt_peek(c, (wt_type[]){WT_I32, WT_I32, WT_I32}, 3);
    wt_call_helper(c, helper, immediates, 2);
}

static void table_copy(wt_compiler *c)
{
    uint32_t to = read_table(c);
    uint32_t from = read_table(c);
    copy_elements(c, WT_HELPER_TABLE_COPY, (uint32_t[]){to, from}, element_type(c, to),
                  element_type(c, from));
}

static void table_init(wt_compiler *c)
{
    uint32_t segment = read_segment(c);
    uint32_t table = read_table(c);
    copy_elements(c, WT_HELPER_TABLE_INIT, (uint32_t[]){segment, table}, element_type(c, table),
                  c->module->elements.items[segment].type);
}

static void elem_drop(wt_compiler *c)
{
    uint32_t segment = read_segment(c);
    wt_call_helper(c, WT_HELPER_ELEM_DROP, &segment, 1);
}

static void ref_null(wt_compiler *c)
{
    wt_push(c, wt_read_heap_type(&c->in), wt_immediate(0));
}

static void ref_is_null(wt_compiler *c)
{
    wt_type type = wt_peek(c, NULL, 1)->type;
    if (type != WT_ANY_TYPE && !wt_type_is_ref(type))
        wt_reject(&c->in, "type mismatch: expected a reference, found %s", wt_type_name(type));
    wt_push_condition(c, wt_negate(wt_pop_condition(c, type)));
}

static void ref_func(wt_compiler *c)
{
    uint32_t index = wt_read_index(&c->in, c->module->functions.count, "function");
    if (!c->module->functions.items[index].referenced)
        wt_reject(&c->in, "undeclared function reference %u", index);
    wt_call_helper(c, WT_HELPER_REF_FUNC, &index, 1);
}

WT_TABLE_OPCODES(WT_DEFINE_HANDLER)
