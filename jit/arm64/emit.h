/* The ARM64 back end. backend.h says what each emitter does. */
#ifndef WT_JIT_ARM64_EMIT_H
#define WT_JIT_ARM64_EMIT_H

#include "frames/arm64/encode.h"
#include "jit/arm64/registers.h"
#include "jit/compile/backend.h"

enum {
    WT_HAS_MEMORY_OPERANDS = false,
    WT_FAULTING_STORES_TEAR = true, /* the part before the guard page may be written */
    WT_MAX_SCALE = 31
};

/* An access cannot add both an index and an offset to the memory's base, so two registers keep the
 * last such sums. For each, this has the index's register, if that is unchanged. */
struct wt_heap_bases {
    wt_regset indices[2];
    unsigned newest;
};

#define WT_DIVIDE_CLOBBERS WT_REG_SPAN(X8, X9)
#define WT_HIGH_PRODUCT_REG X9

/* Moves */

WT_INLINE unsigned a64_log_bytes(wt_type type)
{
    return (unsigned)__builtin_ctz(wt_type_bytes(type));
}

void wt_a64_load_float(wt_asm *a, wt_type type, wt_reg to, wt_operand from);

WT_INLINE void a64_load_int(wt_asm *a, bool wide, wt_reg to, wt_operand from)
{
    int32_t value = wt_immediate_value(from);
    if (wt_is_immediate(from))
        wt_a64_load_constant(a, wide, to, wide ? (uint64_t)(int64_t)value : (uint32_t)value);
    else if (wt_is_memory(from))
        a64_load(a, wide, to, from);
    else if (wt_operand_tag(from) != to)
        a64_move(a, wide, to, wt_operand_tag(from));
}

/* The operand's register, which is `scratch` if it had none. */
WT_INLINE wt_reg a64_source(wt_asm *a, bool wide, wt_operand operand, wt_reg scratch)
{
    if (wt_likely(wt_is_register(operand)))
        return wt_operand_tag(operand);
    a64_load_int(a, wide, scratch, operand);
    return scratch;
}

/* The same where register 31 is zero. */
WT_INLINE wt_reg a64_source_or_zero(wt_asm *a, bool wide, wt_operand operand, wt_reg scratch)
{
    return operand == wt_immediate(0) ? ZR : a64_source(a, wide, operand, scratch);
}

WT_INLINE void wt_emit_load_keeping_flags(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    if (wt_unlikely(wt_type_is_float(type)))
        wt_a64_load_float(a, type, to, from);
    else
        a64_load_int(a, wt_type_is_wide(type), to, from);
}

WT_INLINE void wt_emit_load(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    wt_emit_load_keeping_flags(a, type, to, from);
}

/* What stores a value, and the register that it then takes. */
typedef struct a64_storable {
    uint32_t instruction;
    wt_reg reg;
} a64_storable;

WT_INLINE a64_storable a64_prepare_store(wt_asm *a, wt_type type, wt_operand from)
{
    if (wt_operand_bit(from) & WT_FLOAT_REGS)
        return (a64_storable){A64_STR_FLOAT, wt_operand_tag(from)};
    if (wt_likely(type != WT_V128))
        return (a64_storable){A64_STR, a64_source_or_zero(a, wt_type_is_wide(type), from, X16)};
    wt_a64_load_float(a, type, V30, from);
    return (a64_storable){A64_STR_FLOAT, V30};
}

WT_INLINE void wt_emit_store_part(wt_asm *a, wt_type type, unsigned size, wt_operand to,
                                  wt_operand from)
{
    a64_storable value = a64_prepare_store(a, type, from);
    a64_access(a, value.instruction, (unsigned)__builtin_ctz(size), value.reg, to);
}

WT_INLINE void wt_emit_store(wt_asm *a, wt_type type, wt_operand to, wt_operand from)
{
    wt_emit_store_part(a, type, wt_type_bytes(type), to, from);
}

WT_INLINE void wt_emit_load_part(wt_asm *a, wt_type type, unsigned size, wt_signedness sign,
                                 wt_reg to, wt_operand from)
{
    uint32_t instruction = wt_type_is_float(type) ? A64_LDR_FLOAT : A64_LDR;
    if (sign == WT_SIGNED)
        instruction = type == WT_I64 ? A64_LDRS_64 : A64_LDRS_32;
    a64_access(a, instruction, (unsigned)__builtin_ctz(size), to, from);
}

WT_INLINE void wt_emit_zero_extend(wt_asm *a, wt_reg to, wt_operand from)
{
    if (wt_is_memory(from))
        a64_load(a, false, to, from);
    else
        a64_move(a, false, to, wt_operand_tag(from));
}

/* Addresses */

WT_INLINE wt_operand wt_emit_heap_address(wt_asm *a, wt_heap_bases *bases, wt_reg index,
                                          int32_t offset)
{
    if (offset == 0)
        return a64_indexed(WT_MEMORY_REG, index);
    bases->newest ^= bases->indices[bases->newest] != WT_REG_BIT(index);
    wt_reg base = A64_FIRST_HEAP_BASE_REG + bases->newest;
    if (bases->indices[bases->newest] != WT_REG_BIT(index))
        a64_op(a, A64_ADD | A64_WIDE, base, WT_MEMORY_REG, index);
    bases->indices[bases->newest] = WT_REG_BIT(index);
    return wt_address(base, offset);
}

