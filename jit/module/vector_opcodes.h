/* The instructions after the 0xfd prefix, in the form of opcodes.h. T names the lanes, which are
 * the floats in a conversion to integers, and otherwise the result's. */
#ifndef WT_JIT_MODULE_VECTOR_OPCODES_H
#define WT_JIT_MODULE_VECTOR_OPCODES_H

#define WT_FD(X, name, number, ...) X(name, WT_VECTOR_PREFIXED + (number), __VA_ARGS__)

/* clang-format off */
#define WT_VECTOR_MEMORY_OPCODES(X) \
    WT_FD(X, V128_LOAD,         0x00, "v128.load",         MEMARG,      load, WT_V128, 16, WT_UNSIGNED) \
    WT_FD(X, V128_LOAD8X8_S,    0x01, "v128.load8x8_s",    MEMARG,      load_spread, WT_I16X8, WT_V_EXTEND_LOW_S, 8) \
    WT_FD(X, V128_LOAD8X8_U,    0x02, "v128.load8x8_u",    MEMARG,      load_spread, WT_I16X8, WT_V_EXTEND_LOW_U, 8) \
    WT_FD(X, V128_LOAD16X4_S,   0x03, "v128.load16x4_s",   MEMARG,      load_spread, WT_I32X4, WT_V_EXTEND_LOW_S, 8) \
    WT_FD(X, V128_LOAD16X4_U,   0x04, "v128.load16x4_u",   MEMARG,      load_spread, WT_I32X4, WT_V_EXTEND_LOW_U, 8) \
    WT_FD(X, V128_LOAD32X2_S,   0x05, "v128.load32x2_s",   MEMARG,      load_spread, WT_I64X2, WT_V_EXTEND_LOW_S, 8) \
    WT_FD(X, V128_LOAD32X2_U,   0x06, "v128.load32x2_u",   MEMARG,      load_spread, WT_I64X2, WT_V_EXTEND_LOW_U, 8) \
    WT_FD(X, V128_LOAD8_SPLAT,  0x07, "v128.load8_splat",  MEMARG,      load_spread, WT_I8X16, WT_V_SPLAT, 1) \
    WT_FD(X, V128_LOAD16_SPLAT, 0x08, "v128.load16_splat", MEMARG,      load_spread, WT_I16X8, WT_V_SPLAT, 2) \
    WT_FD(X, V128_LOAD32_SPLAT, 0x09, "v128.load32_splat", MEMARG,      load_spread, WT_I32X4, WT_V_SPLAT, 4) \
    WT_FD(X, V128_LOAD64_SPLAT, 0x0a, "v128.load64_splat", MEMARG,      load_spread, WT_I64X2, WT_V_SPLAT, 8) \
    WT_FD(X, V128_STORE,        0x0b, "v128.store",        MEMARG,      store, WT_V128, 16) \
    WT_FD(X, V128_LOAD8_LANE,   0x54, "v128.load8_lane",   MEMARG_LANE, access_lane, WT_I8X16, true) \
    WT_FD(X, V128_LOAD16_LANE,  0x55, "v128.load16_lane",  MEMARG_LANE, access_lane, WT_I16X8, true) \
    WT_FD(X, V128_LOAD32_LANE,  0x56, "v128.load32_lane",  MEMARG_LANE, access_lane, WT_I32X4, true) \
    WT_FD(X, V128_LOAD64_LANE,  0x57, "v128.load64_lane",  MEMARG_LANE, access_lane, WT_I64X2, true) \
    WT_FD(X, V128_STORE8_LANE,  0x58, "v128.store8_lane",  MEMARG_LANE, access_lane, WT_I8X16, false) \
    WT_FD(X, V128_STORE16_LANE, 0x59, "v128.store16_lane", MEMARG_LANE, access_lane, WT_I16X8, false) \
    WT_FD(X, V128_STORE32_LANE, 0x5a, "v128.store32_lane", MEMARG_LANE, access_lane, WT_I32X4, false) \
    WT_FD(X, V128_STORE64_LANE, 0x5b, "v128.store64_lane", MEMARG_LANE, access_lane, WT_I64X2, false) \
    WT_FD(X, V128_LOAD32_ZERO,  0x5c, "v128.load32_zero",  MEMARG,      load, WT_V128, 4, WT_UNSIGNED) \
    WT_FD(X, V128_LOAD64_ZERO,  0x5d, "v128.load64_zero",  MEMARG,      load, WT_V128, 8, WT_UNSIGNED)

