/* The operations and lanes that the opcode table hands to wt_emit_vector(). */
#ifndef WT_TESTS_ENCODERS_VECTOR_USES_H
#define WT_TESTS_ENCODERS_VECTOR_USES_H

#include "jit/compile/vector_operations.h"
#include "jit/module/vector_opcodes.h"

#define USE(name, number, text, immediates, handler, ...) USE_##handler(text, __VA_ARGS__)
#define USE_unary(...) {__VA_ARGS__},
#define USE_binary USE_unary
#define USE_reversed USE_unary
#define USE_ternary USE_unary
#define USE_shift USE_unary

/* These have emitters, and tests, of their own. */
#define USE_all_true(...)
#define USE_any_true(...)
#define USE_bitmask(...)
#define USE_constant(...)
#define USE_extract_lane(...)
#define USE_replace_lane(...)
#define USE_shuffle(...)
#define USE_splat(...)

#define USE_ZIPS(lanes) {"zip low", lanes, WT_V_ZIP_LOW}, {"zip high", lanes, WT_V_ZIP_HIGH},

static const struct vector_use {
    const char *name;
    wt_lanes lanes;
    wt_vector_op op;
} vector_uses[] = {
    /* clang-format off */
    WT_VECTOR_OPCODES(USE)
    /* What shuffles become. */
    USE_ZIPS(WT_I8X16) USE_ZIPS(WT_I16X8) USE_ZIPS(WT_I32X4) USE_ZIPS(WT_I64X2)
    {"slide", WT_I8X16, WT_V_SLIDE},
    /* clang-format on */
};

#endif
