/* Float moves, arithmetic and comparisons. Legacy SSE and 128-bit VEX forms mix at no cost, so
 * VEX serves only where its third operand saves a move. */
#include "jit/x64/floats.h"

#include "jit/x64/vectors.h"

#define SCRATCH WT_FLOAT_SCRATCH_REG

void wt_emit_constant(wt_asm *a, wt_type type, wt_reg to, int64_t bits)
{
    bool wide = wt_type_is_wide(type);
    uint64_t value = wide ? (uint64_t)bits : (uint32_t)bits;
    if (!wt_type_is_float(type)) {
        x64_load_constant(a, to, value);
    } else {
        wt_emit_vector_constant(a, to, value, 0);
    }
}

void wt_x64_load_float(wt_asm *a, wt_type type, wt_reg to, wt_operand from)
{
    if (wt_is_immediate(from))
        wt_emit_constant(a, type, to, wt_immediate_value(from));
    else if (wt_is_memory(from))
        x64_op(a, X64_MOVUPS_RM | x64_scalar(type), to, from);
    else if (wt_operand_tag(from) != to)
        x64_op(a, X64_MOVAPS, to, from);
}

static wt_operand to_scratch(wt_asm *a, wt_type type, wt_operand value)
{
    wt_x64_load_float(a, type, SCRATCH, value);
    return wt_register(SCRATCH);
}

void wt_x64_store_float(wt_asm *a, wt_type type, wt_operand to, wt_operand from)
{
    if (wt_is_immediate(from) && type != WT_V128)
        x64_store_immediate(a, type == WT_F64, to, wt_immediate_value(from));
    else
        x64_op(a, X64_MOVUPS_MR | x64_scalar(type),
               wt_operand_tag(wt_is_register(from) ? from : to_scratch(a, type, from)), to);
}

/* to = left OP right, where only `right` may be the scratch register. */
static void operate(wt_asm *a, unsigned opcode, wt_type type, wt_reg to, wt_operand left,
                    wt_operand right)
{
    if (wt_is_immediate(right))
        right = to_scratch(a, type, right);
    if (wt_operand_tag(left) != to && wt_is_register(left) && a->cpu_features & WT_X64_AVX) {
        x64_vex(a, opcode, to, wt_operand_tag(left), right);
        return;
    }
    if (wt_operand_tag(right) == to && left != right)
        right = to_scratch(a, type, right);
    wt_x64_load_float(a, type, to, left);
    x64_op(a, opcode, to, right);
}

static void shift_lanes(wt_asm *a, unsigned direction, wt_type type, wt_reg reg, unsigned count)
{
    x64_op(a, X64_GROUP_PSHIFT32 + (type == WT_F64), direction, wt_register(reg));
    x64_byte(a, count);
}

static unsigned sign_position(wt_type type)
{
    return type == WT_F32 ? 31 : 63;
}

static void copy_sign(wt_asm *a, wt_type type, wt_reg to, wt_operand magnitude, wt_operand sign)
{
    to_scratch(a, type, sign);
    shift_lanes(a, X64_PSRL, type, SCRATCH, sign_position(type));
    shift_lanes(a, X64_PSLL, type, SCRATCH, sign_position(type));
    wt_x64_load_float(a, type, to, magnitude);
    shift_lanes(a, X64_PSLL, type, to, 1);
    shift_lanes(a, X64_PSRL, type, to, 1);
    x64_op(a, X64_ORPS, to, wt_register(SCRATCH));
}

/* minss and maxss are right only for numbers that differ. Equal ones may be zeros of two signs,
 * which a bitwise operation settles, and an addition gives the NaN that wasm wants. */
