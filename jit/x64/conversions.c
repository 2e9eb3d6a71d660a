/* Bit counts, extensions, and conversions between integers and floats. */
#include "jit/x64/floats.h"

static void count_zeros(wt_asm *a, bool leading, bool wide, wt_reg to, wt_reg value)
{
    unsigned width = x64_width(wide);
    if (a->cpu_features & WT_X64_BMI) {
        x64_op(a, (leading ? X64_LZCNT : X64_TZCNT) | width, to, wt_register(value));
        return;
    }
    /* bsr gives the highest bit's index, which the xor turns round. Neither scan handles zero. */
    unsigned bits = wide ? 64 : 32;
    x64_load_constant(a, WT_SCRATCH_REG, leading ? 2 * bits - 1 : bits);
    x64_op(a, (leading ? X64_BSR : X64_BSF) | width, to, wt_register(value));
    x64_op(a, (X64_CMOV + WT_EQUAL) | width, to, wt_register(WT_SCRATCH_REG));
    if (leading)
        x64_alu_mi(a, X64_XOR, false, wt_register(to), (int32_t)bits - 1);
}

static void from_int(wt_asm *a, wt_type type, bool wide, wt_reg to, wt_reg value)
{
    x64_op(a, X64_CVT_FROM_INT | x64_scalar(type) | x64_width(wide), to, wt_register(value));
}

/* A number with its top bit set is halved and the result doubled. Its lowest bit must stay, for
 * the rounding. */
static void from_unsigned64(wt_asm *a, wt_type type, wt_reg to, wt_reg value)
{
    wt_label large = wt_asm_new_label(a);
    wt_label even = wt_asm_new_label(a);
    wt_label done = wt_asm_new_label(a);
    wt_emit_jump_if(a, wt_emit_compare(a, WT_LESS, true, wt_register(value), wt_immediate(0)),
                    large);
    from_int(a, type, true, to, value);
    wt_emit_jump(a, done);

    wt_asm_bind(a, large);
    wt_emit_shift_by(a, WT_SHR_U, true, WT_SCRATCH_REG, wt_register(value), 1);
    wt_emit_jump_if(a, WT_ABOVE_EQUAL, even);
    x64_alu_mi(a, X64_OR, true, wt_register(WT_SCRATCH_REG), 1);
    wt_asm_bind(a, even);
    from_int(a, type, true, to, WT_SCRATCH_REG);
    x64_op(a, X64_ADDPS | x64_scalar(type), to, wt_register(to));
    wt_asm_bind(a, done);
}

static void to_int64(wt_asm *a, wt_type type, wt_reg to, wt_reg value)
{
    x64_op(a, X64_CVT_TO_INT | x64_scalar(type) | X64_W, to, wt_register(value));
}

static void load_lowest_int64(wt_asm *a, wt_type type)
{
    wt_emit_constant(a, type, WT_FLOAT_SCRATCH_REG,
                     type == WT_F32 ? 0xdf000000 : (int64_t)0xc3e0000000000000);
}

/* The machine converts to 64 signed bits, and gives the lowest number when it fails. `value` must
 * not be NaN. */
static void truncate_number(wt_asm *a, wt_signedness sign, wt_type to_type, wt_type type, wt_reg to,
                            wt_reg value, wt_label overflow)
{
    wt_operand result = wt_register(to);
    to_int64(a, type, to, value);
    if (to_type == WT_I32) {
        x64_op(a, sign == WT_SIGNED ? X64_MOVSXD : X64_MOV_RM, WT_SCRATCH_REG, result);
        x64_alu_rm(a, X64_CMP, true, WT_SCRATCH_REG, result);
        wt_emit_jump_if(a, WT_NOT_EQUAL, overflow);
        wt_emit_zero_extend(a, to, result);
        return;
    }

    wt_label done = wt_asm_new_label(a);
    if (sign == WT_SIGNED) {
        x64_alu_mi(a, X64_CMP, true, result, 1);
        wt_emit_jump_if(a, X64_NO_OVERFLOW, done);
        load_lowest_int64(a, type);
        x64_compare_floats(a, type, value, wt_register(WT_FLOAT_SCRATCH_REG));
        wt_emit_jump_if(a, WT_NOT_EQUAL, overflow);
    } else {
        wt_emit_jump_if(a, wt_emit_compare(a, WT_GREATER_EQUAL, true, result, wt_immediate(0)),
                        done);
        load_lowest_int64(a, type);
        x64_op(a, X64_ADDPS | x64_scalar(type), WT_FLOAT_SCRATCH_REG, wt_register(value));
        to_int64(a, type, to, WT_FLOAT_SCRATCH_REG);
        wt_emit_jump_if(a, wt_emit_compare(a, WT_LESS, true, result, wt_immediate(0)), overflow);
        x64_op(a, X64_GROUP_BIT | X64_W, X64_BTS, result);
        x64_byte(a, 63);
    }
    wt_asm_bind(a, done);
}

