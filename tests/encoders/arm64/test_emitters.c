/* The scalar emitters, where they choose an instruction or work out a field. */
#include "tests/encoders/arm64/operands.h"

enum {
    FREE_REGS = X15 /* those below the scratch registers */
};

#define TWO " $r$d, $r$n"
#define THREE TWO ", $r$m"

TEST(immediates_choose_their_instruction)
{
    static const struct {
        wt_binary_op op;
        int32_t value;
        const char *text;
    } cases[] = {
        {WT_ADD, -4095, "sub" TWO ", #4095"},
        {WT_SUB, -4096, "add" TWO ", #1, lsl #12"},
        {WT_MUL, 1 << 30, "lsl" TWO ", #30"},
        {WT_MUL, (1 << 30) + 1, "add" TWO ", $r$n, lsl #30"},
        {WT_MUL, 7, "movz w17, #7; mul" TWO ", $r17"},
        {WT_AND, 0xff0, "and" TWO ", #4080"},
        {WT_AND, 0, "and" TWO ", $rzr"},
        {WT_OR, 5, "movz w17, #5; orr" TWO ", $r17"},
        {WT_XOR, -1, "eon" TWO ", $rzr"},
    };
    EACH_WIDTH {
        EACH_REGISTERS (FREE_REGS) {
            EACH (c, cases) {
                wt_emit_int_binary(a, c->op, wide, d, wt_register(n), wt_immediate(c->value));
                expect("%s", c->text);
            }
            wt_emit_scaled_add(a, d, wt_register(n), m, WT_MAX_SCALE - turn);
            expect("add w$d, w$n, w$m, lsl #%u", WT_MAX_SCALE - turn);
            wt_emit_select(a, wide ? WT_I64 : WT_I32, WT_LESS, d, wt_immediate(1), wt_register(n));
            expect("csinc" TWO ", $rzr, ge");
        }
    }
}

TEST(shifts_extensions_and_bit_counts)
{
    EACH_WIDTH {
        wt_type type = wide ? WT_I64 : WT_I32;
        EACH_REGISTERS (FREE_REGS) {
            for (wt_binary_op op = WT_SHL; op <= WT_ROTR; op++)
                wt_emit_shift(a, op, wide, d, wt_register(n), wt_register(m));
            expect("lsl" THREE "; asr" THREE "; lsr" THREE "; neg w17, w$m; ror" TWO ", $r17; "
                   "ror" THREE);
            for (wt_unary_op op = WT_EXTEND8; op <= WT_EXTEND16; op++)
                wt_emit_unary(a, op, type, type, d, n);
            wt_emit_unary(a, WT_EXTEND32, WT_I64, WT_I32, d, n);
            expect("sxtb $r$d, w$n; sxth $r$d, w$n; sxtw x$d, w$n");
            for (wt_unary_op op = WT_CLZ; op <= WT_POPCNT; op++)
                wt_emit_unary(a, op, type, type, d, n);
            expect("clz" TWO "; rbit" TWO "; clz $r$d, $r$d; fmov %c30, $r$n; "
                   "cnt v30.16b, v30.16b; addv b30, v30.16b; fmov w$d, s30",
                   "sd"[wide]);
        }
    }
}

TEST(divisions_check_their_operands)
{
    EACH_WIDTH {
        EACH_REGISTERS (FREE_REGS) {
            wt_label trap = wt_asm_label_here(a);
            wt_emit_divide(a, &(wt_division){WT_DIV, WT_SIGNED, wide, trap, trap}, d,
                           wt_register(n), wt_register(m));
            expect("cbz $r$m, #0; cmn $r$m, #1; ccmp $r$n, #1, #0, eq; b.vs #0; sdiv" THREE);
            trap = wt_asm_label_here(a);
            wt_emit_divide(a, &(wt_division){WT_REM, WT_UNSIGNED, wide, trap, trap}, d,
                           wt_register(n), wt_register(m));
            expect("cbz $r$m, #0; udiv $r15, $r$n, $r$m; msub $r$d, $r15, $r$m, $r$n");
        }
    }
}

TEST(conversions_name_both_types)
{
    EACH_WIDTH {
        wt_type integer = wide ? WT_I64 : WT_I32;
        EACH_REGISTERS (INT_REGS) {
            for (unsigned is_double = 0; is_double < 2; is_double++) {
                wt_type real = is_double ? WT_F64 : WT_F32;
                let('f', is_double ? "d" : "s");
                wt_emit_unary(a, WT_CONVERT_S, real, integer, V0 + d, n);
                wt_emit_unary(a, WT_CONVERT_U, real, integer, V0 + d, n);
                wt_emit_unary(a, WT_SATURATE_S, integer, real, d, V0 + n);
                wt_emit_unary(a, WT_SATURATE_U, integer, real, d, V0 + n);
                expect("scvtf $f$d, $r$n; ucvtf $f$d, $r$n; fcvtzs $r$d, $f$n; fcvtzu $r$d, $f$n");
            }
        }
    }
}

TEST(tables_are_jumped_through)
{
    EACH_REGISTERS (FREE_REGS) {
        wt_label table = wt_asm_new_label(a);
        wt_emit_table_jump(a, table, n, d);
        wt_asm_bind(a, table);
        expect("adr x16, #16; ldrsw x$d, [x16, x$n, lsl #2]; add x16, x16, x$d; br x16");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(immediates_choose_their_instruction),
        LISTING_TEST(shifts_extensions_and_bit_counts),
        LISTING_TEST(divisions_check_their_operands),
        LISTING_TEST(conversions_name_both_types),
        LISTING_TEST(tables_are_jumped_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
