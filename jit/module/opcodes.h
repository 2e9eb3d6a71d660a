/* Every instruction, stated once. A row is
 *
 *     X(name, code, text, immediates, handler, the handler's arguments...)
 *
 * and each group is compiled by the file of its name in jit/compile. An instruction after the
 * 0xfc prefix has the code WT_PREFIXED plus its number. For the 0xfd prefix see vector_opcodes.h.
 */
#ifndef WT_JIT_MODULE_OPCODES_H
#define WT_JIT_MODULE_OPCODES_H

#include "jit/module/vector_opcodes.h"

enum {
    WT_PREFIX_BYTE = 0xfc,
    WT_VECTOR_PREFIX_BYTE = 0xfd,
    WT_PREFIXED = 0x100,
    WT_VECTOR_PREFIXED = WT_PREFIXED + 18,
    WT_OPCODE_COUNT = WT_VECTOR_PREFIXED + 0x114
};

typedef enum wt_immediates {
    WT_IMM_UNKNOWN, /* not an instruction */
    WT_IMM_NONE,
    WT_IMM_INDEX,
    WT_IMM_TWO_INDICES,
    WT_IMM_LOCAL,
    WT_IMM_BLOCK_TYPE,
    WT_IMM_HEAP_TYPE,
    WT_IMM_MEMARG,
    WT_IMM_MEMARG_LANE,
    WT_IMM_LANE,
    WT_IMM_INTEGER,
    WT_IMM_F32,
    WT_IMM_F64,
    WT_IMM_V128,
    WT_IMM_LABELS,
    WT_IMM_TYPES,
} wt_immediates;

/* clang-format off */
#define WT_CONTROL_OPCODES(X) \
    X(UNREACHABLE, 0x00, "unreachable", NONE,       unreachable) \
    X(NOP,         0x01, "nop",         NONE,       nop) \
    X(BLOCK,       0x02, "block",       BLOCK_TYPE, begin_block) \
    X(LOOP,        0x03, "loop",        BLOCK_TYPE, begin_loop) \
    X(IF,          0x04, "if",          BLOCK_TYPE, begin_if) \
    X(ELSE,        0x05, "else",        NONE,       begin_else) \
    X(END,         0x0b, "end",         NONE,       end) \
    X(BR,          0x0c, "br",          INDEX,      br) \
    X(BR_IF,       0x0d, "br_if",       INDEX,      br_if) \
    X(BR_TABLE,    0x0e, "br_table",    LABELS,     br_table) \
    X(RETURN,      0x0f, "return",      NONE,       return_from_function)

#define WT_CALL_OPCODES(X) \
    X(CALL,          0x10, "call",          INDEX,       call) \
    X(CALL_INDIRECT, 0x11, "call_indirect", TWO_INDICES, call_indirect)

#define WT_VARIABLE_OPCODES(X) \
    X(DROP,         0x1a, "drop",       NONE,  drop) \
    X(SELECT,       0x1b, "select",     NONE,  select_untyped) \
    X(SELECT_TYPED, 0x1c, "select",     TYPES, select_typed) \
    X(LOCAL_GET,    0x20, "local.get",  LOCAL, local_get) \
    X(LOCAL_SET,    0x21, "local.set",  LOCAL, local_set, false) \
    X(LOCAL_TEE,    0x22, "local.tee",  LOCAL, local_set, true) \
    X(GLOBAL_GET,   0x23, "global.get", INDEX, global_get) \
    X(GLOBAL_SET,   0x24, "global.set", INDEX, global_set)

#define WT_TABLE_OPCODES(X) \
    X(TABLE_GET,   0x25,  "table.get",   INDEX,       table_get) \
    X(TABLE_SET,   0x26,  "table.set",   INDEX,       table_set) \
    X(REF_NULL,    0xd0,  "ref.null",    HEAP_TYPE,   ref_null) \
    X(REF_IS_NULL, 0xd1,  "ref.is_null", NONE,        ref_is_null) \
    X(REF_FUNC,    0xd2,  "ref.func",    INDEX,       ref_func) \
    X(TABLE_INIT,  0x10c, "table.init",  TWO_INDICES, table_init) \
    X(ELEM_DROP,   0x10d, "elem.drop",   INDEX,       elem_drop) \
    X(TABLE_COPY,  0x10e, "table.copy",  TWO_INDICES, table_copy) \
    X(TABLE_GROW,  0x10f, "table.grow",  INDEX,       table_grow) \
    X(TABLE_SIZE,  0x110, "table.size",  INDEX,       table_size) \
    X(TABLE_FILL,  0x111, "table.fill",  INDEX,       table_fill)