void wt_emit_truncate(wt_asm *a, wt_signedness sign, wt_type to_type, wt_type from_type, wt_reg to,
                      wt_reg value, wt_label is_nan, wt_label overflow)
{
    x64_compare_floats(a, from_type, value, wt_register(value));
    wt_emit_jump_if(a, X64_PARITY, is_nan);
    truncate_number(a, sign, to_type, from_type, to, value, overflow);
}

static void saturate(wt_asm *a, wt_signedness sign, wt_type to_type, wt_type type, wt_reg to,
                     wt_reg value)
{
    uint64_t all_ones = to_type == WT_I32 ? UINT32_MAX : UINT64_MAX;
    uint64_t highest = sign == WT_SIGNED ? all_ones >> 1 : all_ones;
    wt_label overflow = wt_asm_new_label(a);
    wt_label done = wt_asm_new_label(a);
    wt_emit_load(a, WT_I32, to, wt_immediate(0));
    wt_emit_truncate(a, sign, to_type, type, to, value, done, overflow);
    wt_emit_jump(a, done);

    wt_asm_bind(a, overflow);
    x64_clear_float(a, WT_FLOAT_SCRATCH_REG);
    x64_compare_floats(a, type, value, wt_register(WT_FLOAT_SCRATCH_REG));
    x64_load_constant(a, to, highest);
    wt_emit_jump_if(a, WT_ABOVE, done);
    x64_load_constant(a, to, highest ^ all_ones);
    wt_asm_bind(a, done);
}

void wt_emit_unary(wt_asm *a, wt_unary_op op, wt_type to_type, wt_type from_type, wt_reg to,
                   wt_reg value)
{
    bool wide = wt_type_is_wide(to_type);
    switch (op) {
    case WT_CLZ:
    case WT_CTZ:
        count_zeros(a, op == WT_CLZ, wide, to, value);
        break;
    case WT_POPCNT:
        x64_op(a, X64_POPCNT | x64_width(wide), to, wt_register(value));
        break;
    case WT_EXTEND8:
        x64_op(a, X64_MOVSX8 | X64_BYTE_REG | x64_width(wide), to, wt_register(value));
        break;
    case WT_EXTEND16:
        x64_op(a, X64_MOVSX16 | x64_width(wide), to, wt_register(value));
        break;
    case WT_EXTEND32:
        x64_op(a, X64_MOVSXD, to, wt_register(value));
        break;
    case WT_ABS ... WT_RESIZE:
        wt_x64_float_unary(a, op, from_type, to, value);
        break;
    case WT_REINTERPRET:
        if (wt_type_is_float(to_type))
            x64_op(a, X64_MOVD_RM | x64_width(wide), to, wt_register(value));
        else
            x64_op(a, X64_MOVD_MR | x64_width(wide), value, wt_register(to));
        break;
    case WT_CONVERT_S:
    case WT_CONVERT_U:
        x64_clear_float(a, to);
        if (op == WT_CONVERT_U && from_type == WT_I64)
            from_unsigned64(a, to_type, to, value);
        else
            from_int(a, to_type, op == WT_CONVERT_U || from_type == WT_I64, to, value);
        break;
    case WT_SATURATE_S:
    case WT_SATURATE_U:
        saturate(a, op == WT_SATURATE_S ? WT_SIGNED : WT_UNSIGNED, to_type, from_type, to, value);
        break;
    }
}