/* Most instructions lie at the same place in each type's row of 32. */
#define WT_ALL_INT_LANES(X, T, t, splat_at, math) \
    WT_FD(X, T##_SPLAT,    (splat_at),  t ".splat",    NONE, splat, WT_##T) \
    WT_FD(X, T##_ABS,      (math) + 0,  t ".abs",      NONE, unary, WT_##T, WT_V_ABS) \
    WT_FD(X, T##_NEG,      (math) + 1,  t ".neg",      NONE, unary, WT_##T, WT_V_NEG) \
    WT_FD(X, T##_ALL_TRUE, (math) + 3,  t ".all_true", NONE, all_true, WT_##T) \
    WT_FD(X, T##_BITMASK,  (math) + 4,  t ".bitmask",  NONE, bitmask, WT_##T) \
    WT_FD(X, T##_SHL,      (math) + 11, t ".shl",      NONE, shift, WT_##T, WT_V_SHL) \
    WT_FD(X, T##_SHR_S,    (math) + 12, t ".shr_s",    NONE, shift, WT_##T, WT_V_SHR_S) \
    WT_FD(X, T##_SHR_U,    (math) + 13, t ".shr_u",    NONE, shift, WT_##T, WT_V_SHR_U) \
    WT_FD(X, T##_ADD,      (math) + 14, t ".add",      NONE, binary, WT_##T, WT_V_ADD) \
    WT_FD(X, T##_SUB,      (math) + 17, t ".sub",      NONE, binary, WT_##T, WT_V_SUB)

#define WT_LANES_TO_32_BITS(X, T, t, tests, math) \
    WT_FD(X, T##_EQ,    (tests) + 0, t ".eq",    NONE, binary, WT_##T, WT_V_EQ) \
    WT_FD(X, T##_NE,    (tests) + 1, t ".ne",    NONE, binary, WT_##T, WT_V_NE) \
    WT_FD(X, T##_LT_S,  (tests) + 2, t ".lt_s",  NONE, reversed, WT_##T, WT_V_GT) \
    WT_FD(X, T##_LT_U,  (tests) + 3, t ".lt_u",  NONE, reversed, WT_##T, WT_V_GT_U) \
    WT_FD(X, T##_GT_S,  (tests) + 4, t ".gt_s",  NONE, binary, WT_##T, WT_V_GT) \
    WT_FD(X, T##_GT_U,  (tests) + 5, t ".gt_u",  NONE, binary, WT_##T, WT_V_GT_U) \
    WT_FD(X, T##_LE_S,  (tests) + 6, t ".le_s",  NONE, reversed, WT_##T, WT_V_GE) \
    WT_FD(X, T##_LE_U,  (tests) + 7, t ".le_u",  NONE, reversed, WT_##T, WT_V_GE_U) \
    WT_FD(X, T##_GE_S,  (tests) + 8, t ".ge_s",  NONE, binary, WT_##T, WT_V_GE) \
    WT_FD(X, T##_GE_U,  (tests) + 9, t ".ge_u",  NONE, binary, WT_##T, WT_V_GE_U) \
    WT_FD(X, T##_MIN_S, (math) + 22, t ".min_s", NONE, binary, WT_##T, WT_V_MIN) \
    WT_FD(X, T##_MIN_U, (math) + 23, t ".min_u", NONE, binary, WT_##T, WT_V_MIN_U) \
    WT_FD(X, T##_MAX_S, (math) + 24, t ".max_s", NONE, binary, WT_##T, WT_V_MAX) \
    WT_FD(X, T##_MAX_U, (math) + 25, t ".max_u", NONE, binary, WT_##T, WT_V_MAX_U)

/* H names the lanes of twice the width. */
#define WT_LANES_TO_16_BITS(X, T, t, H, h, lane, math) \
    WT_FD(X, T##_EXTRACT_LANE_S, (lane) + 0,  t ".extract_lane_s", LANE, extract_lane, WT_##T, WT_SIGNED) \
    WT_FD(X, T##_EXTRACT_LANE_U, (lane) + 1,  t ".extract_lane_u", LANE, extract_lane, WT_##T, WT_UNSIGNED) \
    WT_FD(X, T##_REPLACE_LANE,   (lane) + 2,  t ".replace_lane",   LANE, replace_lane, WT_##T) \
    WT_FD(X, T##_NARROW_##H##_S, (math) + 5,  t ".narrow_" h "_s", NONE, binary, WT_##T, WT_V_NARROW_S) \
    WT_FD(X, T##_NARROW_##H##_U, (math) + 6,  t ".narrow_" h "_u", NONE, binary, WT_##T, WT_V_NARROW_U) \
    WT_FD(X, T##_ADD_SAT_S,      (math) + 15, t ".add_sat_s",      NONE, binary, WT_##T, WT_V_ADD_SAT_S) \
    WT_FD(X, T##_ADD_SAT_U,      (math) + 16, t ".add_sat_u",      NONE, binary, WT_##T, WT_V_ADD_SAT_U) \
    WT_FD(X, T##_SUB_SAT_S,      (math) + 18, t ".sub_sat_s",      NONE, binary, WT_##T, WT_V_SUB_SAT_S) \
    WT_FD(X, T##_SUB_SAT_U,      (math) + 19, t ".sub_sat_u",      NONE, binary, WT_##T, WT_V_SUB_SAT_U) \
    WT_FD(X, T##_AVGR_U,         (math) + 27, t ".avgr_u",         NONE, binary, WT_##T, WT_V_AVERAGE)

/* H names the lanes of half the width. */
#define WT_LANES_FROM_16_BITS(X, T, t, H, h, math) \
    WT_FD(X, T##_EXTEND_LOW_##H##_S,  (math) + 7,  t ".extend_low_" h "_s",  NONE, unary, WT_##T, WT_V_EXTEND_LOW_S) \
    WT_FD(X, T##_EXTEND_HIGH_##H##_S, (math) + 8,  t ".extend_high_" h "_s", NONE, unary, WT_##T, WT_V_EXTEND_HIGH_S) \
    WT_FD(X, T##_EXTEND_LOW_##H##_U,  (math) + 9,  t ".extend_low_" h "_u",  NONE, unary, WT_##T, WT_V_EXTEND_LOW_U) \
    WT_FD(X, T##_EXTEND_HIGH_##H##_U, (math) + 10, t ".extend_high_" h "_u", NONE, unary, WT_##T, WT_V_EXTEND_HIGH_U) \
    WT_FD(X, T##_MUL,                 (math) + 21, t ".mul",                 NONE, binary, WT_##T, WT_V_MUL) \
    WT_FD(X, T##_EXTMUL_LOW_##H##_S,  (math) + 28, t ".extmul_low_" h "_s",  NONE, binary, WT_##T, WT_V_EXTMUL_LOW_S) \
    WT_FD(X, T##_EXTMUL_HIGH_##H##_S, (math) + 29, t ".extmul_high_" h "_s", NONE, binary, WT_##T, WT_V_EXTMUL_HIGH_S) \
    WT_FD(X, T##_EXTMUL_LOW_##H##_U,  (math) + 30, t ".extmul_low_" h "_u",  NONE, binary, WT_##T, WT_V_EXTMUL_LOW_U) \
    WT_FD(X, T##_EXTMUL_HIGH_##H##_U, (math) + 31, t ".extmul_high_" h "_u", NONE, binary, WT_##T, WT_V_EXTMUL_HIGH_U)

#define WT_LANES_FROM_32_BITS(X, T, t, lane) \
    WT_FD(X, T##_EXTRACT_LANE, (lane) + 0, t ".extract_lane", LANE, extract_lane, WT_##T, WT_UNSIGNED) \
    WT_FD(X, T##_REPLACE_LANE, (lane) + 1, t ".replace_lane", LANE, replace_lane, WT_##T)

#define WT_FLOAT_LANES(X, T, t, splat_at, tests, math, fused, extreme) \
    WT_FD(X, T##_SPLAT,         (splat_at),    t ".splat",         NONE, splat, WT_##T) \
    WT_FD(X, T##_EQ,            (tests) + 0,   t ".eq",            NONE, binary, WT_##T, WT_V_EQ) \
    WT_FD(X, T##_NE,            (tests) + 1,   t ".ne",            NONE, binary, WT_##T, WT_V_NE) \
    WT_FD(X, T##_LT,            (tests) + 2,   t ".lt",            NONE, reversed, WT_##T, WT_V_GT) \
    WT_FD(X, T##_GT,            (tests) + 3,   t ".gt",            NONE, binary, WT_##T, WT_V_GT) \
    WT_FD(X, T##_LE,            (tests) + 4,   t ".le",            NONE, reversed, WT_##T, WT_V_GE) \
    WT_FD(X, T##_GE,            (tests) + 5,   t ".ge",            NONE, binary, WT_##T, WT_V_GE) \
    WT_FD(X, T##_ABS,           (math) + 0,    t ".abs",           NONE, unary, WT_##T, WT_V_ABS) \
    WT_FD(X, T##_NEG,           (math) + 1,    t ".neg",           NONE, unary, WT_##T, WT_V_NEG) \
    WT_FD(X, T##_SQRT,          (math) + 3,    t ".sqrt",          NONE, unary, WT_##T, WT_V_SQRT) \
    WT_FD(X, T##_ADD,           (math) + 4,    t ".add",           NONE, binary, WT_##T, WT_V_ADD) \
    WT_FD(X, T##_SUB,           (math) + 5,    t ".sub",           NONE, binary, WT_##T, WT_V_SUB) \
    WT_FD(X, T##_MUL,           (math) + 6,    t ".mul",           NONE, binary, WT_##T, WT_V_MUL) \
    WT_FD(X, T##_DIV,           (math) + 7,    t ".div",           NONE, binary, WT_##T, WT_V_DIV) \
    WT_FD(X, T##_MIN,           (math) + 8,    t ".min",           NONE, binary, WT_##T, WT_V_MIN) \
    WT_FD(X, T##_MAX,           (math) + 9,    t ".max",           NONE, binary, WT_##T, WT_V_MAX) \
    WT_FD(X, T##_PMIN,          (math) + 10,   t ".pmin",          NONE, binary, WT_##T, WT_V_PMIN) \
    WT_FD(X, T##_PMAX,          (math) + 11,   t ".pmax",          NONE, binary, WT_##T, WT_V_PMAX) \
    WT_FD(X, T##_RELAXED_MADD,  (fused) + 0,   t ".relaxed_madd",  NONE, ternary, WT_##T, WT_V_MADD) \
    WT_FD(X, T##_RELAXED_NMADD, (fused) + 1,   t ".relaxed_nmadd", NONE, ternary, WT_##T, WT_V_NMADD) \
    WT_FD(X, T##_RELAXED_MIN,   (extreme) + 0, t ".relaxed_min",   NONE, binary, WT_##T, WT_V_RELAXED_MIN) \
    WT_FD(X, T##_RELAXED_MAX,   (extreme) + 1, t ".relaxed_max",   NONE, binary, WT_##T, WT_V_RELAXED_MAX)

#define WT_VECTOR_OPCODES(X) \
    WT_ALL_INT_LANES(X, I8X16, "i8x16", 0x0f, 0x60) \
    WT_ALL_INT_LANES(X, I16X8, "i16x8", 0x10, 0x80) \
    WT_ALL_INT_LANES(X, I32X4, "i32x4", 0x11, 0xa0) \
    WT_ALL_INT_LANES(X, I64X2, "i64x2", 0x12, 0xc0) \
    WT_LANES_TO_32_BITS(X, I8X16, "i8x16", 0x23, 0x60) \
    WT_LANES_TO_32_BITS(X, I16X8, "i16x8", 0x2d, 0x80) \
    WT_LANES_TO_32_BITS(X, I32X4, "i32x4", 0x37, 0xa0) \
    WT_LANES_TO_16_BITS(X, I8X16, "i8x16", I16X8, "i16x8", 0x15, 0x60) \
    WT_LANES_TO_16_BITS(X, I16X8, "i16x8", I32X4, "i32x4", 0x18, 0x80) \
    WT_LANES_FROM_16_BITS(X, I16X8, "i16x8", I8X16, "i8x16", 0x80) \
    WT_LANES_FROM_16_BITS(X, I32X4, "i32x4", I16X8, "i16x8", 0xa0) \
    WT_LANES_FROM_16_BITS(X, I64X2, "i64x2", I32X4, "i32x4", 0xc0) \
    WT_LANES_FROM_32_BITS(X, I32X4, "i32x4", 0x1b) \
    WT_LANES_FROM_32_BITS(X, I64X2, "i64x2", 0x1d) \
    WT_LANES_FROM_32_BITS(X, F32X4, "f32x4", 0x1f) \
    WT_LANES_FROM_32_BITS(X, F64X2, "f64x2", 0x21) \
    WT_FLOAT_LANES(X, F32X4, "f32x4", 0x13, 0x41, 0xe0, 0x105, 0x10d) \
    WT_FLOAT_LANES(X, F64X2, "f64x2", 0x14, 0x47, 0xec, 0x107, 0x10f) \
    WT_FD(X, V128_CONST,                          0x0c,  "v128.const",                          V128, constant) \
    WT_FD(X, I8X16_SHUFFLE,                       0x0d,  "i8x16.shuffle",                       V128, shuffle) \
    WT_FD(X, I8X16_SWIZZLE,                       0x0e,  "i8x16.swizzle",                       NONE, binary, WT_I8X16, WT_V_SWIZZLE) \
    WT_FD(X, V128_NOT,                            0x4d,  "v128.not",                            NONE, unary, WT_I8X16, WT_V_NOT) \
    WT_FD(X, V128_AND,                            0x4e,  "v128.and",                            NONE, binary, WT_I8X16, WT_V_AND) \
    WT_FD(X, V128_ANDNOT,                         0x4f,  "v128.andnot",                         NONE, binary, WT_I8X16, WT_V_AND_NOT) \
    WT_FD(X, V128_OR,                             0x50,  "v128.or",                             NONE, binary, WT_I8X16, WT_V_OR) \
    WT_FD(X, V128_XOR,                            0x51,  "v128.xor",                            NONE, binary, WT_I8X16, WT_V_XOR) \
    WT_FD(X, V128_BITSELECT,                      0x52,  "v128.bitselect",                      NONE, ternary, WT_I8X16, WT_V_SELECT) \
    WT_FD(X, V128_ANY_TRUE,                       0x53,  "v128.any_true",                       NONE, any_true) \
    WT_FD(X, F32X4_DEMOTE_F64X2_ZERO,             0x5e,  "f32x4.demote_f64x2_zero",             NONE, unary, WT_F32X4, WT_V_RESIZE) \
    WT_FD(X, F64X2_PROMOTE_LOW_F32X4,             0x5f,  "f64x2.promote_low_f32x4",             NONE, unary, WT_F64X2, WT_V_RESIZE) \
    WT_FD(X, I8X16_POPCNT,                        0x62,  "i8x16.popcnt",                        NONE, unary, WT_I8X16, WT_V_POPCNT) \
    WT_FD(X, F32X4_CEIL,                          0x67,  "f32x4.ceil",                          NONE, unary, WT_F32X4, WT_V_CEIL) \
    WT_FD(X, F32X4_FLOOR,                         0x68,  "f32x4.floor",                         NONE, unary, WT_F32X4, WT_V_FLOOR) \
    WT_FD(X, F32X4_TRUNC,                         0x69,  "f32x4.trunc",                         NONE, unary, WT_F32X4, WT_V_TRUNC) \
    WT_FD(X, F32X4_NEAREST,                       0x6a,  "f32x4.nearest",                       NONE, unary, WT_F32X4, WT_V_NEAREST) \
    WT_FD(X, F64X2_CEIL,                          0x74,  "f64x2.ceil",                          NONE, unary, WT_F64X2, WT_V_CEIL) \
    WT_FD(X, F64X2_FLOOR,                         0x75,  "f64x2.floor",                         NONE, unary, WT_F64X2, WT_V_FLOOR) \
    WT_FD(X, F64X2_TRUNC,                         0x7a,  "f64x2.trunc",                         NONE, unary, WT_F64X2, WT_V_TRUNC) \
    WT_FD(X, F64X2_NEAREST,                       0x94,  "f64x2.nearest",                       NONE, unary, WT_F64X2, WT_V_NEAREST) \
    WT_FD(X, I16X8_EXTADD_PAIRWISE_I8X16_S,       0x7c,  "i16x8.extadd_pairwise_i8x16_s",       NONE, unary, WT_I16X8, WT_V_ADD_PAIRS_S) \
    WT_FD(X, I16X8_EXTADD_PAIRWISE_I8X16_U,       0x7d,  "i16x8.extadd_pairwise_i8x16_u",       NONE, unary, WT_I16X8, WT_V_ADD_PAIRS_U) \
    WT_FD(X, I32X4_EXTADD_PAIRWISE_I16X8_S,       0x7e,  "i32x4.extadd_pairwise_i16x8_s",       NONE, unary, WT_I32X4, WT_V_ADD_PAIRS_S) \
    WT_FD(X, I32X4_EXTADD_PAIRWISE_I16X8_U,       0x7f,  "i32x4.extadd_pairwise_i16x8_u",       NONE, unary, WT_I32X4, WT_V_ADD_PAIRS_U) \
    WT_FD(X, I16X8_Q15MULR_SAT_S,                 0x82,  "i16x8.q15mulr_sat_s",                 NONE, binary, WT_I16X8, WT_V_Q15_MUL) \
    WT_FD(X, I32X4_DOT_I16X8_S,                   0xba,  "i32x4.dot_i16x8_s",                   NONE, binary, WT_I32X4, WT_V_DOT) \
    WT_FD(X, I64X2_EQ,                            0xd6,  "i64x2.eq",                            NONE, binary, WT_I64X2, WT_V_EQ) \
    WT_FD(X, I64X2_NE,                            0xd7,  "i64x2.ne",                            NONE, binary, WT_I64X2, WT_V_NE) \
    WT_FD(X, I64X2_LT_S,                          0xd8,  "i64x2.lt_s",                          NONE, reversed, WT_I64X2, WT_V_GT) \
    WT_FD(X, I64X2_GT_S,                          0xd9,  "i64x2.gt_s",                          NONE, binary, WT_I64X2, WT_V_GT) \
    WT_FD(X, I64X2_LE_S,                          0xda,  "i64x2.le_s",                          NONE, reversed, WT_I64X2, WT_V_GE) \
    WT_FD(X, I64X2_GE_S,                          0xdb,  "i64x2.ge_s",                          NONE, binary, WT_I64X2, WT_V_GE) \
    WT_FD(X, I32X4_TRUNC_SAT_F32X4_S,             0xf8,  "i32x4.trunc_sat_f32x4_s",             NONE, unary, WT_F32X4, WT_V_SATURATE_S) \
    WT_FD(X, I32X4_TRUNC_SAT_F32X4_U,             0xf9,  "i32x4.trunc_sat_f32x4_u",             NONE, unary, WT_F32X4, WT_V_SATURATE_U) \
    WT_FD(X, F32X4_CONVERT_I32X4_S,               0xfa,  "f32x4.convert_i32x4_s",               NONE, unary, WT_F32X4, WT_V_CONVERT_S) \
    WT_FD(X, F32X4_CONVERT_I32X4_U,               0xfb,  "f32x4.convert_i32x4_u",               NONE, unary, WT_F32X4, WT_V_CONVERT_U) \
    WT_FD(X, I32X4_TRUNC_SAT_F64X2_S_ZERO,        0xfc,  "i32x4.trunc_sat_f64x2_s_zero",        NONE, unary, WT_F64X2, WT_V_SATURATE_S) \
    WT_FD(X, I32X4_TRUNC_SAT_F64X2_U_ZERO,        0xfd,  "i32x4.trunc_sat_f64x2_u_zero",        NONE, unary, WT_F64X2, WT_V_SATURATE_U) \
    WT_FD(X, F64X2_CONVERT_LOW_I32X4_S,           0xfe,  "f64x2.convert_low_i32x4_s",           NONE, unary, WT_F64X2, WT_V_CONVERT_S) \
    WT_FD(X, F64X2_CONVERT_LOW_I32X4_U,           0xff,  "f64x2.convert_low_i32x4_u",           NONE, unary, WT_F64X2, WT_V_CONVERT_U) \
    WT_FD(X, I8X16_RELAXED_SWIZZLE,               0x100, "i8x16.relaxed_swizzle",               NONE, binary, WT_I8X16, WT_V_RELAXED_SWIZZLE) \
    WT_FD(X, I32X4_RELAXED_TRUNC_F32X4_S,         0x101, "i32x4.relaxed_trunc_f32x4_s",         NONE, unary, WT_F32X4, WT_V_RELAXED_TRUNC) \
    WT_FD(X, I32X4_RELAXED_TRUNC_F32X4_U,         0x102, "i32x4.relaxed_trunc_f32x4_u",         NONE, unary, WT_F32X4, WT_V_SATURATE_U) \
    WT_FD(X, I32X4_RELAXED_TRUNC_F64X2_S_ZERO,    0x103, "i32x4.relaxed_trunc_f64x2_s_zero",    NONE, unary, WT_F64X2, WT_V_RELAXED_TRUNC) \
    WT_FD(X, I32X4_RELAXED_TRUNC_F64X2_U_ZERO,    0x104, "i32x4.relaxed_trunc_f64x2_u_zero",    NONE, unary, WT_F64X2, WT_V_SATURATE_U) \
    WT_FD(X, I8X16_RELAXED_LANESELECT,            0x109, "i8x16.relaxed_laneselect",            NONE, ternary, WT_I8X16, WT_V_SELECT) \
    WT_FD(X, I16X8_RELAXED_LANESELECT,            0x10a, "i16x8.relaxed_laneselect",            NONE, ternary, WT_I8X16, WT_V_SELECT) \
    WT_FD(X, I32X4_RELAXED_LANESELECT,            0x10b, "i32x4.relaxed_laneselect",            NONE, ternary, WT_I8X16, WT_V_SELECT) \
    WT_FD(X, I64X2_RELAXED_LANESELECT,            0x10c, "i64x2.relaxed_laneselect",            NONE, ternary, WT_I8X16, WT_V_SELECT) \
    WT_FD(X, I16X8_RELAXED_Q15MULR_S,             0x111, "i16x8.relaxed_q15mulr_s",             NONE, binary, WT_I16X8, WT_V_RELAXED_Q15_MUL) \
    WT_FD(X, I16X8_RELAXED_DOT_I8X16_I7X16_S,     0x112, "i16x8.relaxed_dot_i8x16_i7x16_s",     NONE, binary, WT_I16X8, WT_V_DOT) \
    WT_FD(X, I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S, 0x113, "i32x4.relaxed_dot_i8x16_i7x16_add_s", NONE, ternary, WT_I32X4, WT_V_DOT_ADD)
/* clang-format on */

#endif
