/* Each scalar instruction with every register in each position. */
#include "tests/encoders/arm64/operands.h"

/* A form is tried in each width and precision that its text leaves open, with the registers that
 * its text names. */
typedef struct form {
    uint32_t instruction;
    const char *text;
} form;

#define INTS " $r$d, $r$n, $r$m"
#define FLOATS " $f$d, $f$n, $f$m"
#define FLOAT " $f$d, $f$n"
#define SECOND_OF_PAIR (9 << 10)

/* clang-format off */
static const form forms[] = {
    {A64_ADD, "add" INTS}, {A64_SUB, "sub" INTS}, {A64_ADD | A64_SUBTRACT, "sub" INTS},
    {A64_ADD | A64_SET_FLAGS, "adds" INTS}, {A64_CMP | ZR, "cmp $r$n, $r$m"},
    {A64_ADD | 31 << 10, "add" INTS ", lsl #31"},
    {A64_ADD_IMMEDIATE | 4095 << 10, "add $r$d, $r$n, #4095"},
    {A64_CMP_IMMEDIATE | ZR, "cmp $r$n, #0"},
    {A64_ADD | A64_UXTW, "add $r$d, $r$n, w$m, uxtw"},
    {A64_ADD | A64_SXTW, "add $r$d, $r$n, w$m, sxtw"},
    {A64_ADD | A64_UXTX | A64_WIDE, "add x$d, x$n, x$m, uxtx"},
    {A64_AND, "and" INTS}, {A64_ORR, "orr" INTS}, {A64_EOR, "eor" INTS},
    {A64_TST | ZR, "tst $r$n, $r$m"},
    {A64_AND | A64_NOT_SECOND, "bic" INTS}, {A64_ORR | A64_NOT_SECOND, "orn" INTS},
    {A64_EOR | A64_NOT_SECOND, "eon" INTS}, {A64_TST | A64_NOT_SECOND, "bics" INTS},
    {A64_AND ^ A64_LOGICAL_IMMEDIATE, "and w$d, w$n, #1"},
    {A64_MOVN, "movn $r$d, #0"}, {A64_MOVZ, "movz $r$d, #0"}, {A64_MOVK, "movk $r$d, #0"},
    {A64_ADR, "adr x$d, #0"}, {A64_LDRSW_LITERAL, "ldrsw x$d, #0"},
    {A64_MADD | 9 << 10, "madd" INTS ", $r9"}, {A64_MSUB | 22 << 10, "msub" INTS ", $r22"},
    {A64_MUL, "mul" INTS}, {A64_UDIV, "udiv" INTS}, {A64_SDIV, "sdiv" INTS},
    {A64_SMULH, "smulh x$d, x$n, x$m"}, {A64_UMULH, "umulh x$d, x$n, x$m"},
    {A64_LSLV, "lsl" INTS}, {A64_LSRV, "lsr" INTS}, {A64_ASRV, "asr" INTS}, {A64_RORV, "ror" INTS},
    {A64_SBFM, "sbfx w$d, w$n, #0, #1"}, {A64_UBFM, "ubfx w$d, w$n, #0, #1"},
    {A64_EXTR, "extr w$d, w$n, w$m, #0"},
    {A64_RBIT, "rbit $r$d, $r$n"}, {A64_CLZ, "clz $r$d, $r$n"},
    {A64_CSEL, "csel" INTS ", eq"}, {A64_CSINC, "csinc" INTS ", eq"},
    {A64_CCMP_IMMEDIATE, "ccmp $r$n, #0, #0, eq"},

    {A64_B, "b #0"}, {A64_BL, "bl #0"}, {A64_B_COND, "b.eq #0"},
    {A64_CBZ, "cbz $r$d, #0"}, {A64_CBZ | A64_IF_NOT_ZERO, "cbnz $r$d, #0"},
    {A64_TBZ, "tbz w$d, #0, #0"}, {A64_TBZ | A64_IF_NOT_ZERO, "tbnz w$d, #0, #0"},
    {A64_BR, "br x$n"}, {A64_BLR, "blr x$n"}, {A64_RET, "ret"}, {A64_NOP, "nop"},
    {A64_READ_THREAD_POINTER, "mrs x$d, tpidr_el0"},

    {A64_STR | A64_SCALED_OFFSET, "strb w$d, [x$n]"},
    {A64_STR | A64_POST_INDEX, "strb w$d, [x$n], #0"},
    {A64_STR | A64_PRE_INDEX, "strb w$d, [x$n, #0]!"},
    {A64_STR | A64_REGISTER_OFFSET, "strb w$d, [x$n, x$m]"},
    {A64_STR_Q, "stur q$d, [x$n]"}, {A64_LDR_Q, "ldur q$d, [x$n]"},
    {A64_LDR_Q_LITERAL, "ldr q$d, #0"},
    {A64_STP | A64_PAIR_OFFSET | SECOND_OF_PAIR, "stp x$d, x9, [x$n]"},
    {A64_STP_Q | A64_PAIR_PRE_INDEX | SECOND_OF_PAIR, "stp q$d, q9, [x$n, #0]!"},
    {A64_STP | A64_LOAD_PAIR | A64_PAIR_POST_INDEX | FP | SP << 5 | LR << 10, "ldp x29, x30, [sp], #0"},

    {A64_FADD, "fadd" FLOATS}, {A64_FSUB, "fsub" FLOATS}, {A64_FMUL, "fmul" FLOATS},
    {A64_FDIV, "fdiv" FLOATS}, {A64_FMAX, "fmax" FLOATS}, {A64_FMIN, "fmin" FLOATS},
    {A64_FABS, "fabs" FLOAT}, {A64_FNEG, "fneg" FLOAT}, {A64_FSQRT, "fsqrt" FLOAT},
    {A64_FRINTN, "frintn" FLOAT}, {A64_FRINTP, "frintp" FLOAT},
    {A64_FRINTM, "frintm" FLOAT}, {A64_FRINTZ, "frintz" FLOAT},
    {A64_FCVT_TO_SINGLE | A64_DOUBLE, "fcvt s$d, d$n"}, {A64_FCVT_TO_DOUBLE, "fcvt d$d, s$n"},
    {A64_FCMP, "fcmp $f$n, $f$m"}, {A64_FCMP_ZERO, "fcmp $f$n, #0.0"},
    {A64_FCSEL, "fcsel" FLOATS ", eq"},
    {A64_SCVTF, "scvtf $f$d, $r$n"}, {A64_UCVTF, "ucvtf $f$d, $r$n"},
    {A64_FCVTZS, "fcvtzs $r$d, $f$n"}, {A64_FCVTZU, "fcvtzu $r$d, $f$n"},
    {A64_FMOV_TO_INT, "fmov w$d, s$n"}, {A64_FMOV_TO_INT | A64_WIDE | A64_DOUBLE, "fmov x$d, d$n"},
    {A64_FMOV_FROM_INT, "fmov s$d, w$n"}, {A64_FMOV_FROM_INT | A64_WIDE | A64_DOUBLE, "fmov d$d, x$n"},
    {A64_FMOV_IMMEDIATE, "fmov $f$d, #2.00000000"},
};
/* clang-format on */

