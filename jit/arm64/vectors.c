/* SIMD arithmetic. A sequence works in the two scratch registers until it is done with its
 * sources. */
#include "jit/arm64/vectors.h"

#define U A64_V_UNSIGNED
#define HIGH A64_V_HIGH_HALF

/* What is a single instruction, for all but 64-bit multiplication: on integers, and on floats. */
/* clang-format off */
static const uint32_t instructions[WT_V_COUNT][2] = {
    [WT_V_NOT]             = {A64_V_NOT},
    [WT_V_ABS]             = {A64_V_ABS, A64_V_FABS},
    [WT_V_NEG]             = {A64_V_NEG, A64_V_FNEG},
    [WT_V_POPCNT]          = {A64_V_CNT},
    [WT_V_SQRT]            = {0, A64_V_FSQRT},
    [WT_V_NEAREST]         = {0, A64_V_FRINTN},
    [WT_V_FLOOR]           = {0, A64_V_FRINTM},
    [WT_V_CEIL]            = {0, A64_V_FRINTP},
    [WT_V_TRUNC]           = {0, A64_V_FRINTZ},
    [WT_V_AND]             = {A64_V_AND},
    [WT_V_AND_NOT]         = {A64_V_BIC},
    [WT_V_OR]              = {A64_V_ORR},
    [WT_V_XOR]             = {A64_V_EOR},
    [WT_V_ADD]             = {A64_V_ADD, A64_V_FADD},
    [WT_V_SUB]             = {A64_V_SUB, A64_V_FSUB},
    [WT_V_MUL]             = {A64_V_MUL, A64_V_FMUL},
    [WT_V_DIV]             = {0, A64_V_FDIV},
    [WT_V_ADD_SAT_S]       = {A64_V_SQADD},
    [WT_V_ADD_SAT_U]       = {A64_V_SQADD | U},
    [WT_V_SUB_SAT_S]       = {A64_V_SQSUB},
    [WT_V_SUB_SAT_U]       = {A64_V_SQSUB | U},
    [WT_V_AVERAGE]         = {A64_V_URHADD},
    [WT_V_MIN]             = {A64_V_SMIN, A64_V_FMIN},
    [WT_V_MIN_U]           = {A64_V_SMIN | U},
    [WT_V_MAX]             = {A64_V_SMAX, A64_V_FMAX},
    [WT_V_MAX_U]           = {A64_V_SMAX | U},
    [WT_V_RELAXED_MIN]     = {0, A64_V_FMIN},
    [WT_V_RELAXED_MAX]     = {0, A64_V_FMAX},
    [WT_V_EQ]              = {A64_V_CMEQ, A64_V_FCMEQ},
    [WT_V_GT]              = {A64_V_CMGT, A64_V_FCMGT},
    [WT_V_GT_U]            = {A64_V_CMHI},
    [WT_V_GE]              = {A64_V_CMGE, A64_V_FCMGE},
    [WT_V_GE_U]            = {A64_V_CMHS},
    [WT_V_Q15_MUL]         = {A64_V_SQRDMULH},
    [WT_V_RELAXED_Q15_MUL] = {A64_V_SQRDMULH},
    [WT_V_SWIZZLE]         = {A64_V_TBL},
    [WT_V_RELAXED_SWIZZLE] = {A64_V_TBL},
    [WT_V_ZIP_LOW]         = {A64_V_ZIP1},
    [WT_V_ZIP_HIGH]        = {A64_V_ZIP2},
};
/* clang-format on */

/* Of the four extensions, and of the four multiplications that extend. */
static const uint32_t halves[] = {0, HIGH, U, HIGH | U};

static void operate(wt_asm *a, uint32_t instruction, wt_lanes lanes, wt_reg to, wt_reg x, wt_reg y)
{
    a64_op(a, a64_sized_for(lanes, instruction), to, x, y);
}

static void select_bits(wt_asm *a, wt_reg to, wt_reg if_set, wt_reg if_clear, wt_reg mask)
{
    if (to == if_clear) {
        a64_op(a, A64_V_BIT, to, if_set, mask);
    } else if (to == if_set) {
        a64_op(a, A64_V_BIF, to, if_clear, mask);
    } else {
        a64_move_vector(a, to, mask);
        a64_op(a, A64_V_BSL, to, if_set, if_clear);
    }
}