#define WT_MEMORY_OPCODES(X) \
    X(I32_LOAD,     0x28,  "i32.load",     MEMARG,      load, WT_I32, 4, WT_UNSIGNED) \
    X(I64_LOAD,     0x29,  "i64.load",     MEMARG,      load, WT_I64, 8, WT_UNSIGNED) \
    X(F32_LOAD,     0x2a,  "f32.load",     MEMARG,      load, WT_F32, 4, WT_UNSIGNED) \
    X(F64_LOAD,     0x2b,  "f64.load",     MEMARG,      load, WT_F64, 8, WT_UNSIGNED) \
    X(I32_LOAD8_S,  0x2c,  "i32.load8_s",  MEMARG,      load, WT_I32, 1, WT_SIGNED) \
    X(I32_LOAD8_U,  0x2d,  "i32.load8_u",  MEMARG,      load, WT_I32, 1, WT_UNSIGNED) \
    X(I32_LOAD16_S, 0x2e,  "i32.load16_s", MEMARG,      load, WT_I32, 2, WT_SIGNED) \
    X(I32_LOAD16_U, 0x2f,  "i32.load16_u", MEMARG,      load, WT_I32, 2, WT_UNSIGNED) \
    X(I64_LOAD8_S,  0x30,  "i64.load8_s",  MEMARG,      load, WT_I64, 1, WT_SIGNED) \
    X(I64_LOAD8_U,  0x31,  "i64.load8_u",  MEMARG,      load, WT_I64, 1, WT_UNSIGNED) \
    X(I64_LOAD16_S, 0x32,  "i64.load16_s", MEMARG,      load, WT_I64, 2, WT_SIGNED) \
    X(I64_LOAD16_U, 0x33,  "i64.load16_u", MEMARG,      load, WT_I64, 2, WT_UNSIGNED) \
    X(I64_LOAD32_S, 0x34,  "i64.load32_s", MEMARG,      load, WT_I64, 4, WT_SIGNED) \
    X(I64_LOAD32_U, 0x35,  "i64.load32_u", MEMARG,      load, WT_I64, 4, WT_UNSIGNED) \
    X(I32_STORE,    0x36,  "i32.store",    MEMARG,      store, WT_I32, 4) \
    X(I64_STORE,    0x37,  "i64.store",    MEMARG,      store, WT_I64, 8) \
    X(F32_STORE,    0x38,  "f32.store",    MEMARG,      store, WT_F32, 4) \
    X(F64_STORE,    0x39,  "f64.store",    MEMARG,      store, WT_F64, 8) \
    X(I32_STORE8,   0x3a,  "i32.store8",   MEMARG,      store, WT_I32, 1) \
    X(I32_STORE16,  0x3b,  "i32.store16",  MEMARG,      store, WT_I32, 2) \
    X(I64_STORE8,   0x3c,  "i64.store8",   MEMARG,      store, WT_I64, 1) \
    X(I64_STORE16,  0x3d,  "i64.store16",  MEMARG,      store, WT_I64, 2) \
    X(I64_STORE32,  0x3e,  "i64.store32",  MEMARG,      store, WT_I64, 4) \
    X(MEMORY_SIZE,  0x3f,  "memory.size",  INDEX,       memory_size) \
    X(MEMORY_GROW,  0x40,  "memory.grow",  INDEX,       memory_grow) \
    X(MEMORY_INIT,  0x108, "memory.init",  TWO_INDICES, memory_init) \
    X(DATA_DROP,    0x109, "data.drop",    INDEX,       data_drop) \
    X(MEMORY_COPY,  0x10a, "memory.copy",  TWO_INDICES, memory_copy) \
    X(MEMORY_FILL,  0x10b, "memory.fill",  INDEX,       memory_fill)

