/* Each SIMD operation on each kind of lanes, with every register in each position. */
#include "jit/arm64/vectors.h"
#include "tests/encoders/arm64/operands.h"
#include "tests/encoders/vector_uses.h"

/* $T arranges a whole vector of the lanes, and $L half of one. $t and $l do so for lanes of half
 * the size, and $W for a whole vector of twice the size. */
static void choose_lanes(wt_lanes lanes)
{
    static const char *const wholes[] = {"", "16b", "8h", "4s", "2d", ""};
    static const char *const halves[] = {"", "8b", "4h", "2s", "1d"};
    unsigned log = wt_as_int_lanes(lanes);
    let('t', "%s", wholes[log]);
    let('T', "%s", wholes[log + 1]);
    let('W', "%s", wholes[log + 2]);
    let('l', "%s", halves[log]);
    let('L', "%s", halves[log + 1]);
    let('e', "%c", "bhsd"[log]);
    let('r', lanes == WT_I64X2 ? "x" : "w");
    let('k', "%u", (8U << log) - 1);
}

#define ONE " v$d.$T, v$n.$T"
#define TWO ONE ", v$m.$T"
#define MOVE(to, from) "mov v" to ".16b, v" from ".16b"
#define INVERT "; mvn v$d.16b, v$d.16b"
#define SELECT(mask, set, clear) MOVE("$d", mask) "; bsl v$d.16b, v" set ".16b, v" clear ".16b"
#define NARROW(name) name " v$d.$L, v$n.$W; " name "2 v$d.$T, v$m.$W"
#define DOT(to, t, l, T)                                                                       \
    "smull v30." T ", v$n." l ", v$m." l "; smull2 v31." T ", v$n." t ", v$m." t "; addp v" to \
    "." T ", v30." T ", v31." T
#define SHIFT(negate, name) "and w16, w$m, #$k; " negate "dup v30.16b, w16; " name ONE ", v30.$T"

/* For integers, for floats, and for doubles where those differ. $z is a third source or the
 * spare. */