/* to = z, with what the instruction adds of x and y. */
static void accumulate(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg x, wt_reg y, wt_reg z)
{
    wt_reg sum = to == z || (to != x && to != y) ? to : V31;
    a64_move_vector(a, sum, z);
    a64_op(a, instruction, sum, x, y);
    a64_move_vector(a, to, sum);
}

static void multiply_64(wt_asm *a, wt_reg to, wt_reg x, wt_reg y, wt_reg spare)
{
    operate(a, A64_V_REV64, WT_I32X4, spare, y, 0);
    operate(a, A64_V_MUL, WT_I32X4, spare, spare, x);
    operate(a, A64_V_XTN, WT_I32X4, V30, x, 0);
    operate(a, A64_V_XTN, WT_I32X4, V31, y, 0);
    operate(a, A64_V_SADDLP | U, WT_I32X4, spare, spare, 0);
    a64_shift_left(a, A64_V_SHL, WT_I64X2, to, spare, 32);
    operate(a, A64_V_UMLAL, WT_I32X4, to, V30, V31);
}

static void dot(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg x, wt_reg y)
{
    operate(a, A64_V_SMULL, lanes - 1, V30, x, y);
    operate(a, A64_V_SMULL | HIGH, lanes - 1, V31, x, y);
    operate(a, A64_V_ADDP, lanes, to, V30, V31);
}

static void narrow(wt_asm *a, uint32_t instruction, wt_lanes lanes, wt_reg to, wt_reg x, wt_reg y)
{
    wt_reg work = to == y ? V30 : to;
    operate(a, instruction, lanes, work, x, 0);
    operate(a, instruction | HIGH, lanes, work, y, 0);
    a64_move_vector(a, to, work);
}

static void shift(wt_asm *a, const wt_vector_instruction *v, wt_reg x)
{
    uint32_t sign = v->op == WT_V_SHR_U ? U : 0;
    if (!wt_is_immediate(v->y)) {
        wt_a64_logical_immediate(a, A64_AND, X16, wt_operand_tag(v->y),
                                 (int32_t)(8 * wt_lane_bytes(v->lanes) - 1));
        if (v->op != WT_V_SHL)
            a64_op(a, A64_SUB, X16, ZR, X16);
        /* Only the low byte of each lane counts. */
        wt_a64_splat(a, WT_I8X16, V30, wt_register(X16));
        operate(a, A64_V_SSHL | sign, v->lanes, v->to, x, V30);
    } else if (v->op == WT_V_SHL) {
        a64_shift_left(a, A64_V_SHL, v->lanes, v->to, x, (unsigned)wt_immediate_value(v->y));
    } else {
        a64_shift_right(a, A64_V_SSHR | sign, v->lanes, v->to, x,
                        (unsigned)wt_immediate_value(v->y));
    }
}

static void convert(wt_asm *a, uint32_t sign, wt_lanes lanes, wt_reg to, wt_reg x)
{
    if (lanes == WT_F64X2)
        a64_shift_left(a, A64_V_SSHLL | sign, WT_I32X4, to, x, 0);
    operate(a, A64_V_SCVTF | sign, lanes, to, lanes == WT_F64X2 ? to : x, 0);
}

static void saturate(wt_asm *a, uint32_t sign, wt_lanes lanes, wt_reg to, wt_reg x)
{
    operate(a, A64_V_FCVTZS | sign, lanes, to, x, 0);
    if (lanes == WT_F64X2)
        operate(a, A64_V_SQXTN | sign, WT_I32X4, to, to, 0);
}

