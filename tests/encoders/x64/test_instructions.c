/* Each opcode with every register in each position, and every form of address and immediate. */
#include "jit/x64/vectors.h"
#include "tests/encoders/x64/operands.h"

/* `sizes` are those of R, of M as a register, and of M in memory; r is d, and q with X64_W. */
typedef struct form {
    unsigned opcode;
    const char *sizes, *text;
} form;

/* clang-format off */
#define FLOATS(opcode, name) \
    {opcode, "xxx", name "ps $R, $V$M"}, {(opcode) | X64_66, "xxx", name "pd $R, $V$M"}, \
    {(opcode) | X64_F3, "xxd", name "ss $R, $V$M"}, {(opcode) | X64_F2, "xxq", name "sd $R, $V$M"}

static const form legacy_forms[] = {
    {X64_MOV_MR8, "bbb", "mov $M, $R"},
    {X64_MOV_MR | X64_66, "www", "mov $M, $R"},
    {X64_MOV_MR, "rrr", "mov $M, $R"},
    {X64_MOV_RM, "rrr", "mov $R, $M"},
    {X64_MOVZX8 | X64_BYTE_REG, "rbb", "movzx $R, $M"},
    {X64_MOVZX16, "rww", "movzx $R, $M"},
    {X64_MOVSX8 | X64_BYTE_REG, "rbb", "movsx $R, $M"},
    {X64_MOVSX16, "rww", "movsx $R, $M"},
    {X64_MOVSXD, "qdd", "movsxd $R, $M"},
    {X64_TEST, "rrr", "test $M, $R"},
    {X64_IMUL_RM, "rrr", "imul $R, $M"},
    {X64_BSF, "rrr", "bsf $R, $M"},
    {X64_BSR, "rrr", "bsr $R, $M"},
    {X64_TZCNT, "rrr", "tzcnt $R, $M"},
    {X64_LZCNT, "rrr", "lzcnt $R, $M"},
    {X64_POPCNT, "rrr", "popcnt $R, $M"},
    {X64_MOVUPS_RM, "xxx", "movups $R, $M"},
    {X64_MOVUPS_RM | X64_F3, "xxd", "movss $R, $M"},
    {X64_MOVUPS_RM | X64_F2, "xxq", "movsd $R, $M"},
    {X64_MOVUPS_MR, "xxx", "movups $M, $R"},
    {X64_MOVUPS_MR | X64_F3, "xxd", "movss $M, $R"},
    {X64_MOVUPS_MR | X64_F2, "xxq", "movsd $M, $R"},
    {X64_MOVAPS, "xxx", "movaps $R, $M"},
    {X64_MOVD_RM, "xdd", "movd $R, $M"},
    {X64_MOVD_RM | X64_W, "xqq", "movq $R, $M"},
    {X64_MOVD_MR, "xdd", "movd $M, $R"},
    {X64_MOVD_MR | X64_W, "xqq", "movq $M, $R"},
    {X64_CVT_FROM_INT | X64_F3, "xrr", "cvtsi2ss $R, $M"},
    {X64_CVT_FROM_INT | X64_F2, "xrr", "cvtsi2sd $R, $M"},
    {X64_CVT_TO_INT | X64_F3, "rxd", "cvttss2si $R, $M"},
    {X64_CVT_TO_INT | X64_F2, "rxq", "cvttsd2si $R, $M"},
    {X64_CVT_WIDTH | X64_F3, "xxd", "cvtss2sd $R, $M"},
    {X64_CVT_WIDTH | X64_F2, "xxq", "cvtsd2ss $R, $M"},
    {X64_UCOMISS, "xxd", "ucomiss $R, $M"},
    {X64_UCOMISS | X64_66, "xxq", "ucomisd $R, $M"},
    {X64_ROUNDSS | X64_WITH_BYTE(9), "xxd", "roundss $R, $M, 9"},
    {(X64_ROUNDSS + 1) | X64_WITH_BYTE(9), "xxq", "roundsd $R, $M, 9"},
    {X64_CMPPS | X64_F3 | X64_WITH_BYTE(0), "xxd", "cmpss $R, $M, 0"},
    {X64_CMPPS | X64_F2 | X64_WITH_BYTE(0), "xxq", "cmpsd $R, $M, 0"},
    {X64_PSHUFD | X64_WITH_BYTE(255), "xxx", "pshufd $R, $M, 255"},
    FLOATS(X64_SQRTPS, "sqrt"),
};

