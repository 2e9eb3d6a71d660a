/* Each SIMD operation on each kind of lanes. What a sequence computes is for the specification's
 * suite to check: here it must only consist of the right instructions. */
#include "tests/encoders/vector_uses.h"
#include "tests/encoders/x64/operands.h"

#define FLOATS(name, byte) [WT_F32X4] = (name "ps" byte), (name "pd" byte)

/* A mnemonic, with its immediate. = marks one that commutes, and < one that has y first. */
/* clang-format off */
static const char *const instructions[WT_V_COUNT][WT_LANE_KINDS] = {
    [WT_V_ABS]             = {"pabsb", "pabsw", "pabsd"},
    [WT_V_SQRT]            = {FLOATS("sqrt", "")},
    [WT_V_NEAREST]         = {FLOATS("round", ", 8")},
    [WT_V_FLOOR]           = {FLOATS("round", ", 9")},
    [WT_V_CEIL]            = {FLOATS("round", ", 10")},
    [WT_V_TRUNC]           = {FLOATS("round", ", 11")},
    [WT_V_EXTEND_LOW_S]    = {NULL, "pmovsxbw", "pmovsxwd", "pmovsxdq"},
    [WT_V_EXTEND_LOW_U]    = {NULL, "pmovzxbw", "pmovzxwd", "pmovzxdq"},
    [WT_V_RESIZE]          = {[WT_F32X4] = "cvtpd2ps", "cvtps2pd"},
    [WT_V_CONVERT_S]       = {[WT_F32X4] = "cvtdq2ps", "cvtdq2pd"},
    [WT_V_RELAXED_TRUNC]   = {[WT_F32X4] = "cvttps2dq", "cvttpd2dq"},
    [WT_V_AND]             = {"=pand"},
    [WT_V_AND_NOT]         = {"<pandn"},
    [WT_V_OR]              = {"=por"},
    [WT_V_XOR]             = {"=pxor"},
    [WT_V_ADD]             = {"=paddb", "=paddw", "=paddd", "=paddq", FLOATS("=add", "")},
    [WT_V_SUB]             = {"psubb", "psubw", "psubd", "psubq", FLOATS("sub", "")},
    [WT_V_MUL]             = {NULL, "=pmullw", "=pmulld", FLOATS("=mul", "")},
    [WT_V_DIV]             = {FLOATS("div", "")},
    [WT_V_ADD_SAT_S]       = {"=paddsb", "=paddsw"},
    [WT_V_ADD_SAT_U]       = {"=paddusb", "=paddusw"},
    [WT_V_SUB_SAT_S]       = {"psubsb", "psubsw"},
    [WT_V_SUB_SAT_U]       = {"psubusb", "psubusw"},
    [WT_V_AVERAGE]         = {"=pavgb", "=pavgw"},
    [WT_V_MIN]             = {"=pminsb", "=pminsw", "=pminsd"},
    [WT_V_MIN_U]           = {"=pminub", "=pminuw", "=pminud"},
    [WT_V_MAX]             = {"=pmaxsb", "=pmaxsw", "=pmaxsd"},
    [WT_V_MAX_U]           = {"=pmaxub", "=pmaxuw", "=pmaxud"},
    [WT_V_PMIN]            = {FLOATS("<min", "")},
    [WT_V_PMAX]            = {FLOATS("<max", "")},
    [WT_V_RELAXED_MIN]     = {FLOATS("min", "")},
    [WT_V_RELAXED_MAX]     = {FLOATS("max", "")},
    [WT_V_EQ]              = {"=pcmpeqb", "=pcmpeqw", "=pcmpeqd", "=pcmpeqq", FLOATS("=cmp", ", 0")},
    [WT_V_NE]              = {FLOATS("=cmp", ", 4")},
    [WT_V_GT]              = {"pcmpgtb", "pcmpgtw", "pcmpgtd", "pcmpgtq", FLOATS("<cmp", ", 1")},
    [WT_V_GE]              = {FLOATS("<cmp", ", 2")},
    [WT_V_RELAXED_Q15_MUL] = {NULL, "=pmulhrsw"},
    [WT_V_DOT]             = {NULL, "<pmaddubsw", "=pmaddwd"},
    [WT_V_NARROW_S]        = {"packsswb", "packssdw"},
    [WT_V_NARROW_U]        = {"packuswb", "packusdw"},
    [WT_V_RELAXED_SWIZZLE] = {"pshufb"},
    [WT_V_ZIP_LOW]         = {"punpcklbw", "punpcklwd", "punpckldq", "punpcklqdq"},
    [WT_V_ZIP_HIGH]        = {"punpckhbw", "punpckhwd", "punpckhdq", "punpckhqdq"},
    [WT_V_SLIDE]           = {"<palignr, 15"},
};