static void emit_sequence(wt_asm *a, const wt_vector_instruction *v)
{
    wt_vector_op op = v->op;
    wt_lanes lanes = v->lanes;
    wt_reg to = v->to;
    wt_reg x = wt_operand_tag(v->x);
    wt_reg y = wt_operand_tag(v->y);
    wt_reg z = wt_operand_tag(v->z);
    switch (op) {
    case WT_V_EXTEND_LOW_S ... WT_V_EXTEND_HIGH_U:
        if (wt_is_memory(v->x))
            wt_emit_load(a, WT_F64, x = to, v->x);
        a64_shift_left(a, A64_V_SSHLL | halves[op - WT_V_EXTEND_LOW_S], lanes - 1, to, x, 0);
        break;
    case WT_V_ADD_PAIRS_S:
    case WT_V_ADD_PAIRS_U:
        operate(a, A64_V_SADDLP | (op == WT_V_ADD_PAIRS_U ? U : 0), lanes - 1, to, x, 0);
        break;
    case WT_V_RESIZE:
        a64_op(a, lanes == WT_F32X4 ? A64_V_FCVTN : A64_V_FCVTL, to, x, 0);
        break;
    case WT_V_CONVERT_S:
    case WT_V_CONVERT_U:
        convert(a, op == WT_V_CONVERT_U ? U : 0, lanes, to, x);
        break;
    case WT_V_SATURATE_S ... WT_V_RELAXED_TRUNC:
        saturate(a, op == WT_V_SATURATE_U ? U : 0, lanes, to, x);
        break;
    case WT_V_MUL:
        multiply_64(a, to, x, y, v->spare);
        break;
    case WT_V_PMIN:
    case WT_V_PMAX:
        operate(a, A64_V_FCMGT, lanes, V30, op == WT_V_PMIN ? x : y, op == WT_V_PMIN ? y : x);
        select_bits(a, to, y, x, V30);
        break;
    case WT_V_NE:
        operate(a, instructions[WT_V_EQ][wt_lanes_are_floats(lanes)], lanes, to, x, y);
        a64_op(a, A64_V_NOT, to, to, 0);
        break;
    case WT_V_EXTMUL_LOW_S ... WT_V_EXTMUL_HIGH_U:
        operate(a, A64_V_SMULL | halves[op - WT_V_EXTMUL_LOW_S], lanes - 1, to, x, y);
        break;
    case WT_V_DOT:
        dot(a, lanes, to, x, y);
        break;
    case WT_V_NARROW_S:
    case WT_V_NARROW_U:
        narrow(a, op == WT_V_NARROW_S ? A64_V_SQXTN : A64_V_SQXTUN, lanes, to, x, y);
        break;
    case WT_V_SLIDE:
        a64_op(a, A64_V_EXT | v->lane << 11, to, x, y);
        break;
    case WT_V_SELECT:
        select_bits(a, to, x, y, z);
        break;
    case WT_V_MADD:
    case WT_V_NMADD:
        accumulate(a, a64_sized_for(lanes, op == WT_V_MADD ? A64_V_FMLA : A64_V_FMLS), to, x, y, z);
        break;
    case WT_V_DOT_ADD:
        dot(a, WT_I16X8, V30, x, y);
        accumulate(a, a64_sized_for(WT_I16X8, A64_V_SADALP), to, V30, 0, z);
        break;
    case WT_V_SHL ... WT_V_SHR_U:
        shift(a, v, x);
        break;
    case WT_V_SPLAT:
        wt_a64_splat(a, lanes, to, v->x);
        break;
    default:
        assert(op == WT_V_REPLACE_LANE);
        wt_a64_replace_lane(a, v);
    }
}

bool wt_vector_needs_spare(wt_vector_op op, wt_lanes lanes)
{
    return op == WT_V_MUL && lanes == WT_I64X2;
}

void wt_emit_vector(wt_asm *a, const wt_vector_instruction *v)
{
    uint32_t instruction = instructions[v->op][wt_lanes_are_floats(v->lanes)];
    if (instruction && !wt_vector_needs_spare(v->op, v->lanes))
        operate(a, instruction, v->lanes, v->to, wt_operand_tag(v->x),
                v->op < WT_V_AND ? 0 : wt_operand_tag(v->y));
    else
        emit_sequence(a, v);
}

wt_condition wt_emit_any_true(wt_asm *a, wt_reg vector)
{
    operate(a, A64_V_UMAXP, WT_I32X4, V30, vector, vector);
    a64_op(a, A64_FMOV_TO_INT | A64_WIDE | A64_DOUBLE, X16, V30, 0);
    return wt_emit_compare(a, WT_NOT_EQUAL, true, wt_register(X16), wt_immediate(0));
}

wt_condition wt_emit_all_true(wt_asm *a, wt_lanes lanes, wt_reg vector)
{
    operate(a, A64_V_CMEQ_ZERO, lanes, V30, vector, 0);
    return wt_negate(wt_emit_any_true(a, V30));
}
