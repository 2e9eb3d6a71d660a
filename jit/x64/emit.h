/* The x86-64 back end. backend.h says what each emitter does. */
#ifndef WT_JIT_X64_EMIT_H
#define WT_JIT_X64_EMIT_H

#include "frames/x64/encode.h"
#include "jit/compile/backend.h"
#include "jit/x64/registers.h"

enum {
    WT_HAS_MEMORY_OPERANDS = true,
    WT_FAULTING_STORES_TEAR = false,
    WT_MAX_SCALE = 3
};

/* An access adds base, index and offset by itself. */
struct wt_heap_bases {
};

#define WT_DIVIDE_CLOBBERS (WT_REG_BIT(RAX) | WT_REG_BIT(RDX))
#define WT_HIGH_PRODUCT_REG RDX

/* Moves */

/* The prefix for one value of a float type. */
WT_INLINE unsigned x64_scalar(wt_type type)
{
    return type == WT_F32 ? X64_F3 : type == WT_F64 ? X64_F2 : 0;
}

void wt_x64_load_float(wt_asm *a, wt_type type, wt_reg to, wt_operand from);
void wt_x64_store_float(wt_asm *a, wt_type type, wt_operand to, wt_operand from);

WT_INLINE void x64_load_immediate(wt_asm *a, bool wide, wt_reg to, wt_operand from)
{
    int32_t value = wt_immediate_value(from);
    x64_load_constant(a, to, wide ? (uint64_t)(int64_t)value : (uint32_t)value);
}

WT_INLINE void x64_load_int(wt_asm *a, bool wide, wt_reg to, wt_operand from)
{
    if (wt_is_immediate(from)) {
        x64_load_immediate(a, wide, to, from);
        return;
    }
    /* Whether a move is needed is as good as random, so write it anyway and then decide. */
    uint8_t *before = a->pos;
    x64_load(a, wide, to, from);
    a->pos = before + ((a->pos - before) & -(ptrdiff_t)(wt_operand_tag(from) != to));
}

WT_INLINE void wt_emit_load_keeping_flags(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    if (wt_unlikely(wt_type_is_float(type)))
        wt_x64_load_float(a, type, to, from);
    else
        x64_load_int(a, wt_type_is_wide(type), to, from);
}

WT_INLINE void wt_emit_load(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    if (from == wt_immediate(0) && !wt_type_is_float(type))
        x64_alu_rm(a, X64_XOR, false, to, wt_register(to));
    else
        wt_emit_load_keeping_flags(a, type, to, from);
}

WT_INLINE void wt_emit_store_part(wt_asm *a, wt_type type, unsigned size, wt_operand to,
                                  wt_operand from)
{
    unsigned width = size == 2 ? X64_66 : x64_width(size == 8);
    if (wt_type_is_float(type)) {
        wt_x64_store_float(a, type, to, from);
    } else if (wt_is_immediate(from)) {
        x64_op(a, size == 1 ? X64_MOV_MI8 : X64_MOV_MI | width, 0, to);
        x64_bytes(a, from, WT_MIN(size, 4));
    } else {
        x64_op(a, size == 1 ? X64_MOV_MR8 : X64_MOV_MR | width, wt_operand_tag(from), to);
    }
}

WT_INLINE void wt_emit_store(wt_asm *a, wt_type type, wt_operand to, wt_operand from)
{
    bool wide = wt_type_is_wide(type);
    if (wt_unlikely(wt_type_is_float(type))) {
        wt_x64_store_float(a, type, to, from);
    } else if (wt_is_immediate(from)) {
        x64_store_immediate(a, wide, to, wt_immediate_value(from));
    } else if (wt_unlikely(wt_is_memory(from))) {
        x64_load(a, wide, WT_SCRATCH_REG, from);
        x64_store(a, wide, to, WT_SCRATCH_REG);
    } else {
        x64_store(a, wide, to, wt_operand_tag(from));
    }
}

