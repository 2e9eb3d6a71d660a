/* SIMD arithmetic. A sequence writes its target only once it is done with whatever sources that
 * may be, and works until then in the scratch register and the spare. */
#include "jit/x64/vectors.h"

#include "jit/x64/floats.h"

#define SCRATCH WT_FLOAT_SCRATCH_REG

enum {
    SWAPPED = 1 << 24, /* the machine has y first */
    C = X64_COMMUTES,
    CMP_EQUAL = 0,
    CMP_LESS = 1,
    CMP_LESS_EQUAL = 2,
    CMP_UNORDERED = 3,
    CMP_NOT_EQUAL = 4,
    PMADDUBSW = X64_P38(0x04), /* unsigned bytes on the left, signed ones on the right */
    PMULUDQ = X64_P(0xf4) | C,
    PMULDQ = X64_P38(0x28) | C,
    PTEST = X64_P38(0x17),
};

#define P X64_P
#define P38 X64_P38
#define FLOATS(opcode) [WT_F32X4] = (opcode), [WT_F64X2] = (opcode) | X64_66
#define CMPPS(predicate) (X64_CMPPS | X64_WITH_BYTE(CMP_##predicate))
/* The 8 keeps the precision exception quiet. */
#define ROUNDING(mode)                                                                   \
    [WT_F32X4] = X64_P3A(0x08) | X64_WITH_BYTE(8 | (mode)), [WT_F64X2] = X64_P3A(0x09) | \
                                                                         X64_WITH_BYTE(8 | (mode))

/* Whatever is a single instruction. */
/* clang-format off */
static const unsigned opcodes[WT_V_COUNT][WT_LANE_KINDS] = {
    [WT_V_ABS]             = {P38(0x1c), P38(0x1d), P38(0x1e)},
    [WT_V_SQRT]            = {FLOATS(X64_SQRTPS)},
    [WT_V_NEAREST]         = {ROUNDING(0)},
    [WT_V_FLOOR]           = {ROUNDING(1)},
    [WT_V_CEIL]            = {ROUNDING(2)},
    [WT_V_TRUNC]           = {ROUNDING(3)},
    [WT_V_EXTEND_LOW_S]    = {0, P38(0x20), P38(0x23), P38(0x25)},
    [WT_V_EXTEND_LOW_U]    = {0, P38(0x30), P38(0x33), P38(0x35)},
    [WT_V_RESIZE]          = {[WT_F32X4] = X64_66 | X64_CVT_WIDTH, X64_CVT_WIDTH},
    [WT_V_CONVERT_S]       = {[WT_F32X4] = X64_0F | 0x5b, X64_F3 | X64_0F | 0xe6},
    [WT_V_RELAXED_TRUNC]   = {[WT_F32X4] = X64_F3 | X64_0F | 0x5b, P(0xe6)},
    [WT_V_AND]             = {X64_PAND},
    [WT_V_AND_NOT]         = {X64_PANDN | SWAPPED},
    [WT_V_OR]              = {X64_POR},
    [WT_V_XOR]             = {X64_PXOR},
    [WT_V_ADD]             = {P(0xfc) | C, P(0xfd) | C, P(0xfe) | C, P(0xd4) | C, FLOATS(X64_ADDPS | C)},
    [WT_V_SUB]             = {P(0xf8), P(0xf9), P(0xfa), P(0xfb), FLOATS(X64_SUBPS)},
    [WT_V_MUL]             = {0, P(0xd5) | C, P38(0x40) | C, FLOATS(X64_MULPS | C)},
    [WT_V_DIV]             = {FLOATS(X64_DIVPS)},
    [WT_V_ADD_SAT_S]       = {P(0xec) | C, P(0xed) | C},
    [WT_V_ADD_SAT_U]       = {P(0xdc) | C, P(0xdd) | C},
    [WT_V_SUB_SAT_S]       = {P(0xe8), P(0xe9)},
    [WT_V_SUB_SAT_U]       = {P(0xd8), P(0xd9)},
    [WT_V_AVERAGE]         = {P(0xe0) | C, P(0xe3) | C},
    [WT_V_MIN]             = {P38(0x38) | C, P(0xea) | C, P38(0x39) | C},
    [WT_V_MIN_U]           = {P(0xda) | C, P38(0x3a) | C, P38(0x3b) | C},
    [WT_V_MAX]             = {P38(0x3c) | C, P(0xee) | C, P38(0x3d) | C},
    [WT_V_MAX_U]           = {P(0xde) | C, P38(0x3e) | C, P38(0x3f) | C},
    [WT_V_PMIN]            = {FLOATS(X64_MINPS | SWAPPED)},
    [WT_V_PMAX]            = {FLOATS(X64_MAXPS | SWAPPED)},
    [WT_V_RELAXED_MIN]     = {FLOATS(X64_MINPS)},
    [WT_V_RELAXED_MAX]     = {FLOATS(X64_MAXPS)},
    [WT_V_EQ]              = {P(0x74) | C, P(0x75) | C, P(0x76) | C, P38(0x29) | C, FLOATS(CMPPS(EQUAL) | C)},
    [WT_V_NE]              = {FLOATS(CMPPS(NOT_EQUAL) | C)},
    [WT_V_GT]              = {P(0x64), P(0x65), P(0x66), P38(0x37), FLOATS(CMPPS(LESS) | SWAPPED)},
    [WT_V_GE]              = {FLOATS(CMPPS(LESS_EQUAL) | SWAPPED)},
    [WT_V_RELAXED_Q15_MUL] = {0, P38(0x0b) | C},
    [WT_V_DOT]             = {0, PMADDUBSW | SWAPPED, P(0xf5) | C},
    [WT_V_NARROW_S]        = {X64_PACKSSWB, P(0x6b)},
    [WT_V_NARROW_U]        = {P(0x67), P38(0x2b)},
    [WT_V_RELAXED_SWIZZLE] = {X64_PSHUFB},
    [WT_V_ZIP_LOW]         = {P(0x60), P(0x61), P(0x62), P(0x6c)},
    [WT_V_ZIP_HIGH]        = {P(0x68), P(0x69), P(0x6a), P(0x6d)},
};
/* clang-format on */