/* The two widths of integers, and of floats, have the same instructions in the same order. */
#define WT_INT_OPCODES(X, T, t, tests, math) \
    X(T##_EQZ,    (tests) + 0,  t ".eqz",    NONE, is_zero, WT_##T) \
    X(T##_EQ,     (tests) + 1,  t ".eq",     NONE, compare, WT_##T, WT_EQUAL) \
    X(T##_NE,     (tests) + 2,  t ".ne",     NONE, compare, WT_##T, WT_NOT_EQUAL) \
    X(T##_LT_S,   (tests) + 3,  t ".lt_s",   NONE, compare, WT_##T, WT_LESS) \
    X(T##_LT_U,   (tests) + 4,  t ".lt_u",   NONE, compare, WT_##T, WT_BELOW) \
    X(T##_GT_S,   (tests) + 5,  t ".gt_s",   NONE, compare, WT_##T, WT_GREATER) \
    X(T##_GT_U,   (tests) + 6,  t ".gt_u",   NONE, compare, WT_##T, WT_ABOVE) \
    X(T##_LE_S,   (tests) + 7,  t ".le_s",   NONE, compare, WT_##T, WT_LESS_EQUAL) \
    X(T##_LE_U,   (tests) + 8,  t ".le_u",   NONE, compare, WT_##T, WT_BELOW_EQUAL) \
    X(T##_GE_S,   (tests) + 9,  t ".ge_s",   NONE, compare, WT_##T, WT_GREATER_EQUAL) \
    X(T##_GE_U,   (tests) + 10, t ".ge_u",   NONE, compare, WT_##T, WT_ABOVE_EQUAL) \
    X(T##_CLZ,    (math) + 0,   t ".clz",    NONE, unary, WT_##T, WT_##T, WT_CLZ) \
    X(T##_CTZ,    (math) + 1,   t ".ctz",    NONE, unary, WT_##T, WT_##T, WT_CTZ) \
    X(T##_POPCNT, (math) + 2,   t ".popcnt", NONE, unary, WT_##T, WT_##T, WT_POPCNT) \
    X(T##_ADD,    (math) + 3,   t ".add",    NONE, int_binary, WT_##T, WT_ADD) \
    X(T##_SUB,    (math) + 4,   t ".sub",    NONE, int_binary, WT_##T, WT_SUB) \
    X(T##_MUL,    (math) + 5,   t ".mul",    NONE, int_binary, WT_##T, WT_MUL) \
    X(T##_DIV_S,  (math) + 6,   t ".div_s",  NONE, wt_compile_division, WT_##T, WT_DIV, WT_SIGNED) \
    X(T##_DIV_U,  (math) + 7,   t ".div_u",  NONE, wt_compile_division, WT_##T, WT_DIV, WT_UNSIGNED) \
    X(T##_REM_S,  (math) + 8,   t ".rem_s",  NONE, wt_compile_division, WT_##T, WT_REM, WT_SIGNED) \
    X(T##_REM_U,  (math) + 9,   t ".rem_u",  NONE, wt_compile_division, WT_##T, WT_REM, WT_UNSIGNED) \
    X(T##_AND,    (math) + 10,  t ".and",    NONE, int_binary, WT_##T, WT_AND) \
    X(T##_OR,     (math) + 11,  t ".or",     NONE, int_binary, WT_##T, WT_OR) \
    X(T##_XOR,    (math) + 12,  t ".xor",    NONE, int_binary, WT_##T, WT_XOR) \
    X(T##_SHL,    (math) + 13,  t ".shl",    NONE, shift, WT_##T, WT_SHL) \
    X(T##_SHR_S,  (math) + 14,  t ".shr_s",  NONE, shift, WT_##T, WT_SHR_S) \
    X(T##_SHR_U,  (math) + 15,  t ".shr_u",  NONE, shift, WT_##T, WT_SHR_U) \
    X(T##_ROTL,   (math) + 16,  t ".rotl",   NONE, shift, WT_##T, WT_ROTL) \
    X(T##_ROTR,   (math) + 17,  t ".rotr",   NONE, shift, WT_##T, WT_ROTR)

#define WT_FLOAT_OPCODES(X, T, t, tests, math) \
    X(T##_EQ,       (tests) + 0, t ".eq",       NONE, compare, WT_##T, WT_EQUAL) \
    X(T##_NE,       (tests) + 1, t ".ne",       NONE, compare, WT_##T, WT_NOT_EQUAL) \
    X(T##_LT,       (tests) + 2, t ".lt",       NONE, compare, WT_##T, WT_LESS) \
    X(T##_GT,       (tests) + 3, t ".gt",       NONE, compare, WT_##T, WT_GREATER) \
    X(T##_LE,       (tests) + 4, t ".le",       NONE, compare, WT_##T, WT_LESS_EQUAL) \
    X(T##_GE,       (tests) + 5, t ".ge",       NONE, compare, WT_##T, WT_GREATER_EQUAL) \
    X(T##_ABS,      (math) + 0,  t ".abs",      NONE, unary, WT_##T, WT_##T, WT_ABS) \
    X(T##_NEG,      (math) + 1,  t ".neg",      NONE, unary, WT_##T, WT_##T, WT_NEG) \
    X(T##_CEIL,     (math) + 2,  t ".ceil",     NONE, unary, WT_##T, WT_##T, WT_CEIL) \
    X(T##_FLOOR,    (math) + 3,  t ".floor",    NONE, unary, WT_##T, WT_##T, WT_FLOOR) \
    X(T##_TRUNC,    (math) + 4,  t ".trunc",    NONE, unary, WT_##T, WT_##T, WT_TRUNC) \
    X(T##_NEAREST,  (math) + 5,  t ".nearest",  NONE, unary, WT_##T, WT_##T, WT_NEAREST) \
    X(T##_SQRT,     (math) + 6,  t ".sqrt",     NONE, unary, WT_##T, WT_##T, WT_SQRT) \
    X(T##_ADD,      (math) + 7,  t ".add",      NONE, float_binary, WT_##T, WT_ADD) \
    X(T##_SUB,      (math) + 8,  t ".sub",      NONE, float_binary, WT_##T, WT_SUB) \
    X(T##_MUL,      (math) + 9,  t ".mul",      NONE, float_binary, WT_##T, WT_MUL) \
    X(T##_DIV,      (math) + 10, t ".div",      NONE, float_binary, WT_##T, WT_DIV) \
    X(T##_MIN,      (math) + 11, t ".min",      NONE, float_binary, WT_##T, WT_MINIMUM) \
    X(T##_MAX,      (math) + 12, t ".max",      NONE, float_binary, WT_##T, WT_MAXIMUM) \
    X(T##_COPYSIGN, (math) + 13, t ".copysign", NONE, float_binary, WT_##T, WT_COPYSIGN)

/* The conversions between one integer type and one float type. */
#define WT_CONVERSION_OPCODES(X, I, i, F, f, trunc, saturate, convert) \
    X(I##_TRUNC_##F##_S,     (trunc),        i ".trunc_" f "_s",     NONE, truncate_float, WT_##I, WT_##F, WT_SIGNED) \
    X(I##_TRUNC_##F##_U,     (trunc) + 1,    i ".trunc_" f "_u",     NONE, truncate_float, WT_##I, WT_##F, WT_UNSIGNED) \
    X(I##_TRUNC_SAT_##F##_S, (saturate),     i ".trunc_sat_" f "_s", NONE, unary, WT_##I, WT_##F, WT_SATURATE_S) \
    X(I##_TRUNC_SAT_##F##_U, (saturate) + 1, i ".trunc_sat_" f "_u", NONE, unary, WT_##I, WT_##F, WT_SATURATE_U) \
    X(F##_CONVERT_##I##_S,   (convert),      f ".convert_" i "_s",   NONE, unary, WT_##F, WT_##I, WT_CONVERT_S) \
    X(F##_CONVERT_##I##_U,   (convert) + 1,  f ".convert_" i "_u",   NONE, unary, WT_##F, WT_##I, WT_CONVERT_U)

#define WT_NUMERIC_OPCODES(X) \
    X(I32_CONST, 0x41, "i32.const", INTEGER, constant, WT_I32) \
    X(I64_CONST, 0x42, "i64.const", INTEGER, constant, WT_I64) \
    X(F32_CONST, 0x43, "f32.const", F32,     constant, WT_F32) \
    X(F64_CONST, 0x44, "f64.const", F64,     constant, WT_F64) \
    WT_INT_OPCODES(X, I32, "i32", 0x45, 0x67) \
    WT_INT_OPCODES(X, I64, "i64", 0x50, 0x79) \
    WT_FLOAT_OPCODES(X, F32, "f32", 0x5b, 0x8b) \
    WT_FLOAT_OPCODES(X, F64, "f64", 0x61, 0x99) \
    WT_CONVERSION_OPCODES(X, I32, "i32", F32, "f32", 0xa8, 0x100, 0xb2) \
    WT_CONVERSION_OPCODES(X, I32, "i32", F64, "f64", 0xaa, 0x102, 0xb7) \
    WT_CONVERSION_OPCODES(X, I64, "i64", F32, "f32", 0xae, 0x104, 0xb4) \
    WT_CONVERSION_OPCODES(X, I64, "i64", F64, "f64", 0xb0, 0x106, 0xb9) \
    X(I32_WRAP_I64,        0xa7, "i32.wrap_i64",        NONE, wrap) \
    X(I64_EXTEND_I32_S,    0xac, "i64.extend_i32_s",    NONE, unary, WT_I64, WT_I32, WT_EXTEND32) \
    X(I64_EXTEND_I32_U,    0xad, "i64.extend_i32_u",    NONE, zero_extend) \
    X(F32_DEMOTE_F64,      0xb6, "f32.demote_f64",      NONE, unary, WT_F32, WT_F64, WT_RESIZE) \
    X(F64_PROMOTE_F32,     0xbb, "f64.promote_f32",     NONE, unary, WT_F64, WT_F32, WT_RESIZE) \
    X(I32_REINTERPRET_F32, 0xbc, "i32.reinterpret_f32", NONE, unary, WT_I32, WT_F32, WT_REINTERPRET) \
    X(I64_REINTERPRET_F64, 0xbd, "i64.reinterpret_f64", NONE, unary, WT_I64, WT_F64, WT_REINTERPRET) \
    X(F32_REINTERPRET_I32, 0xbe, "f32.reinterpret_i32", NONE, unary, WT_F32, WT_I32, WT_REINTERPRET) \
    X(F64_REINTERPRET_I64, 0xbf, "f64.reinterpret_i64", NONE, unary, WT_F64, WT_I64, WT_REINTERPRET) \
    X(I32_EXTEND8_S,       0xc0, "i32.extend8_s",       NONE, unary, WT_I32, WT_I32, WT_EXTEND8) \
    X(I32_EXTEND16_S,      0xc1, "i32.extend16_s",      NONE, unary, WT_I32, WT_I32, WT_EXTEND16) \
    X(I64_EXTEND8_S,       0xc2, "i64.extend8_s",       NONE, unary, WT_I64, WT_I64, WT_EXTEND8) \
    X(I64_EXTEND16_S,      0xc3, "i64.extend16_s",      NONE, unary, WT_I64, WT_I64, WT_EXTEND16) \
    X(I64_EXTEND32_S,      0xc4, "i64.extend32_s",      NONE, unary, WT_I64, WT_I64, WT_EXTEND32)

#define WT_OPCODES(X) \
    WT_CONTROL_OPCODES(X) WT_CALL_OPCODES(X) WT_VARIABLE_OPCODES(X) \
    WT_TABLE_OPCODES(X) WT_MEMORY_OPCODES(X) WT_NUMERIC_OPCODES(X) \
    WT_VECTOR_OPCODES(X) WT_VECTOR_MEMORY_OPCODES(X)
/* clang-format on */

#define WT_AS_ENUM(name, code, ...) WT_OP_##name = (code),
typedef enum wt_opcode {
    WT_OPCODES(WT_AS_ENUM)
} wt_opcode;
#undef WT_AS_ENUM

#endif