#define TO_32_BITS(first, second, rest) first "b " second "b" rest, first "w " second "w" rest, first "d " second "d" rest
#define TWICE(text) text " " text " "

/* Mnemonics on the oldest CPU, apart from movaps. A shift's count is in a register. */
static const char *const sequences[WT_V_COUNT][WT_LANE_KINDS] = {
    [WT_V_NOT]           = {"pxor"},
    [WT_V_ABS]           = {[WT_I64X2] = "xorps pcmpgtq pxor psubq", "andps", "andps"},
    [WT_V_NEG]           = {"xorps psubb", "xorps psubw", "xorps psubd", "xorps psubq", "xorps", "xorps"},
    [WT_V_POPCNT]        = {"psrlw " TWICE("pand pshufb") "paddb"},
    [WT_V_EXTEND_HIGH_S] = {NULL, "pshufd pmovsxbw", "pshufd pmovsxwd", "pshufd pmovsxdq"},
    [WT_V_EXTEND_HIGH_U] = {NULL, "punpckhbw", "punpckhwd", "punpckhdq"},
    [WT_V_ADD_PAIRS_S]   = {NULL, "pmaddubsw", "pmaddwd"},
    [WT_V_ADD_PAIRS_U]   = {NULL, "pmaddubsw", "psrld pand paddd"},
    [WT_V_CONVERT_U]     = {[WT_F32X4] = "psrld pand cvtdq2ps cvtdq2ps mulps addps", "punpckldq subpd"},
    [WT_V_SATURATE_S]    = {[WT_F32X4] = "cmpps pand cmpps cvttps2dq pxor", "cmppd pand minpd cvttpd2dq"},
    [WT_V_SATURATE_U]    = {[WT_F32X4] = "maxps subps cmpps cvttps2dq pxor pmaxsd cvttps2dq paddd",
                            "maxpd minpd roundpd addpd xorps shufps"},
    [WT_V_MUL]           = {[WT_I64X2] = "psrlq psrlq pmuludq pmuludq paddq psllq pmuludq paddq"},
    [WT_V_MIN]           = {[WT_F32X4] = "minps minps orps cmpps orps psrld pandn", "minpd minpd orps cmppd orps psrlq pandn"},
    [WT_V_MAX]           = {[WT_F32X4] = "maxps maxps andps cmpps orps psrld pandn", "maxpd maxpd andps cmppd orps psrlq pandn"},
    [WT_V_NE]            = {"pcmpeqb pxor", "pcmpeqw pxor", "pcmpeqd pxor", "pcmpeqq pxor"},
    [WT_V_GT_U]          = {TO_32_BITS("pminu", "pcmpeq", " pxor")},
    [WT_V_GE]            = {TO_32_BITS("pmaxs", "pcmpeq", ""), "pcmpgtq pxor"},
    [WT_V_GE_U]          = {TO_32_BITS("pmaxu", "pcmpeq", "")},
    [WT_V_EXTMUL_LOW_S]  = {NULL, TWICE("pmovsxbw") "pmullw", TWICE("pmovsxwd") "pmulld", TWICE("pmovsxdq") "pmuldq"},
    [WT_V_EXTMUL_LOW_U]  = {NULL, TWICE("pmovzxbw") "pmullw", TWICE("pmovzxwd") "pmulld", TWICE("pmovzxdq") "pmuludq"},
    [WT_V_EXTMUL_HIGH_S] = {NULL, TWICE("pshufd pmovsxbw") "pmullw", TWICE("pshufd pmovsxwd") "pmulld", TWICE("pshufd pmovsxdq") "pmuldq"},
    [WT_V_EXTMUL_HIGH_U] = {NULL, TWICE("punpckhbw") "pmullw", TWICE("punpckhwd") "pmulld", TWICE("punpckhdq") "pmuludq"},
    [WT_V_Q15_MUL]       = {NULL, "pmulhrsw pcmpeqw pxor"},
    [WT_V_SWIZZLE]       = {"paddusb pshufb"},
    [WT_V_SELECT]        = {"pxor pand pxor"},
    [WT_V_MADD]          = {[WT_F32X4] = "mulps addps", "mulpd addpd"},
    [WT_V_NMADD]         = {[WT_F32X4] = "mulps subps", "mulpd subpd"},
    [WT_V_DOT_ADD]       = {[WT_I32X4] = "pmaddubsw pmaddwd paddd"},
    [WT_V_SHL]           = {"mov and movd psllw psllw pshufb pand", "mov and movd psllw", "mov and movd pslld", "mov and movd psllq"},
    [WT_V_SHR_U]         = {"mov and movd psrlw psrlw pshufb pand", "mov and movd psrlw", "mov and movd psrld", "mov and movd psrlq"},
    [WT_V_SHR_S]         = {"mov and movd psrlw psrlw pshufb pand pavgb pxor psubb", "mov and movd psraw",
                            "mov and movd psrad", "mov and movd psrlq psrlq pxor psubq"},
};
/* clang-format on */