static void operate(wt_asm *a, unsigned opcode, wt_reg to, wt_reg x, wt_reg y)
{
    wt_x64_vector(a, opcode, to, opcode & SWAPPED ? y : x, wt_register(opcode & SWAPPED ? x : y));
}

static void transform(wt_asm *a, unsigned opcode, wt_reg to, wt_reg from)
{
    wt_x64_vector_from(a, opcode, to, wt_register(from));
}

/* With a vector that has `value` in each of `lanes`. */
static void operate_with(wt_asm *a, unsigned opcode, wt_reg to, wt_reg x, wt_lanes lanes,
                         uint64_t value)
{
    wt_x64_vector_with(a, opcode, to, x, wt_repeat_lane(lanes, value),
                       wt_repeat_lane(lanes, value));
}

static void fill(wt_asm *a, wt_reg to, wt_lanes lanes, uint64_t value)
{
    wt_emit_vector_constant(a, to, wt_repeat_lane(lanes, value), wt_repeat_lane(lanes, value));
}

static void invert(wt_asm *a, wt_reg to, wt_reg x)
{
    operate_with(a, X64_PXOR, to, x, WT_I8X16, UINT8_MAX);
}

static uint64_t sign_bit(wt_lanes lanes)
{
    return 1ULL << (8 * wt_lane_bytes(lanes) - 1);
}

static unsigned float_comparison(wt_lanes lanes, unsigned predicate)
{
    return X64_CMPPS | (lanes == WT_F64X2 ? X64_66 : 0) | X64_WITH_BYTE(predicate);
}