WT_INLINE void wt_emit_load_part(wt_asm *a, wt_type type, unsigned size, wt_signedness sign,
                                 wt_reg to, wt_operand from)
{
    unsigned signed_width = x64_width(type == WT_I64);
    if (wt_type_is_float(type))
        x64_op(a, X64_MOVUPS_RM | (size == 4 ? X64_F3 : size == 8 ? X64_F2 : 0), to, from);
    else if (size == 1)
        x64_op(a, sign == WT_SIGNED ? X64_MOVSX8 | signed_width : X64_MOVZX8, to, from);
    else if (size == 2)
        x64_op(a, sign == WT_SIGNED ? X64_MOVSX16 | signed_width : X64_MOVZX16, to, from);
    else
        x64_op(a, sign == WT_SIGNED ? X64_MOVSXD : X64_MOV_RM | x64_width(size == 8), to, from);
}

WT_INLINE void wt_emit_zero_extend(wt_asm *a, wt_reg to, wt_operand from)
{
    x64_load(a, false, to, from);
}

/* Addresses */

WT_INLINE wt_operand wt_emit_heap_address(wt_asm *a, wt_heap_bases *bases, wt_reg index,
                                          int32_t offset)
{
    (void)a;
    (void)bases;
    return x64_indexed(WT_MEMORY_REG, index, 0, offset);
}

WT_INLINE void wt_forget_heap_bases(wt_heap_bases *bases, wt_regset changed)
{
    (void)bases;
    (void)changed;
}

WT_INLINE wt_operand wt_element_address(wt_reg pointers, wt_reg index)
{
    return x64_indexed(pointers, index, 3, 0);
}

WT_INLINE void wt_emit_address_of(wt_asm *a, wt_reg to, wt_operand memory)
{
    x64_op(a, X64_LEA | X64_W, to, memory);
}

/* Integer arithmetic */

WT_INLINE x64_alu x64_alu_for(wt_binary_op op)
{
    static const x64_alu ops[] = {[WT_ADD] = X64_ADD,
                                  [WT_SUB] = X64_SUB,
                                  [WT_AND] = X64_AND,
                                  [WT_OR] = X64_OR,
                                  [WT_XOR] = X64_XOR};
    return ops[op];
}

void wt_x64_multiply_immediate(wt_asm *a, bool wide, wt_reg to, wt_operand left, int32_t factor);

WT_INLINE void x64_binary_immediate(wt_asm *a, wt_binary_op op, bool wide, wt_reg to,
                                    wt_operand left, int32_t value)
{
    bool is_offset = op == WT_ADD || (op == WT_SUB && value != INT32_MIN);
    if (op == WT_MUL) {
        wt_x64_multiply_immediate(a, wide, to, left, value);
    } else if (is_offset && wt_is_register(left)) {
        x64_op(a, X64_LEA | x64_width(wide), to,
               wt_address(wt_operand_tag(left), op == WT_ADD ? value : -value));
    } else if (op == WT_AND && (value == 0xff || value == 0xffff) && !wt_is_immediate(left)) {
        x64_op(a, value == 0xff ? X64_MOVZX8 | X64_BYTE_REG : X64_MOVZX16, to, left);
    } else {
        x64_load_int(a, wide, to, left);
        x64_alu_mi(a, x64_alu_for(op), wide, wt_register(to), value);
    }
}

WT_INLINE void wt_emit_int_binary(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand left,
                                  wt_operand right)
{
    if (wt_commutes(op))
        wt_swap(&left, &right, (int)wt_is_immediate(left) | (wt_operand_tag(right) == to));
    if (wt_is_immediate(right)) {
        x64_binary_immediate(a, op, wide, to, left, wt_immediate_value(right));
    } else if (op == WT_ADD && wt_operand_tag(left) != to && wt_is_register(left) &&
               wt_is_register(right)) {
        x64_op(a, X64_LEA | x64_width(wide), to,
               x64_indexed(wt_operand_tag(left), wt_operand_tag(right), 0, 0));
    } else if (op == WT_SUB && wt_operand_tag(right) == to && left != right) {
        x64_op(a, X64_GROUP_UNARY | x64_width(wide), X64_NEG, right);
        if (!wt_is_immediate(left))
            x64_alu_rm(a, X64_ADD, wide, to, left);
        else if (left != wt_immediate(0))
            x64_alu_mi(a, X64_ADD, wide, right, wt_immediate_value(left));
    } else {
        x64_load_int(a, wide, to, left);
        if (op == WT_MUL)
            x64_op(a, X64_IMUL_RM | x64_width(wide), to, right);
        else
            x64_alu_rm(a, x64_alu_for(op), wide, to, right);
    }
}