static const char *take_mnemonics(void)
{
    static char mnemonics[256];
    char *to = mnemonics;
    for (const char *line = take_listing(); *line; line += strspn(line, "; ")) {
        if (strncmp(line, "movaps", strlen("movaps")) != 0)
            to += sprintf(to, " %.*s", (int)strcspn(line, " "), line);
        line += strcspn(line, ";");
    }
    return to == mnemonics ? "" : mnemonics + 1;
}

/* Three different registers, none of which is the scratch register. */
#define EACH_REGISTERS for (unsigned turn = 0; choose_registers(turn); turn++)

static wt_reg d, x, y;

static bool choose_registers(unsigned turn)
{
    const unsigned count = REGS - 1;
    d = let_register('d', 'x', turn % count);
    x = let_register('x', 'x', (turn + 4) % count);
    y = let_register('y', 'x', (turn + 9) % count);
    return turn < count;
}

static void emit(wt_vector_op op, wt_lanes lanes, wt_reg to, wt_operand first, wt_operand second,
                 unsigned lane)
{
    wt_emit_vector(a,
                   &(wt_vector_instruction){
                       .op = op, .lanes = lanes, .to = to, .x = first, .y = second, .lane = lane});
}

static void check_instruction(const struct vector_use *use, const char *text)
{
    bool commutes = *text == '=', is_swapped = *text == '<';
    text += commutes || is_swapped;
    let('N', "%.*s", (int)strcspn(text, ","), text);
    let('I', "%s", text + strcspn(text, ","));
    EACH_REGISTERS {
        wt_operand first = wt_register(is_swapped ? y : x);
        wt_operand second = wt_register(is_swapped ? x : y);
        a->cpu_features = 0;
        emit(use->op, use->lanes, d, first, second, 15);
        if (use->op < WT_V_AND) {
            expect("$N $d, $x$I");
            continue;
        }
        expect("movaps $d, $x; $N $d, $y$I");
        emit(use->op, use->lanes, y, first, second, 15);
        expect(commutes ? "$N $y, $x$I" : "movaps xmm15, $x; $N xmm15, $y$I; movaps $y, xmm15");
        a->cpu_features = WT_X64_AVX;
        emit(use->op, use->lanes, d, first, second, 15);
        expect("v$N $d, $x, $y$I");
    }
}

static void check_sequence(const struct vector_use *use, const char *text)
{
    wt_vector_instruction v = {.op = use->op, .lanes = use->lanes, .to = XMM1, .spare = XMM2};
    v.x = wt_register(XMM3);
    v.y = wt_register(use->op >= WT_V_SHL ? RCX : XMM12);
    v.z = wt_register(XMM13);
    a->cpu_features = 0;
    wt_emit_vector(a, &v);
    expect_text(take_mnemonics(), "%s", text);
}

TEST(every_use_in_the_opcode_table)
{
    EACH (use, vector_uses) {
        if (instructions[use->op][use->lanes])
            check_instruction(use, instructions[use->op][use->lanes]);
        else if (sequences[use->op][use->lanes])
            check_sequence(use, sequences[use->op][use->lanes]);
        else
            fail_msg("nothing is expected of %s", use->name);
    }
}

TEST(shifts_take_every_count)
{
    for (wt_lanes lanes = WT_I16X8; lanes <= WT_I64X2; lanes++) {
        for (unsigned count = 1; count < 8U << lanes; count++) {
            choose_registers(count);
            a->cpu_features = WT_X64_AVX;
            emit(WT_V_SHL, lanes, d, wt_register(x), wt_immediate((int32_t)count), 0);
            expect("vpsll%c $d, $x, %u", "bwdq"[lanes], count);
            a->cpu_features = 0;
            emit(WT_V_SHR_U, lanes, d, wt_register(d), wt_immediate((int32_t)count), 0);
            expect("psrl%c $d, %u", "bwdq"[lanes], count);
        }
    }
}