/* Shifts. `count` is an immediate, or else it is in the scratch register. */

static void shift_by(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x,
                     wt_operand count)
{
    unsigned digit = op == WT_V_SHL ? X64_PSLL : op == WT_V_SHR_S ? X64_PSRA : X64_PSRL;
    unsigned group = X64_GROUP_PSHIFT32 + lanes - WT_I32X4;
    if (!wt_is_immediate(count)) {
        operate(a, P(0xc0 + 8 * digit + lanes), to, x, SCRATCH);
        return;
    }
    if (a->cpu_features & WT_X64_AVX) {
        x64_vex(a, group, digit, to, wt_register(x));
    } else {
        wt_x64_load_float(a, WT_V128, to, wt_register(x));
        x64_op(a, group, digit, wt_register(to));
    }
    x64_byte(a, (unsigned)wt_immediate_value(count));
}

/* Bytes shift as words, and lose what came in from their neighbours. */
static void shift_bytes(wt_asm *a, wt_vector_op op, const wt_vector_instruction *v)
{
    shift_by(a, op, WT_I16X8, v->to, wt_operand_tag(v->x), v->y);
    if (wt_is_immediate(v->y)) {
        unsigned count = (unsigned)wt_immediate_value(v->y);
        fill(a, v->spare, WT_I8X16, op == WT_V_SHL ? 0xffU << count : 0xffU >> count);
    } else {
        fill(a, v->spare, WT_I16X8, UINT8_MAX);
        shift_by(a, op, WT_I16X8, v->spare, v->spare, v->y);
        operate_with(a, X64_PSHUFB, v->spare, v->spare, WT_I8X16, 0);
    }
    operate(a, X64_PAND, v->to, v->to, v->spare);
}

static void shift(wt_asm *a, const wt_vector_instruction *v)
{
    if (!wt_is_immediate(v->y)) {
        wt_operand mask = wt_immediate((int32_t)(8 * wt_lane_bytes(v->lanes) - 1));
        wt_emit_int_binary(a, WT_AND, false, WT_SCRATCH_REG, v->y, mask);
        x64_op(a, X64_MOVD_RM, SCRATCH, wt_register(WT_SCRATCH_REG));
    }
    bool lacks_sign = v->op == WT_V_SHR_S && (v->lanes == WT_I8X16 || v->lanes == WT_I64X2);
    wt_vector_op op = lacks_sign ? WT_V_SHR_U : v->op;
    if (v->lanes == WT_I8X16)
        shift_bytes(a, op, v);
    else
        shift_by(a, op, v->lanes, v->to, wt_operand_tag(v->x), v->y);
    if (!lacks_sign)
        return;

    /* Flipping the sign bit where it now is, and subtracting it, extends it. */
    if (v->lanes == WT_I8X16) {
        operate_with(a, opcodes[WT_V_AVERAGE][WT_I8X16], v->spare, v->spare, WT_I8X16, 0);
    } else {
        fill(a, v->spare, v->lanes, sign_bit(v->lanes));
        shift_by(a, op, v->lanes, v->spare, v->spare, v->y);
    }
    operate(a, X64_PXOR, v->to, v->to, v->spare);
    operate(a, opcodes[WT_V_SUB][v->lanes], v->to, v->to, v->spare);
}

/* Integers */

static void absolute_or_negative(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x)
{
    if (wt_lanes_are_floats(lanes)) {
        operate_with(a, op == WT_V_ABS ? X64_ANDPS : X64_XORPS, to, x, lanes,
                     sign_bit(lanes) - (op == WT_V_ABS));
        return;
    }
    x64_clear_float(a, SCRATCH);
    if (op == WT_V_NEG) {
        operate(a, opcodes[WT_V_SUB][lanes], to, SCRATCH, x);
        return;
    }
    operate(a, opcodes[WT_V_GT][lanes], SCRATCH, SCRATCH, x);
    operate(a, X64_PXOR, to, x, SCRATCH);
    operate(a, opcodes[WT_V_SUB][lanes], to, to, SCRATCH);
}

