/* The scalar emitters, where they choose an opcode or work out a field. */
#include "tests/encoders/x64/operands.h"

/* Runs a statement with two registers that may hold values: $d and $s in the width, $D and $S in
 * 64 bits, and $4, $2 and $1 for the low bytes of the second. */
#define EACH_REGISTERS for (unsigned turn = 0; choose_registers(turn); turn++)

static bool wide;
static wt_type type;
static wt_reg d, s;

static bool choose_registers(unsigned turn)
{
    static const wt_reg regs[] = {RAX, RCX, RDX, RBX, RSI, RDI, R8, R9, R10, R12, R13, R14, R15};
    wide = turn % 2;
    type = wide ? WT_I64 : WT_I32;
    d = let_register('d', "dq"[wide], regs[turn % WT_COUNT(regs)]);
    s = let_register('s', "dq"[wide], regs[(turn + 5) % WT_COUNT(regs)]);
    let_register('D', 'q', d);
    let_register('S', 'q', s);
    let_register('4', 'd', s);
    let_register('2', 'w', s);
    let_register('1', 'b', s);
    return turn < 2 * WT_COUNT(regs);
}

TEST(parts_are_loaded_and_stored)
{
    EACH_REGISTERS {
        wt_operand at = wt_address(d, 0);
        for (unsigned size = 1; size <= 4; size *= 2) {
            let('M', "%s ptr [%s]",
                size == 1   ? "byte"
                : size == 2 ? "word"
                            : "dword",
                register_name('q', d));
            wt_emit_store_part(a, type, size, at, wt_register(s));
            wt_emit_store_part(a, type, size, at, wt_immediate(-2));
            wt_emit_load_part(a, type, size, WT_UNSIGNED, s, at);
            expect("mov $M, $%u; mov $M, -2; mov%s $4, $M", size, size < 4 ? "zx" : "");
            if (size < 4 || wide) {
                wt_emit_load_part(a, type, size, WT_SIGNED, s, at);
                expect("movsx%s $s, $M", size < 4 ? "" : "d");
            }
        }
    }
}

TEST(immediates_choose_their_instruction)
{
    static const struct {
        wt_binary_op op;
        int32_t value;
        const char *text;
    } cases[] = {
        {WT_ADD, INT32_MIN, "lea $d, [$S-2147483648]"},
        {WT_SUB, INT32_MAX, "lea $d, [$S-2147483647]"},
        {WT_SUB, INT32_MIN, "mov $d, $s; sub $d, -2147483648"},
        {WT_MUL, 2, "lea $d, [$S+$S*1]"},
        {WT_MUL, 3, "lea $d, [$S+$S*2]"},
        {WT_MUL, 5, "lea $d, [$S+$S*4]"},
        {WT_MUL, 9, "lea $d, [$S+$S*8]"},
        {WT_MUL, -129, "imul $d, $s, -129"},
        {WT_AND, 0xff, "movzx $e, $1"},
        {WT_AND, 0xffff, "movzx $e, $2"},
        {WT_AND, -256, "mov $d, $s; and $d, -256"},
        {WT_OR, 128, "mov $d, $s; or $d, 128"},
        {WT_XOR, -1, "mov $d, $s; xor $d, -1"},
    };
    EACH_REGISTERS {
        let_register('e', 'd', d);
        EACH (c, cases) {
            wt_emit_int_binary(a, c->op, wide, d, wt_register(s), wt_immediate(c->value));
            expect("%s", c->text);
        }
        wt_emit_test(a, wide, wt_register(s), wt_immediate(127));
        wt_emit_test(a, wide, wt_register(s), wt_immediate(256));
        wt_emit_test(a, wide, wt_register(s), wt_immediate(-1));
        expect("test $1, 127; test $s, 256; test $s, -1");
    }
}

TEST(shifts_and_bit_counts)
{
    EACH_REGISTERS {
        unsigned count = 1 + turn;
        let('i', "%u", count);
        a->cpu_features = 0;
        for (wt_binary_op op = WT_SHL; op <= WT_ROTR; op++)
            wt_emit_shift_by(a, op, wide, d, wt_register(d), count);
        expect("shl $d, $i; sar $d, $i; shr $d, $i; rol $d, $i; ror $d, $i");
        a->cpu_features = WT_X64_BMI;
        for (wt_binary_op op = WT_ROTL; op <= WT_ROTR; op++)
            wt_emit_shift_by(a, op, wide, d, wt_register(s), count);
        expect("rorx $d, $s, %u; rorx $d, $s, $i", (wide ? 64 : 32) - count);
        for (wt_binary_op op = WT_SHL; op <= WT_SHR_U; op++)
            wt_emit_shift(a, op, wide, d, wt_register(d), wt_register(s));
        expect("shlx $d, $d, $s; sarx $d, $d, $s; shrx $d, $d, $s");
        for (wt_unary_op op = WT_CLZ; op <= WT_EXTEND16; op++)
            wt_emit_unary(a, op, type, type, d, s);
        expect("lzcnt $d, $s; tzcnt $d, $s; popcnt $d, $s; movsx $d, $1; movsx $d, $2");
    }
}

TEST(floats_round_in_each_direction)
{
    for (wt_unary_op op = WT_NEAREST; op <= WT_TRUNC; op++) {
        static const int modes[] = {
            [WT_NEAREST] = 8, [WT_FLOOR] = 9, [WT_CEIL] = 10, [WT_TRUNC] = 11};
        wt_emit_unary(a, op, WT_F32, WT_F32, XMM1, XMM1);
        wt_emit_unary(a, op, WT_F64, WT_F64, XMM9, XMM9);
        expect("roundss xmm1, xmm1, %d; roundsd xmm9, xmm9, %d", modes[op], modes[op]);
    }
}

TEST(tables_are_jumped_through)
{
    EACH_REGISTERS {
        wt_emit_table_jump(a, wt_asm_label_here(a), s, d);
        expect("lea r11, [0]; movsxd $D, dword ptr [r11+$S*4]; add $D, r11; jmp $D");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(parts_are_loaded_and_stored),
        LISTING_TEST(immediates_choose_their_instruction),
        LISTING_TEST(shifts_and_bit_counts),
        LISTING_TEST(floats_round_in_each_direction),
        LISTING_TEST(tables_are_jumped_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