TEST(multiplications_fuse)
{
    a->cpu_features = WT_X64_AVX | WT_X64_AVX2;
    for (wt_lanes lanes = WT_F32X4; lanes <= WT_F64X2; lanes++) {
        let('f', lanes == WT_F32X4 ? "ps" : "pd");
        EACH_REGISTERS {
            for (wt_vector_op op = WT_V_MADD; op <= WT_V_NMADD; op++)
                wt_emit_vector(a, &(wt_vector_instruction){op, lanes, d, 0, wt_register(x),
                                                           wt_register(y), wt_register(d), 0});
            expect("vfmadd231$f $d, $x, $y; vfnmadd231$f $d, $x, $y");
        }
    }
}

TEST(integer_lanes_move_to_and_from_every_operand)
{
    a->cpu_features = WT_X64_AVX | WT_X64_AVX2;
    for (wt_lanes lanes = WT_I8X16; lanes <= WT_I64X2; lanes++) {
        char size = "bwdq"[lanes];
        let('s', "%c", size);
        for (unsigned i = 0; i < RM_CHOICES; i++) {
            unsigned lane = i % (16 >> lanes);
            wt_operand scalar = let_rm('M', lanes == WT_I64X2 ? 'q' : 'd', size, i);
            if (i == RSP || i == RBP)
                continue;
            choose_registers(i);
            let('l', "%u", lane);
            emit(WT_V_REPLACE_LANE, lanes, x, wt_register(x), scalar, lane);
            emit(WT_V_REPLACE_LANE, lanes, d, wt_register(x), scalar, lane);
            wt_emit_extract_lane(a, lanes, WT_UNSIGNED, scalar, x, lane);
            expect("pinsr$s $x, $M, $l; vpinsr$s $d, $x, $M, $l; pextr$s $M, $x, $l");
            emit(WT_V_SPLAT, lanes, d, scalar, 0, 0);
            if (i < REGS)
                expect("mov%c $d, $M; vpbroadcast$s $d, $d", "dddq"[lanes]);
            else
                expect("vpbroadcast$s $d, $M");
        }
    }
}

TEST(float_lanes_move)
{
    EACH_REGISTERS {
        unsigned lane = 1 + turn % 3;
        emit(WT_V_REPLACE_LANE, WT_F32X4, d, wt_register(d), wt_register(y), lane);
        wt_emit_extract_lane(a, WT_F32X4, WT_UNSIGNED, wt_register(d), x, lane);
        expect("insertps $d, $y, %u; pshufd $d, $x, %u", 16 * lane, lane);
        emit(WT_V_REPLACE_LANE, WT_F64X2, d, wt_register(d), wt_register(y), 0);
        emit(WT_V_REPLACE_LANE, WT_F64X2, d, wt_register(d), wt_register(y), 1);
        wt_emit_extract_lane(a, WT_F64X2, WT_UNSIGNED, wt_register(d), x, 1);
        expect("blendpd $d, $y, 1; movlhps $d, $y; pshufd $d, $x, 238");
    }
}

TEST(masks_tests_and_constants)
{
    EACH_REGISTERS {
        wt_reg to = let_register('R', 'd', turn + 1);
        wt_emit_bitmask(a, WT_I8X16, to, x);
        wt_emit_bitmask(a, WT_I32X4, to, x);
        wt_emit_bitmask(a, WT_I64X2, to, x);
        wt_emit_any_true(a, x);
        expect("pmovmskb $R, $x; movmskps $R, $x; movmskpd $R, $x; ptest $x, $x");
        wt_emit_vector_constant(a, d, 0, 0);
        wt_emit_vector_constant(a, d, UINT64_MAX, UINT64_MAX);
        expect("xorps $d, $d; pcmpeqd $d, $d");
        wt_emit_vector_constant(a, d, UINT64_MAX, turn);
        expect("movaps $d, xmmword ptr [16]");
        expect_literal(16, UINT64_MAX, turn);
    }
    wt_emit_bitmask(a, WT_I16X8, RAX, XMM1);
    wt_emit_all_true(a, WT_I16X8, XMM1);
    expect_text(take_mnemonics(), "packsswb pmovmskb pcmpeqw ptest");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(every_use_in_the_opcode_table),
        LISTING_TEST(shifts_take_every_count),
        LISTING_TEST(multiplications_fuse),
        LISTING_TEST(integer_lanes_move_to_and_from_every_operand),
        LISTING_TEST(float_lanes_move),
        LISTING_TEST(masks_tests_and_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