static void count_nibble_bits(wt_asm *a, wt_reg to)
{
    operate_with(a, X64_PAND, SCRATCH, SCRATCH, WT_I8X16, 0x0f);
    wt_emit_vector_constant(a, to, 0x0302020102010100, 0x0403030203020201);
    operate(a, X64_PSHUFB, to, to, SCRATCH);
}

static void count_bits(wt_asm *a, wt_reg to, wt_reg x, wt_reg spare)
{
    shift_by(a, WT_V_SHR_U, WT_I16X8, SCRATCH, x, wt_immediate(4));
    count_nibble_bits(a, spare);
    transform(a, X64_MOVAPS, SCRATCH, x);
    count_nibble_bits(a, to);
    operate(a, opcodes[WT_V_ADD][WT_I8X16], to, to, spare);
}

static void extend(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x)
{
    if (op == WT_V_EXTEND_HIGH_U) {
        operate_with(a, opcodes[WT_V_ZIP_HIGH][lanes - 1], to, x, lanes, 0);
    } else if (op == WT_V_EXTEND_HIGH_S) {
        transform(a, X64_PSHUFD | X64_WITH_BYTE(0xee), to, x);
        transform(a, opcodes[WT_V_EXTEND_LOW_S][lanes], to, to);
    } else {
        transform(a, opcodes[op][lanes], to, x);
    }
}

static void multiply_extended(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x,
                              wt_reg y)
{
    wt_vector_op extension = WT_V_EXTEND_LOW_S + (op - WT_V_EXTMUL_LOW_S);
    unsigned wide = op < WT_V_EXTMUL_LOW_U ? PMULDQ : PMULUDQ;
    extend(a, extension, lanes, SCRATCH, y);
    extend(a, extension, lanes, to, x);
    operate(a, lanes == WT_I64X2 ? wide : opcodes[WT_V_MUL][lanes], to, to, SCRATCH);
}

static void multiply_64(wt_asm *a, wt_reg to, wt_reg x, wt_reg y, wt_reg spare)
{
    const unsigned add = opcodes[WT_V_ADD][WT_I64X2];
    const wt_operand half = wt_immediate(32);
    shift_by(a, WT_V_SHR_U, WT_I64X2, SCRATCH, x, half);
    shift_by(a, WT_V_SHR_U, WT_I64X2, spare, y, half);
    operate(a, PMULUDQ, SCRATCH, SCRATCH, y);
    operate(a, PMULUDQ, spare, spare, x);
    operate(a, add, spare, spare, SCRATCH);
    shift_by(a, WT_V_SHL, WT_I64X2, spare, spare, half);
    operate(a, PMULUDQ, to, x, y);
    operate(a, add, to, to, spare);
}

static void add_pairs(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x)
{
    if (lanes == WT_I16X8 && op == WT_V_ADD_PAIRS_S) {
        fill(a, SCRATCH, WT_I8X16, 1);
        operate(a, PMADDUBSW, to, SCRATCH, x);
    } else if (lanes == WT_I16X8 || op == WT_V_ADD_PAIRS_S) {
        operate_with(a, opcodes[WT_V_DOT][lanes], to, x, lanes - 1, 1);
    } else {
        shift_by(a, WT_V_SHR_U, lanes, SCRATCH, x, wt_immediate(16));
        operate_with(a, X64_PAND, to, x, lanes, UINT16_MAX);
        operate(a, opcodes[WT_V_ADD][lanes], to, to, SCRATCH);
    }
}