WT_INLINE void wt_emit_scaled_add(wt_asm *a, wt_reg to, wt_operand base, wt_reg index,
                                  unsigned scale)
{
    x64_op(a, X64_LEA, to,
           wt_is_immediate(base) ? x64_scaled(index, scale, wt_immediate_value(base))
                                 : x64_indexed(wt_operand_tag(base), index, scale, 0));
}

WT_INLINE unsigned x64_shift_for(wt_binary_op op)
{
    static const uint8_t ops[] = {[WT_SHL] = X64_SHL,
                                  [WT_SHR_S] = X64_SAR,
                                  [WT_SHR_U] = X64_SHR,
                                  [WT_ROTL] = X64_ROL,
                                  [WT_ROTR] = X64_ROR};
    return ops[op];
}

WT_INLINE void wt_emit_shift_by(wt_asm *a, wt_binary_op op, bool wide, wt_reg to, wt_operand value,
                                unsigned count)
{
    if (op >= WT_ROTL && a->cpu_features & WT_X64_BMI && !wt_is_immediate(value)) {
        x64_vex(a, X64_RORX | x64_width(wide), to, 0, value);
        x64_byte(a, op == WT_ROTR ? count : -count & (wide ? 63 : 31));
    } else {
        x64_load_int(a, wide, to, value);
        x64_shift(a, x64_shift_for(op), wide, to, count);
    }
}

WT_INLINE wt_regset wt_shift_clobbers(const wt_asm *a, wt_binary_op op)
{
    return op < WT_ROTL && a->cpu_features & WT_X64_BMI ? 0 : WT_REG_BIT(RCX);
}

/* Conditions */

/* Gives an operand that an instruction can take beside `other`, as its target. */
WT_INLINE wt_operand x64_first_operand(wt_asm *a, bool wide, wt_operand operand, wt_operand other)
{
    if (wt_likely(!wt_is_immediate(operand) && !(wt_is_memory(operand) && wt_is_memory(other))))
        return operand;
    x64_load_int(a, wide, WT_SCRATCH_REG, operand);
    return wt_register(WT_SCRATCH_REG);
}

WT_INLINE wt_condition wt_emit_compare(wt_asm *a, wt_condition condition, bool wide,
                                       wt_operand left, wt_operand right)
{
    if (wt_unlikely(wt_is_immediate(left))) {
        wt_swap(&left, &right, true);
        condition = wt_mirror(condition);
    }
    left = x64_first_operand(a, wide, left, right);
    if (right == wt_immediate(0) && wt_is_register(left))
        x64_op(a, X64_TEST | x64_width(wide), wt_operand_tag(left), left);
    else if (wt_is_immediate(right))
        x64_alu_mi(a, X64_CMP, wide, left, wt_immediate_value(right));
    else if (wt_is_register(left))
        x64_alu_rm(a, X64_CMP, wide, wt_operand_tag(left), right);
    else
        x64_alu_mr(a, X64_CMP, wide, left, wt_operand_tag(right));
    return condition;
}

WT_INLINE void wt_emit_condition_value(wt_asm *a, wt_condition condition, wt_reg to)
{
    x64_op(a, X64_SETCC + condition, 0, wt_register(to));
    x64_op(a, X64_MOVZX8 | X64_BYTE_REG, to, wt_register(to));
}

/* Calls */

WT_INLINE void wt_emit_call_pointer(wt_asm *a, wt_operand pointer)
{
    x64_op(a, X64_GROUP_BRANCH, X64_CALL, pointer);
}

#endif