/* These have a VEX form too, in which $V is the first source. */
static const form sse_forms[] = {
    FLOATS(X64_ADDPS, "add"), FLOATS(X64_SUBPS, "sub"), FLOATS(X64_MULPS, "mul"),
    FLOATS(X64_DIVPS, "div"), FLOATS(X64_MINPS, "min"), FLOATS(X64_MAXPS, "max"),
    {X64_ANDPS, "xxx", "andps $R, $V$M"},
    {X64_ORPS, "xxx", "orps $R, $V$M"},
    {X64_XORPS, "xxx", "xorps $R, $V$M"},
    {X64_PAND, "xxx", "pand $R, $V$M"},
    {X64_PANDN, "xxx", "pandn $R, $V$M"},
    {X64_POR, "xxx", "por $R, $V$M"},
    {X64_PXOR, "xxx", "pxor $R, $V$M"},
    {X64_PCMPEQD, "xxx", "pcmpeqd $R, $V$M"},
    {X64_PSHUFB, "xxx", "pshufb $R, $V$M"},
    {X64_PACKSSWB, "xxx", "packsswb $R, $V$M"},
    {X64_SHUFPS | X64_WITH_BYTE(27), "xxx", "shufps $R, $V$M, 27"},
};

/* The last `bytes` are an immediate, 17. */
static const struct group_form {
    unsigned opcode, digit, bytes;
    char size;
    const char *text;
} group_forms[] = {
    {X64_MOV_MI8 | X64_BYTE_REG, 0, 1, 'b', "mov $M, 17"},
    {X64_MOV_MI | X64_66, 0, 2, 'w', "mov $M, 17"},
    {X64_MOV_MI, 0, 4, 'r', "mov $M, 17"},
    {X64_POP_M, 0, 0, 'q', "pop $M"},
    {X64_GROUP_ALU8 | X64_BYTE_REG, X64_CMP, 1, 'b', "cmp $M, 17"},
    {X64_GROUP_ALU, X64_CMP, 4, 'r', "cmp $M, 17"},
    {X64_GROUP_SHIFT, X64_SHL, 1, 'r', "shl $M, 17"},
    {X64_GROUP_SHIFT_CL, X64_ROL, 0, 'r', "rol $M, cl"},
    {X64_GROUP_SHIFT_CL, X64_ROR, 0, 'r', "ror $M, cl"},
    {X64_GROUP_SHIFT_CL, X64_SHL, 0, 'r', "shl $M, cl"},
    {X64_GROUP_SHIFT_CL, X64_SHR, 0, 'r', "shr $M, cl"},
    {X64_GROUP_SHIFT_CL, X64_SAR, 0, 'r', "sar $M, cl"},
    {X64_GROUP_UNARY8, X64_TEST_MI, 1, 'b', "test $M, 17"},
    {X64_GROUP_UNARY, X64_TEST_MI, 4, 'r', "test $M, 17"},
    {X64_GROUP_UNARY, X64_NOT, 0, 'r', "not $M"},
    {X64_GROUP_UNARY, X64_NEG, 0, 'r', "neg $M"},
    {X64_GROUP_UNARY, X64_MUL, 0, 'r', "mul $M"},
    {X64_GROUP_UNARY, X64_IMUL, 0, 'r', "imul $M"},
    {X64_GROUP_UNARY, X64_DIV, 0, 'r', "div $M"},
    {X64_GROUP_UNARY, X64_IDIV, 0, 'r', "idiv $M"},
    {X64_GROUP_BRANCH, X64_CALL, 0, 'q', "call $M"},
    {X64_GROUP_BRANCH, X64_JMP, 0, 'q', "jmp $M"},
    {X64_GROUP_BRANCH, X64_PUSH, 0, 'q', "push $M"},
    {X64_GROUP_BIT, X64_BTS, 1, 'r', "bts $M, 17"},
};

static const struct named {
    unsigned value;
    const char *name;
} alu_ops[] = {
    {X64_ADD, "add"}, {X64_OR, "or"}, {X64_ADC, "adc"}, {X64_SBB, "sbb"},
    {X64_AND, "and"}, {X64_SUB, "sub"}, {X64_XOR, "xor"}, {X64_CMP, "cmp"},
}, conditions[] = {
    {X64_OVERFLOW, "o"}, {X64_NO_OVERFLOW, "no"}, {WT_BELOW, "b"}, {WT_ABOVE_EQUAL, "nb"},
    {WT_EQUAL, "z"}, {WT_NOT_EQUAL, "nz"}, {WT_BELOW_EQUAL, "be"}, {WT_ABOVE, "nbe"},
    {X64_SIGN, "s"}, {X64_NO_SIGN, "ns"}, {X64_PARITY, "p"}, {X64_NO_PARITY, "np"},
    {WT_LESS, "l"}, {WT_GREATER_EQUAL, "nl"}, {WT_LESS_EQUAL, "le"}, {WT_GREATER, "nle"},
}, bmi_shifts[] = {{X64_SHLX, "shlx"}, {X64_SHRX, "shrx"}, {X64_SARX, "sarx"}},
   lane_shifts[] = {{X64_PSRL, "psrl"}, {X64_PSRA, "psra"}, {X64_PSLL, "psll"}};