static void compare(wt_asm *a, wt_vector_op op, wt_lanes lanes, wt_reg to, wt_reg x, wt_reg y)
{
    if (op == WT_V_NE) {
        operate(a, opcodes[WT_V_EQ][lanes], to, x, y);
    } else if (op == WT_V_GE && lanes == WT_I64X2) {
        operate(a, opcodes[WT_V_GT][lanes], to, y, x);
    } else {
        /* x is at least y if it is the greater of them, and not above y if it is the lesser. */
        wt_vector_op extreme = op == WT_V_GE ? WT_V_MAX : op == WT_V_GE_U ? WT_V_MAX_U : WT_V_MIN_U;
        operate(a, opcodes[extreme][lanes], SCRATCH, x, y);
        operate(a, opcodes[WT_V_EQ][lanes], to, x, SCRATCH);
        if (op != WT_V_GT_U)
            return;
    }
    invert(a, to, to);
}

/* Floats */

/* The machine gives its second operand for zeros and for NaN. Asking both ways round settles the
 * zeros, and a NaN becomes all ones, less its payload. */
static void extreme(wt_asm *a, const wt_vector_instruction *v, wt_reg x, wt_reg y)
{
    bool is_min = v->op == WT_V_MIN;
    unsigned opcode = opcodes[is_min ? WT_V_RELAXED_MIN : WT_V_RELAXED_MAX][v->lanes];
    operate(a, opcode, v->spare, x, y);
    operate(a, opcode, SCRATCH, y, x);
    operate(a, is_min ? X64_ORPS : X64_ANDPS, SCRATCH, SCRATCH, v->spare);
    operate(a, float_comparison(v->lanes, CMP_UNORDERED) | C, v->to, x, y);
    operate(a, X64_ORPS, SCRATCH, SCRATCH, v->to);
    shift_by(a, WT_V_SHR_U, wt_as_int_lanes(v->lanes), v->to, v->to,
             wt_immediate(v->lanes == WT_F32X4 ? 10 : 13));
    operate(a, X64_PANDN, v->to, v->to, SCRATCH);
}

#define F32_TWO_TO_16 0x47800000
#define F32_TWO_TO_31 0x4f000000
#define F64_INT32_MAX 0x41dfffffffc00000
#define F64_UINT32_MAX 0x41efffffffe00000
/* Added to this, an integer is the low half of the sum's bits. */
#define F64_TWO_TO_52 0x4330000000000000

static void convert_unsigned(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg x)
{
    if (lanes == WT_F64X2) {
        operate_with(a, opcodes[WT_V_ZIP_LOW][WT_I32X4], to, x, WT_I32X4, F64_TWO_TO_52 >> 32);
        operate_with(a, opcodes[WT_V_SUB][lanes], to, to, lanes, F64_TWO_TO_52);
        return;
    }
    /* Each half converts exactly, so only the sum is rounded. */
    shift_by(a, WT_V_SHR_U, WT_I32X4, SCRATCH, x, wt_immediate(16));
    operate_with(a, X64_PAND, to, x, lanes, UINT16_MAX);
    transform(a, opcodes[WT_V_CONVERT_S][lanes], SCRATCH, SCRATCH);
    transform(a, opcodes[WT_V_CONVERT_S][lanes], to, to);
    operate_with(a, X64_MULPS, SCRATCH, SCRATCH, lanes, F32_TWO_TO_16);
    operate(a, X64_ADDPS, to, to, SCRATCH);
}

/* A conversion that fails gives the lowest integer, whose inverse is the highest. */
static void truncate_floats(wt_asm *a, wt_reg reg)
{
    fill(a, SCRATCH, WT_F32X4, F32_TWO_TO_31);
    operate(a, float_comparison(WT_F32X4, CMP_LESS_EQUAL), SCRATCH, SCRATCH, reg);
    transform(a, opcodes[WT_V_RELAXED_TRUNC][WT_F32X4], reg, reg);
    operate(a, X64_PXOR, reg, reg, SCRATCH);
}