static void extreme(wt_asm *a, bool is_min, wt_type type, wt_reg to, wt_operand left,
                    wt_operand right)
{
    wt_label unordered = wt_asm_new_label(a);
    wt_label different = wt_asm_new_label(a);
    wt_label done = wt_asm_new_label(a);
    right = to_scratch(a, type, right);
    wt_x64_load_float(a, type, to, left);
    x64_compare_floats(a, type, to, right);
    wt_emit_jump_if(a, WT_NOT_EQUAL, different);
    wt_emit_jump_if(a, X64_PARITY, unordered);
    x64_op(a, is_min ? X64_ORPS : X64_ANDPS, to, right);
    wt_emit_jump(a, done);
    wt_asm_bind(a, unordered);
    x64_op(a, X64_ADDPS | x64_scalar(type), to, right);
    wt_emit_jump(a, done);
    wt_asm_bind(a, different);
    x64_op(a, (is_min ? X64_MINPS : X64_MAXPS) | x64_scalar(type), to, right);
    wt_asm_bind(a, done);
}

void wt_emit_float_binary(wt_asm *a, wt_binary_op op, wt_type type, wt_reg to, wt_operand left,
                          wt_operand right)
{
    static const x64_opcode opcodes[] = {
        [WT_ADD] = X64_ADDPS, [WT_SUB] = X64_SUBPS, [WT_MUL] = X64_MULPS, [WT_DIV] = X64_DIVPS};
    if (op == WT_COPYSIGN) {
        copy_sign(a, type, to, left, right);
    } else if (op == WT_MINIMUM || op == WT_MAXIMUM) {
        extreme(a, op == WT_MINIMUM, type, to, left, right);
    } else {
        /* Wasm lets either operand's NaN through. */
        wt_swap(&left, &right,
                wt_commutes(op) && (wt_operand_tag(right) == to ||
                                    (!wt_is_register(left) && wt_is_register(right))));
        operate(a, opcodes[op] | x64_scalar(type), type, to, left, right);
    }
}

void wt_x64_float_unary(wt_asm *a, wt_unary_op op, wt_type type, wt_reg to, wt_reg value)
{
    enum {
        NO_PRECISION_EXCEPTION = 8
    };
    if (op == WT_ABS || op == WT_NEG) {
        x64_op(a, X64_PCMPEQD, SCRATCH, wt_register(SCRATCH));
        if (op == WT_ABS)
            shift_lanes(a, X64_PSRL, type, SCRATCH, 1);
        else
            shift_lanes(a, X64_PSLL, type, SCRATCH, sign_position(type));
        operate(a, op == WT_ABS ? X64_ANDPS : X64_XORPS, type, to, wt_register(value),
                wt_register(SCRATCH));
        return;
    }

    if (to != value)
        x64_clear_float(a, to);
    if (op == WT_SQRT || op == WT_RESIZE) {
        x64_op(a, (op == WT_SQRT ? X64_SQRTPS : X64_CVT_WIDTH) | x64_scalar(type), to,
               wt_register(value));
    } else {
        /* The four ways to round are in the machine's order. */
        x64_op(a, X64_ROUNDSS + (type == WT_F64), to, wt_register(value));
        x64_byte(a, (op - WT_NEAREST) | NO_PRECISION_EXCEPTION);
    }
}

wt_condition wt_emit_float_compare(wt_asm *a, wt_condition condition, wt_type type, wt_operand left,
                                   wt_operand right)
{
    enum {
        CMP_EQUAL = 0
    };
    /* After ucomiss only "above" and "above or equal" are false for NaN. */
    wt_swap(&left, &right, condition == WT_LESS || condition == WT_LESS_EQUAL);
    if (condition != WT_EQUAL && condition != WT_NOT_EQUAL) {
        if (wt_is_immediate(right))
            right = to_scratch(a, type, right);
        else if (!wt_is_register(left))
            left = to_scratch(a, type, left);
        x64_compare_floats(a, type, wt_operand_tag(left), right);
        return condition == WT_LESS || condition == WT_GREATER ? WT_ABOVE : WT_ABOVE_EQUAL;
    }
    wt_swap(&left, &right, wt_is_immediate(right));
    to_scratch(a, type, left);
    x64_op(a, X64_CMPPS | x64_scalar(type), SCRATCH, right);
    x64_byte(a, CMP_EQUAL);
    x64_op(a, X64_MOVD_MR, SCRATCH, wt_register(WT_SCRATCH_REG));
    return wt_emit_compare(a, wt_negate(condition), false, wt_register(WT_SCRATCH_REG),
                           wt_immediate(0));
}