WT_INLINE void wt_forget_heap_bases(wt_heap_bases *bases, wt_regset changed)
{
    bases->indices[0] &= ~changed;
    bases->indices[1] &= ~changed;
    /* The next sum goes where nothing is lost. */
    bases->newest ^= !bases->indices[bases->newest];
}

WT_INLINE wt_operand wt_element_address(wt_reg pointers, wt_reg index)
{
    return a64_indexed(pointers, index) | A64_SCALED;
}

WT_INLINE void wt_emit_address_of(wt_asm *a, wt_reg to, wt_operand memory)
{
    a64_offset(a, to, a64_base(memory), wt_immediate_value(memory));
}

/* Integer arithmetic */

WT_INLINE uint32_t a64_instruction_for(wt_binary_op op)
{
    static const uint32_t instructions[] = {
        [WT_ADD] = A64_ADD,    [WT_SUB] = A64_SUB,   [WT_MUL] = A64_MUL,  [WT_AND] = A64_AND,
        [WT_OR] = A64_ORR,     [WT_XOR] = A64_EOR,   [WT_SHL] = A64_LSLV, [WT_SHR_S] = A64_ASRV,
        [WT_SHR_U] = A64_LSRV, [WT_ROTL] = A64_RORV, [WT_ROTR] = A64_RORV};
    return instructions[op];
}

/* For and, orr, eor and tst. */
void wt_a64_logical_immediate(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg from,
                              int32_t value);
void wt_a64_multiply_immediate(wt_asm *a, bool wide, wt_reg to, wt_reg from, int32_t factor);

WT_INLINE void wt_emit_int_binary(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand left,
                                  wt_operand right)
{
    uint32_t instruction = a64_instruction_for(op) | a64_width(wide);
    wt_swap(&left, &right, wt_commutes(op) && wt_is_immediate(left));
    if (!wt_is_immediate(right)) {
        wt_reg first = a64_source_or_zero(a, wide, left, X16);
        a64_op(a, instruction, to, first, a64_source(a, wide, right, X17));
        return;
    }
    wt_reg from = a64_source(a, wide, left, X16);
    int32_t value = wt_immediate_value(right);
    if (op == WT_ADD || op == WT_SUB)
        a64_add_immediate(a, instruction ^ A64_ADD ^ A64_ADD_IMMEDIATE, to, from, value);
    else if (op == WT_MUL)
        wt_a64_multiply_immediate(a, wide, to, from, value);
    else
        wt_a64_logical_immediate(a, instruction, to, from, value);
}

WT_INLINE void wt_emit_scaled_add(wt_asm *a, wt_reg to, wt_operand base, wt_reg index,
                                  unsigned scale)
{
    a64_op(a, A64_ADD | scale << 10, to, a64_source_or_zero(a, false, base, X16), index);
}

/* For sbfm, ubfm and extr, whose `rotation` is then its second source. */
WT_INLINE void a64_move_bits(wt_asm *a, uint32_t instruction, bool wide, wt_reg to, wt_reg from,
                             unsigned rotation, unsigned last)
{
    instruction |= (wide ? A64_WIDE | 1 << 22 : 0) | rotation << 16 | last << 10;
    a64_op(a, instruction, to, from, 0);
}

WT_INLINE void wt_emit_shift_by(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                                unsigned count)
{
    wt_reg from = a64_source(a, wide, value, X16);
    unsigned top = wide ? 63 : 31;
    if (op == WT_SHL)
        a64_move_bits(a, A64_UBFM, wide, to, from, -count & top, top - count);
    else if (op < WT_ROTL)
        a64_move_bits(a, op == WT_SHR_S ? A64_SBFM : A64_UBFM, wide, to, from, count, top);
    else
        a64_move_bits(a, A64_EXTR, wide, to, from, from, op == WT_ROTR ? count : -count & top);
}

WT_INLINE wt_regset wt_shift_clobbers(const wt_asm *a, wt_binary_op op)
{
    (void)a;
    (void)op;
    return 0;
}

/* Conditions */

WT_INLINE wt_condition wt_emit_compare(wt_asm *a, wt_condition condition, bool wide,
                                       wt_operand left, wt_operand right)
{
    if (wt_unlikely(wt_is_immediate(left))) {
        wt_swap(&left, &right, true);
        condition = wt_mirror(condition);
    }
    wt_reg first = a64_source(a, wide, left, X16);
    if (wt_is_immediate(right))
        a64_add_immediate(a, A64_CMP_IMMEDIATE | a64_width(wide), ZR, first,
                          wt_immediate_value(right));
    else
        a64_op(a, A64_CMP | a64_width(wide), ZR, first, a64_source(a, wide, right, X17));
    return condition;
}

WT_INLINE void wt_emit_condition_value(wt_asm *a, wt_condition condition, wt_reg to)
{
    a64_op(a, A64_CSINC | wt_negate(condition) << 12, to, ZR, ZR);
}

/* Calls */

WT_INLINE void wt_emit_call_pointer(wt_asm *a, wt_operand pointer)
{
    a64_op(a, A64_BLR, 0, a64_source(a, true, pointer, X16), 0);
}

#endif