static void saturate_signed(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg x)
{
    operate(a, opcodes[WT_V_EQ][lanes], SCRATCH, x, x);
    if (lanes == WT_F32X4) {
        operate(a, X64_PAND, to, x, SCRATCH);
        truncate_floats(a, to);
    } else {
        operate_with(a, X64_PAND, SCRATCH, SCRATCH, lanes, F64_INT32_MAX);
        operate(a, opcodes[WT_V_RELAXED_MIN][lanes], to, x, SCRATCH);
        transform(a, opcodes[WT_V_RELAXED_TRUNC][lanes], to, to);
    }
}

static void saturate_unsigned(wt_asm *a, wt_lanes lanes, wt_reg to, wt_reg x, wt_reg spare)
{
    operate_with(a, opcodes[WT_V_RELAXED_MAX][lanes], to, x, lanes, 0);
    if (lanes == WT_F32X4) {
        /* From 2^31 on the conversion gives just that, and the rest is added. */
        operate_with(a, X64_SUBPS, spare, to, lanes, F32_TWO_TO_31);
        truncate_floats(a, spare);
        operate_with(a, opcodes[WT_V_MAX][WT_I32X4], spare, spare, lanes, 0);
        transform(a, opcodes[WT_V_RELAXED_TRUNC][lanes], to, to);
        operate(a, opcodes[WT_V_ADD][WT_I32X4], to, to, spare);
    } else {
        operate_with(a, opcodes[WT_V_RELAXED_MIN][lanes], to, to, lanes, F64_UINT32_MAX);
        transform(a, opcodes[WT_V_TRUNC][lanes], to, to);
        operate_with(a, opcodes[WT_V_ADD][lanes], to, to, lanes, F64_TWO_TO_52);
        x64_clear_float(a, SCRATCH);
        operate(a, X64_SHUFPS | X64_WITH_BYTE(0x08), to, to, SCRATCH);
    }
}

static void multiply_add(wt_asm *a, const wt_vector_instruction *v, wt_reg x, wt_reg y, wt_reg z)
{
    if (!(a->cpu_features & WT_X64_AVX2)) {
        operate(a, opcodes[WT_V_MUL][v->lanes], SCRATCH, x, y);
        operate(a, opcodes[v->op == WT_V_MADD ? WT_V_ADD : WT_V_SUB][v->lanes], v->to, z, SCRATCH);
        return;
    }
    wt_reg sum = v->to == z || (v->to != x && v->to != y) ? v->to : SCRATCH;
    wt_x64_load_float(a, WT_V128, sum, v->z);
    /* vfmadd231 or vfnmadd231 */
    x64_vex(a, P38(v->op == WT_V_MADD ? 0xb8 : 0xbc) | x64_width(v->lanes == WT_F64X2), sum, x,
            v->y);
    wt_x64_load_float(a, WT_V128, v->to, wt_register(sum));
}