/* clang-format off */
static const char *const texts[WT_V_COUNT][3] = {
    [WT_V_NOT]             = {"mvn" ONE},
    [WT_V_ABS]             = {"abs" ONE, "fabs" ONE},
    [WT_V_NEG]             = {"neg" ONE, "fneg" ONE},
    [WT_V_POPCNT]          = {"cnt" ONE},
    [WT_V_SQRT]            = {NULL, "fsqrt" ONE},
    [WT_V_NEAREST]         = {NULL, "frintn" ONE},
    [WT_V_FLOOR]           = {NULL, "frintm" ONE},
    [WT_V_CEIL]            = {NULL, "frintp" ONE},
    [WT_V_TRUNC]           = {NULL, "frintz" ONE},
    [WT_V_EXTEND_LOW_S]    = {"sshll v$d.$T, v$n.$l, #0"},
    [WT_V_EXTEND_HIGH_S]   = {"sshll2 v$d.$T, v$n.$t, #0"},
    [WT_V_EXTEND_LOW_U]    = {"ushll v$d.$T, v$n.$l, #0"},
    [WT_V_EXTEND_HIGH_U]   = {"ushll2 v$d.$T, v$n.$t, #0"},
    [WT_V_ADD_PAIRS_S]     = {"saddlp v$d.$T, v$n.$t"},
    [WT_V_ADD_PAIRS_U]     = {"uaddlp v$d.$T, v$n.$t"},
    [WT_V_RESIZE]          = {NULL, "fcvtn v$d.2s, v$n.2d", "fcvtl v$d.2d, v$n.2s"},
    [WT_V_CONVERT_S]       = {NULL, "scvtf" ONE, "sshll v$d.2d, v$n.2s, #0; scvtf v$d.2d, v$d.2d"},
    [WT_V_CONVERT_U]       = {NULL, "ucvtf" ONE, "ushll v$d.2d, v$n.2s, #0; ucvtf v$d.2d, v$d.2d"},
    [WT_V_SATURATE_S]      = {NULL, "fcvtzs" ONE, "fcvtzs" ONE "; sqxtn v$d.2s, v$d.2d"},
    [WT_V_SATURATE_U]      = {NULL, "fcvtzu" ONE, "fcvtzu" ONE "; uqxtn v$d.2s, v$d.2d"},
    [WT_V_RELAXED_TRUNC]   = {NULL, "fcvtzs" ONE, "fcvtzs" ONE "; sqxtn v$d.2s, v$d.2d"},
    [WT_V_AND]             = {"and" TWO},
    [WT_V_AND_NOT]         = {"bic" TWO},
    [WT_V_OR]              = {"orr" TWO},
    [WT_V_XOR]             = {"eor" TWO},
    [WT_V_ADD]             = {"add" TWO, "fadd" TWO},
    [WT_V_SUB]             = {"sub" TWO, "fsub" TWO},
    [WT_V_MUL]             = {"mul" TWO, "fmul" TWO},
    [WT_V_DIV]             = {NULL, "fdiv" TWO},
    [WT_V_ADD_SAT_S]       = {"sqadd" TWO},
    [WT_V_ADD_SAT_U]       = {"uqadd" TWO},
    [WT_V_SUB_SAT_S]       = {"sqsub" TWO},
    [WT_V_SUB_SAT_U]       = {"uqsub" TWO},
    [WT_V_AVERAGE]         = {"urhadd" TWO},
    [WT_V_MIN]             = {"smin" TWO, "fmin" TWO},
    [WT_V_MIN_U]           = {"umin" TWO},
    [WT_V_MAX]             = {"smax" TWO, "fmax" TWO},
    [WT_V_MAX_U]           = {"umax" TWO},
    [WT_V_PMIN]            = {NULL, "fcmgt v30.$T, v$n.$T, v$m.$T; " SELECT("30", "$m", "$n")},
    [WT_V_PMAX]            = {NULL, "fcmgt v30.$T, v$m.$T, v$n.$T; " SELECT("30", "$m", "$n")},
    [WT_V_RELAXED_MIN]     = {NULL, "fmin" TWO},
    [WT_V_RELAXED_MAX]     = {NULL, "fmax" TWO},
    [WT_V_EQ]              = {"cmeq" TWO, "fcmeq" TWO},
    [WT_V_NE]              = {"cmeq" TWO INVERT, "fcmeq" TWO INVERT},
    [WT_V_GT]              = {"cmgt" TWO, "fcmgt" TWO},
    [WT_V_GT_U]            = {"cmhi" TWO},
    [WT_V_GE]              = {"cmge" TWO, "fcmge" TWO},
    [WT_V_GE_U]            = {"cmhs" TWO},
    [WT_V_EXTMUL_LOW_S]    = {"smull v$d.$T, v$n.$l, v$m.$l"},
    [WT_V_EXTMUL_HIGH_S]   = {"smull2 v$d.$T, v$n.$t, v$m.$t"},
    [WT_V_EXTMUL_LOW_U]    = {"umull v$d.$T, v$n.$l, v$m.$l"},
    [WT_V_EXTMUL_HIGH_U]   = {"umull2 v$d.$T, v$n.$t, v$m.$t"},
    [WT_V_Q15_MUL]         = {"sqrdmulh" TWO},
    [WT_V_RELAXED_Q15_MUL] = {"sqrdmulh" TWO},
    [WT_V_DOT]             = {DOT("$d", "$t", "$l", "$T")},
    [WT_V_NARROW_S]        = {NARROW("sqxtn")},
    [WT_V_NARROW_U]        = {NARROW("sqxtun")},
    [WT_V_SWIZZLE]         = {"tbl v$d.16b, {v$n.16b}, v$m.16b"},
    [WT_V_RELAXED_SWIZZLE] = {"tbl v$d.16b, {v$n.16b}, v$m.16b"},
    [WT_V_ZIP_LOW]         = {"zip1" TWO},
    [WT_V_ZIP_HIGH]        = {"zip2" TWO},
    [WT_V_SLIDE]           = {"ext" TWO ", #15"},
    [WT_V_SELECT]          = {SELECT("$z", "$n", "$m")},
    [WT_V_MADD]            = {NULL, MOVE("$d", "$z") "; fmla" TWO},
    [WT_V_NMADD]           = {NULL, MOVE("$d", "$z") "; fmls" TWO},
    [WT_V_DOT_ADD]         = {DOT("30", "16b", "8b", "8h") "; " MOVE("$d", "$z") "; sadalp v$d.4s, v30.8h"},
    [WT_V_SHL]             = {SHIFT("", "sshl")},
    [WT_V_SHR_S]           = {SHIFT("neg w16, w16; ", "sshl")},
    [WT_V_SHR_U]           = {SHIFT("neg w16, w16; ", "ushl")},
};