/* clang-format on */

static const int32_t edges[] = {0, 1, -1, 127, 128, -128, -129, 255, 32768, INT32_MAX, INT32_MIN};

static char sized(char size, bool wide)
{
    return (char)(size != 'r' ? size : wide ? 'q' : 'd');
}

/* Runs a statement for both widths, if the sizes allow, and for each R and M. */
#define EACH_OPERANDS(sizes)                                              \
    for (unsigned wide = 0; wide <= (strchr(sizes, 'r') != NULL); wide++) \
        for (unsigned i = 0; i < REGS * RM_CHOICES && choose(sizes, wide, i); i++)

static wt_reg reg;
static wt_operand rm;

static bool choose(const char *sizes, bool wide, unsigned i)
{
    reg = let_register('R', sized(sizes[0], wide), i % REGS);
    rm = let_rm('M', sized(sizes[1], wide), sized(sizes[2], wide), i / REGS);
    return true;
}

static void check_legacy_form(const form *f)
{
    let('V', "%s", "");
    EACH_OPERANDS (f->sizes) {
        wt_x64_vector_from(a, f->opcode | x64_width(wide), reg, rm);
        expect("%s", f->text);
    }
}

TEST(legacy_forms_take_every_register)
{
    EACH (f, legacy_forms)
        check_legacy_form(f);
    EACH (f, sse_forms)
        check_legacy_form(f);
}

TEST(vex_forms_take_every_register)
{
    a->cpu_features = WT_X64_AVX;
    EACH (f, sse_forms) {
        EACH_OPERANDS (f->sizes) {
            unsigned source = (i + 1 + i / REGS % (REGS - 1)) % REGS;
            let('V', "xmm%u, ", source);
            wt_x64_vector(a, f->opcode, reg, XMM0 + source, rm);
            expect("v%s", f->text);
        }
    }
    EACH_OPERANDS ("rrr") {
        wt_reg count = let_register('V', sized('r', wide), (i + i / REGS) % REGS);
        EACH (shift, bmi_shifts) {
            x64_vex(a, shift->value | x64_width(wide), reg, count, rm);
            expect("%s $R, $M, $V", shift->name);
        }
        x64_vex(a, X64_RORX | x64_width(wide), reg, 0, rm);
        x64_byte(a, 31);
        expect("rorx $R, $M, 31");
    }
}

TEST(groups_take_every_operand)
{
    EACH (f, group_forms) {
        for (unsigned i = 0; i < 2 * RM_CHOICES; i++) {
            bool wide = i % 2 && f->size == 'r';
            char size = sized(f->size, wide);
            x64_op(a, f->opcode | x64_width(wide), f->digit, let_rm('M', size, size, i / 2));
            x64_bytes(a, 17, f->bytes);
            expect("%s", f->text);
        }
    }
    EACH (shift, lane_shifts) {
        for (unsigned i = 0; i < REGS; i++) {
            x64_op(a, X64_GROUP_PSHIFT32, shift->value, let_rm('M', 'x', 'x', i));
            x64_byte(a, 31);
            expect("%sd $M, 31", shift->name);
        }
    }
}

TEST(arithmetic_takes_every_operand_and_the_shortest_immediate)
{
    EACH_OPERANDS ("rrr") {
        EACH (op, alu_ops) {
            x64_alu_rm(a, op->value, wide, reg, rm);
            x64_alu_mr(a, op->value, wide, rm, reg);
            expect("%s $R, $M; %s $M, $R", op->name, op->name);
        }
        x64_load(a, wide, reg, rm);
        x64_store(a, wide, rm, reg);
        x64_shift(a, X64_SAR, wide, reg, i % 64);
        expect("mov $R, $M; mov $M, $R; sar $R, %u", i % 64);
        EACH (value, edges) {
            const struct named *op = &alu_ops[i % WT_COUNT(alu_ops)];
            x64_alu_mi(a, op->value, wide, rm, *value);
            x64_op_immediate(a, X64_IMUL_RMI | x64_width(wide), reg, rm, *value);
            x64_store_immediate(a, wide, rm, *value);
            let('I', "%d", *value);
            expect("%s $M, $I; imul $R, $M, $I; mov $M, $I", op->name);
        }
    }
    EACH (value, edges) {
        x64_alu_mi(a, X64_ADD, false, wt_register(RCX), *value);
        assert_int_equal(wt_asm_offset(a), *value >= -128 && *value <= 127 ? 3 : 6);
        x64_push_immediate(a, *value);
        expect("add ecx, %d; push %d", *value, *value);
    }
}