static void emit_sequence(wt_asm *a, const wt_vector_instruction *v)
{
    wt_lanes lanes = v->lanes;
    wt_reg to = v->to;
    wt_reg x = wt_operand_tag(v->x);
    wt_reg y = wt_operand_tag(v->y);
    wt_reg z = wt_operand_tag(v->z);
    switch (v->op) {
    case WT_V_NOT:
        invert(a, to, x);
        break;
    case WT_V_ABS:
    case WT_V_NEG:
        absolute_or_negative(a, v->op, lanes, to, x);
        break;
    case WT_V_POPCNT:
        count_bits(a, to, x, v->spare);
        break;
    case WT_V_EXTEND_HIGH_S:
    case WT_V_EXTEND_HIGH_U:
        extend(a, v->op, lanes, to, x);
        break;
    case WT_V_ADD_PAIRS_S:
    case WT_V_ADD_PAIRS_U:
        add_pairs(a, v->op, lanes, to, x);
        break;
    case WT_V_CONVERT_U:
        convert_unsigned(a, lanes, to, x);
        break;
    case WT_V_SATURATE_S:
        saturate_signed(a, lanes, to, x);
        break;
    case WT_V_SATURATE_U:
        saturate_unsigned(a, lanes, to, x, v->spare);
        break;
    case WT_V_MUL:
        multiply_64(a, to, x, y, v->spare);
        break;
    case WT_V_MIN:
    case WT_V_MAX:
        extreme(a, v, x, y);
        break;
    case WT_V_NE ... WT_V_GE_U:
        compare(a, v->op, lanes, to, x, y);
        break;
    case WT_V_EXTMUL_LOW_S ... WT_V_EXTMUL_HIGH_U:
        multiply_extended(a, v->op, lanes, to, x, y);
        break;
    case WT_V_Q15_MUL:
        /* The only overflow gives the lowest number in place of the highest. */
        operate(a, opcodes[WT_V_RELAXED_Q15_MUL][lanes], to, x, y);
        operate_with(a, opcodes[WT_V_EQ][lanes], SCRATCH, to, lanes, sign_bit(lanes));
        operate(a, X64_PXOR, to, to, SCRATCH);
        break;
    case WT_V_SWIZZLE:
        /* Gives the indices from 16 on their top bit, for which pshufb gives zero. */
        operate_with(a, opcodes[WT_V_ADD_SAT_U][lanes], SCRATCH, y, lanes, 0x70);
        operate(a, X64_PSHUFB, to, x, SCRATCH);
        break;
    case WT_V_SLIDE:
        operate(a, X64_P3A(0x0f) | X64_WITH_BYTE(v->lane), to, y, x); /* palignr */
        break;
    case WT_V_SELECT:
        operate(a, X64_PXOR, SCRATCH, x, y);
        operate(a, X64_PAND, SCRATCH, SCRATCH, z);
        operate(a, X64_PXOR, to, y, SCRATCH);
        break;
    case WT_V_MADD:
    case WT_V_NMADD:
        multiply_add(a, v, x, y, z);
        break;
    case WT_V_DOT_ADD:
        operate(a, opcodes[WT_V_DOT][WT_I16X8], SCRATCH, x, y);
        add_pairs(a, WT_V_ADD_PAIRS_S, lanes, SCRATCH, SCRATCH);
        operate(a, opcodes[WT_V_ADD][lanes], to, z, SCRATCH);
        break;
    case WT_V_SHL ... WT_V_SHR_U:
        shift(a, v);
        break;
    case WT_V_SPLAT:
        wt_x64_splat(a, v);
        break;
    default:
        assert(v->op == WT_V_REPLACE_LANE);
        wt_x64_replace_lane(a, v);
    }
}

bool wt_vector_needs_spare(wt_vector_op op, wt_lanes lanes)
{
    switch (op) {
    case WT_V_POPCNT:
    case WT_V_SATURATE_U:
    case WT_V_MUL:
    case WT_V_MIN:
    case WT_V_MAX:
        return !opcodes[op][lanes];
    case WT_V_SHL ... WT_V_SHR_U:
        return lanes == WT_I8X16 || (lanes == WT_I64X2 && op == WT_V_SHR_S);
    default:
        return false;
    }
}

void wt_emit_vector(wt_asm *a, const wt_vector_instruction *v)
{
    unsigned opcode = opcodes[v->op][v->lanes];
    if (!opcode)
        emit_sequence(a, v);
    else if (v->op < WT_V_AND)
        wt_x64_vector_from(a, opcode, v->to, v->x);
    else
        operate(a, opcode, v->to, wt_operand_tag(v->x), wt_operand_tag(v->y));
}

wt_condition wt_emit_any_true(wt_asm *a, wt_reg vector)
{
    transform(a, PTEST, vector, vector);
    return WT_NOT_EQUAL;
}

wt_condition wt_emit_all_true(wt_asm *a, wt_lanes lanes, wt_reg vector)
{
    operate_with(a, opcodes[WT_V_EQ][lanes], SCRATCH, vector, lanes, 0);
    return wt_negate(wt_emit_any_true(a, SCRATCH));
}