static void check_form(const form *f, uint32_t sizes)
{
    bool has_integers = strpbrk(f->text, "wx") || strstr(f->text, "$r");
    EACH_REGISTERS (has_integers ? INT_REGS : VECTOR_REGS) {
        a64_op(a, f->instruction | sizes, strstr(f->text, "$d") ? d : 0,
               strstr(f->text, "$n") ? n : 0, strstr(f->text, "$m") ? m : 0);
        expect("%s", f->text);
    }
}

TEST(forms_take_every_register)
{
    EACH (f, forms) {
        EACH_WIDTH {
            if (wide && !strstr(f->text, "$r"))
                continue;
            let('f', "s");
            check_form(f, a64_width(wide));
            let('f', "d");
            if (strstr(f->text, "$f"))
                check_form(f, a64_width(wide) | A64_DOUBLE);
        }
    }
}

TEST(register_31_is_zero_or_the_stack_pointer)
{
    a64_move(a, true, X1, ZR);
    a64_op(a, A64_SUB, X1, ZR, X2);
    a64_store(a, true, wt_stack_slot(8), ZR);
    a64_load(a, false, X1, wt_frame_slot(-8));
    expect("mov x1, xzr; neg w1, w2; str xzr, [sp, #8]; ldur w1, [x29, #-8]");
    a64_access_moving_sp(a, A64_STR, 3, LR, -256);
    a64_access_moving_sp(a, A64_LDR_FLOAT, 4, V31, 255);
    expect("str x30, [sp, #-256]!; ldr q31, [sp], #255");
    /* In one step, or what lies between would be below sp for a moment. */
    a64_offset(a, SP, FP, -0x1010);
    a64_offset(a, SP, SP, 1 << 24);
    expect("movn x17, #4111; add sp, x29, x17; movz w17, #256, lsl #16; add sp, sp, x17");
}