TEST(conditions_have_their_names)
{
    EACH (condition, conditions) {
        let('C', "%s", condition->name);
        EACH_OPERANDS ("rrr") {
            x64_op(a, (X64_CMOV + condition->value) | x64_width(wide), reg, rm);
            expect("cmov$C $R, $M");
        }
        for (unsigned i = 0; i < RM_CHOICES; i++) {
            x64_op(a, X64_SETCC + condition->value, 0, let_rm('M', 'b', 'b', i));
            expect("set$C $M");
        }
        for (unsigned gap = 100; gap <= 200; gap += 100) {
            wt_label target = wt_asm_label_here(a);
            emit_gap(gap);
            wt_emit_jump_if(a, condition->value, target);
            expect("...; j$C 0");
        }
    }
}

/* Through both kinds of prefix, which hold the high bits of base and index differently. */
static void check_address(wt_operand address)
{
    x64_op(a, X64_LEA | X64_W, R9, address);
    x64_vex(a, X64_ADDPS, XMM1, XMM2, address);
    expect("lea r9, [$A$O]; vaddps xmm1, xmm2, xmmword ptr [$A$O]");
}

TEST(addresses_take_every_base_index_scale_and_offset)
{
    static const char *const scales[] = {"*1", "*2", "*4", "*8"};
    EACH (offset, edges) {
        let('O', *offset ? "%+d" : "%.0d", *offset);
        for (wt_reg base = RAX; base <= R15; base++) {
            let_register('A', 'q', base);
            check_address(wt_address(base, *offset));
        }
        for (unsigned i = 0; i < REGS * WT_COUNT(scales); i++) {
            wt_reg index = i % REGS;
            unsigned shift = i / REGS;
            if (index == RSP)
                continue;
            let('A', "%s%s", register_name('q', index), scales[shift]);
            check_address(x64_scaled(index, shift, *offset));
            for (wt_reg base = RAX; base <= R15; base++) {
                let('A', "%s+%s%s", register_name('q', base), register_name('q', index),
                    scales[shift]);
                check_address(x64_indexed(base, index, shift, *offset));
            }
        }
    }
}

TEST(constants_take_the_shortest_move)
{
    static const struct {
        int64_t value;
        const char *text;
        unsigned bytes; /* into r8 to r15 */
    } constants[] = {
        {0, "mov $D, 0", 6},
        {INT32_MAX, "mov $D, 2147483647", 6},
        {INT32_MAX + 1LL, "mov $D, -2147483648", 6},
        {UINT32_MAX, "mov $D, -1", 6},
        {UINT32_MAX + 1LL, "mov $Q, 4294967296", 10},
        {-1, "mov $Q, -1", 7},
        {INT32_MIN, "mov $Q, -2147483648", 7},
        {INT32_MIN - 1LL, "mov $Q, -2147483649", 10},
        {INT64_MAX, "mov $Q, 9223372036854775807", 10},
    };
    for (wt_reg to = RAX; to <= R15; to++) {
        let_register('D', 'd', to);
        let_register('Q', 'q', to);
        EACH (constant, constants) {
            x64_load_constant(a, to, (uint64_t)constant->value);
            assert_true(to < R8 || wt_asm_offset(a) == constant->bytes);
            expect("%s", constant->text);
        }
    }
}

TEST(instructions_of_one_byte)
{
    for (wt_reg i = RAX; i <= R15; i++) {
        x64_push(a, let_register('R', 'q', i));
        x64_pop(a, i);
        expect("push $R; pop $R");
    }
    static const uint8_t bytes[] = {X64_CDQ, X64_REX_W, X64_CDQ, X64_LEAVE, X64_RET, X64_FS_PREFIX};
    EACH (byte, bytes)
        x64_byte(a, *byte);
    x64_load(a, true, RAX, wt_address(RCX, 0));
    expect("cdq; cqo; leave; ret; mov rax, qword ptr fs:[rcx]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(legacy_forms_take_every_register),
        LISTING_TEST(vex_forms_take_every_register),
        LISTING_TEST(groups_take_every_operand),
        LISTING_TEST(arithmetic_takes_every_operand_and_the_shortest_immediate),
        LISTING_TEST(conditions_have_their_names),
        LISTING_TEST(addresses_take_every_base_index_scale_and_offset),
        LISTING_TEST(constants_take_the_shortest_move),
        LISTING_TEST(instructions_of_one_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