static const char multiply_64[] =
    "rev64 v$z.4s, v$m.4s; mul v$z.4s, v$z.4s, v$n.4s; xtn v30.2s, v$n.2d; xtn v31.2s, v$m.2d; "
    "uaddlp v$z.2d, v$z.4s; shl v$d.2d, v$z.2d, #32; umlal v$d.2d, v30.2s, v31.2s";
/* clang-format on */

enum {
    FREE_REGS = 30 /* the last two are scratch registers */
};

static const char *text_for(const struct vector_use *use)
{
    if (use->op == WT_V_MUL && use->lanes == WT_I64X2)
        return multiply_64;
    const char *const *row = texts[use->op];
    return use->lanes == WT_F64X2 && row[2] ? row[2] : row[use->lanes >= WT_F32X4];
}

static void emit(wt_vector_op op, wt_lanes lanes, wt_operand x, wt_operand y, unsigned lane)
{
    unsigned z = (d + 5) % FREE_REGS;
    let('z', "%u", z);
    wt_emit_vector(
        a, &(wt_vector_instruction){op, lanes, V0 + d, V0 + z, x, y, wt_register(V0 + z), lane});
}

static wt_operand vector(unsigned number)
{
    return wt_register(V0 + number);
}

TEST(every_use_in_the_opcode_table)
{
    EACH (use, vector_uses) {
        const char *text = text_for(use);
        if (!text)
            fail_msg("nothing is expected of %s", use->name);
        choose_lanes(use->lanes);
        EACH_REGISTERS (text &&strchr(text, ';') ? FREE_REGS : VECTOR_REGS) {
            emit(use->op, use->lanes, vector(n), use->op >= WT_V_SHL ? wt_register(m) : vector(m),
                 15);
            expect("%s", text);
        }
    }
}

TEST(selects_keep_the_source_that_is_their_target)
{
    EACH_REGISTERS (FREE_REGS) {
        emit(WT_V_SELECT, WT_I8X16, vector(n), vector(d), 0);
        emit(WT_V_SELECT, WT_I8X16, vector(d), vector(m), 0);
        expect("bit v$d.16b, v$n.16b, v$z.16b; bif v$d.16b, v$m.16b, v$z.16b");
    }
}

TEST(shifts_take_every_count)
{
    for (wt_lanes lanes = WT_I8X16; lanes <= WT_I64X2; lanes++) {
        choose_lanes(lanes);
        for (unsigned count = 1; count < 8U << lanes; count++) {
            choose_registers(count % VECTOR_REGS, VECTOR_REGS);
            let('i', "%u", count);
            for (wt_vector_op op = WT_V_SHL; op <= WT_V_SHR_U; op++)
                emit(op, lanes, vector(n), wt_immediate((int32_t)count), 0);
            expect("shl" ONE ", #$i; sshr" ONE ", #$i; ushr" ONE ", #$i");
            a64_shift_left(a, A64_V_SLI, lanes, d, n, count);
            a64_shift_right(a, A64_V_USHR, lanes, d, n, count);
            expect("sli" ONE ", #$i; ushr" ONE ", #$i");
        }
    }
}