TEST(conditions_have_their_names)
{
    EACH (condition, conditions) {
        let('c', "%s", condition->name);
        EACH_REGISTERS (LR) {
            wt_emit_condition_value(a, condition->value, d);
            wt_emit_select(a, WT_I64, condition->value, d, wt_register(n), wt_register(m));
            wt_emit_select(a, WT_F64, condition->value, V0 + d, wt_register(V0 + n),
                           wt_register(V0 + m));
            expect("cset w$d, $c; csel x$d, x$n, x$m, $c; fcsel d$d, d$n, d$m, $c");
        }
    }
}

TEST(shifts_take_every_count)
{
    EACH_WIDTH {
        unsigned bits = wide ? 64 : 32;
        for (unsigned count = 1; count < bits; count++) {
            choose_registers(count % LR, LR);
            for (wt_binary_op op = WT_SHL; op <= WT_ROTR; op++)
                wt_emit_shift_by(a, op, wide, d, wt_register(n), count);
            let('o', "%c%u, %c%u", "wx"[wide], d, "wx"[wide], n);
            let('i', "%u", count);
            expect("lsl $o, #$i; asr $o, #$i; lsr $o, #$i; ror $o, #%u; ror $o, #$i", bits - count);
        }
    }
}

/* The mnemonic is in two parts, between which an unscaled offset puts a u. */
static const struct access {
    uint32_t instruction;
    unsigned log;
    const char *verb, *rest;
} accesses[] = {
    /* clang-format off */
    {A64_STR, 0, "st", "rb w"}, {A64_STR, 1, "st", "rh w"}, {A64_STR, 2, "st", "r w"}, {A64_STR, 3, "st", "r x"},
    {A64_LDR, 0, "ld", "rb w"}, {A64_LDR, 1, "ld", "rh w"}, {A64_LDR, 2, "ld", "r w"}, {A64_LDR, 3, "ld", "r x"},
    {A64_LDRS_32, 0, "ld", "rsb w"}, {A64_LDRS_32, 1, "ld", "rsh w"},
    {A64_LDRS_64, 0, "ld", "rsb x"}, {A64_LDRS_64, 1, "ld", "rsh x"}, {A64_LDRS_64, 2, "ld", "rsw x"},
    {A64_STR_FLOAT, 0, "st", "r b"}, {A64_STR_FLOAT, 1, "st", "r h"}, {A64_STR_FLOAT, 2, "st", "r s"},
    {A64_STR_FLOAT, 3, "st", "r d"}, {A64_STR_FLOAT, 4, "st", "r q"},
    {A64_LDR_FLOAT, 0, "ld", "r b"}, {A64_LDR_FLOAT, 1, "ld", "r h"}, {A64_LDR_FLOAT, 2, "ld", "r s"},
    {A64_LDR_FLOAT, 3, "ld", "r d"}, {A64_LDR_FLOAT, 4, "ld", "r q"},
    /* clang-format on */
};

TEST(accesses_take_every_size_and_address)
{
    EACH (access, accesses) {
        int size = 1 << access->log;
        let('S', "%s%s", access->verb, access->rest);
        let('U', "%su%s", access->verb, access->rest);
        EACH_REGISTERS (INT_REGS) {
            const wt_operand addresses[] = {wt_address(n, 0),           wt_address(n, size),
                                            wt_address(n, 4095 * size), wt_address(n, -256),
                                            wt_address(n, -1),          a64_indexed(n, m)};
            EACH (address, addresses)
                a64_access(a, access->instruction, access->log, d, *address);
            expect("$S$d, [x$n]; $S$d, [x$n, #%d]; $S$d, [x$n, #%d]; $U$d, [x$n, #-256]; "
                   "$U$d, [x$n, #-1]; $S$d, [x$n, x$m]",
                   size, 4095 * size);
            if (size == 1)
                continue;
            a64_access(a, access->instruction, access->log, d, wt_address(n, 255));
            a64_access(a, access->instruction, access->log, d, a64_indexed(n, m) | A64_SCALED);
            expect("$U$d, [x$n, #255]; $S$d, [x$n, x$m, lsl #%u]", access->log);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(forms_take_every_register),
        LISTING_TEST(register_31_is_zero_or_the_stack_pointer),
        LISTING_TEST(conditions_have_their_names),
        LISTING_TEST(shifts_take_every_count),
        LISTING_TEST(accesses_take_every_size_and_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