static void check_lane(wt_lanes lanes, unsigned lane)
{
    emit(WT_V_SPLAT, lanes, vector(n), 0, 0);
    emit(WT_V_REPLACE_LANE, lanes, vector(d), vector(m), lane);
    expect("dup v$d.$T, v$n.$e[0]; ins v$d.$e[$i], v$m.$e[0]");
    if (lanes >= WT_F32X4) {
        wt_emit_extract_lane(a, lanes, WT_UNSIGNED, vector(d), V0 + n, lane);
        expect("mov $e$d, v$n.$e[$i]");
        return;
    }
    emit(WT_V_SPLAT, lanes, wt_register(n), 0, 0);
    emit(WT_V_REPLACE_LANE, lanes, vector(d), wt_register(m), lane);
    wt_emit_extract_lane(a, lanes, WT_UNSIGNED, wt_register(d), V0 + n, lane);
    expect("dup v$d.$T, $r$n; ins v$d.$e[$i], $r$m; %s $r$d, v$n.$e[$i]",
           lanes < WT_I32X4 ? "umov" : "mov");
    if (lanes < WT_I32X4) {
        wt_emit_extract_lane(a, lanes, WT_SIGNED, wt_register(d), V0 + n, lane);
        expect("smov w$d, v$n.$e[$i]");
    }
    if (lane) {
        wt_emit_extract_lane(a, lanes, WT_UNSIGNED, wt_address(m, 0), V0 + n, lane);
        expect("mov $e30, v$n.$e[$i]; str $e30, [x$m]");
    }
}

TEST(every_lane_moves)
{
    for (wt_lanes lanes = WT_I8X16; lanes < WT_LANE_KINDS; lanes++) {
        choose_lanes(lanes);
        EACH_REGISTERS (FREE_REGS) {
            unsigned lane = turn % (16 / wt_lane_bytes(lanes));
            let('i', "%u", lane);
            check_lane(lanes, lane);
        }
    }
}

TEST(constants_and_shuffles)
{
    static const uint8_t pattern[] = {31, 1, 0, 0, 0, 0, 0, 0, 16, 0, 0, 0, 0, 0, 0, 0};
    for (unsigned byte = 1; byte <= UINT8_MAX; byte++) {
        choose_registers(byte % VECTOR_REGS, VECTOR_REGS);
        wt_emit_vector_constant(a, V0 + d, 0, 0);
        wt_emit_vector_constant(a, V0 + d, byte * 0x0101010101010101U, byte * 0x0101010101010101U);
        expect("movi v$d.2d, #0000000000000000; movi v$d.16b, #%u", byte);
    }
    EACH_REGISTERS (FREE_REGS - 1) {
        wt_emit_shuffle(a, V0 + d, V0 + n, V1 + n, pattern);
        expect("ldr q30, #16; tbl v$d.16b, {v$n.16b, v%u.16b}, v30.16b", n + 1);
        expect_literal(16, 0x011f, 16);
    }
}

TEST(masks_and_tests)
{
    for (wt_lanes lanes = WT_I8X16; lanes <= WT_I64X2; lanes++) {
        choose_lanes(lanes);
        EACH_REGISTERS (FREE_REGS) {
            wt_emit_all_true(a, lanes, V0 + n);
            expect("cmeq v30.$T, v$n.$T, #0; umaxp v30.4s, v30.4s, v30.4s; fmov x16, d30; "
                   "cmp x16, #0");
            wt_emit_bitmask(a, lanes, d, V0 + n);
            expect("cmlt v30.$T, v$n.$T, #0; ldr q31, #32; and v30.16b, v30.16b, v31.16b; %s"
                   "addv h30, v30.8h; fmov w$d, s30",
                   lanes ? ""
                         : "ext v31.16b, v30.16b, v30.16b, #8; zip1 v30.16b, v30.16b, v31.16b; ");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(every_use_in_the_opcode_table),
        LISTING_TEST(selects_keep_the_source_that_is_their_target),
        LISTING_TEST(shifts_take_every_count),
        LISTING_TEST(every_lane_moves),
        LISTING_TEST(constants_and_shuffles),
        LISTING_TEST(masks_and_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
