/* Jumps, padding, labels, links and thunks, at the edges of their reach. */
#include "tests/encoders/arm64/operands.h"

enum {
    KIB = 1 << 10,
    MIB = 1 << 20
};

/* In the long form a jump of the opposite sense leads over a b. */
static void check_reach(a64_fixup fixup, uint32_t instruction, uint32_t reach)
{
    /* The choice is made while the jump still takes 8 bytes. */
    for (uint32_t gap = reach - 12; gap <= reach - 4; gap += 4) {
        wt_label target = wt_asm_new_label(a);
        a64_refer_to(a, fixup, instruction, target);
        emit_gap(gap);
        wt_asm_bind(a, target);
        if (gap + 8 < reach)
            expect("$j #%u; ...", gap + 4);
        else
            expect("$o #8; b #%u; ...", gap + 8);
    }
    for (uint32_t gap = reach; gap <= reach + 4; gap += 4) {
        wt_label target = wt_asm_label_here(a);
        emit_gap(gap);
        a64_refer_to(a, fixup, instruction, target);
        if (gap == reach)
            expect("...; $j #0");
        else
            expect("...; $o #%u; b #0", gap + 8);
    }
}

TEST(conditional_jumps_are_short_as_far_as_they_reach)
{
    EACH (condition, conditions) {
        let('j', "b.%s", condition->name);
        let('o', "b.%s", condition->opposite);
        check_reach(A64_FIX_CONDITIONAL, A64_B_COND | condition->value, MIB);
    }
    for (unsigned if_set = 0; if_set < 2; if_set++) {
        uint32_t sense = if_set ? A64_IF_NOT_ZERO : 0;
        let("jo"[if_set], "cbz x5,");
        let("oj"[if_set], "cbnz x5,");
        check_reach(A64_FIX_CONDITIONAL, A64_CBZ | A64_WIDE | sense | X5, MIB);
        let("jo"[if_set], "tbz w5, #31,");
        let("oj"[if_set], "tbnz w5, #31,");
        check_reach(A64_FIX_BIT_TEST, A64_TBZ | 31 << 19 | sense | X5, 32 * KIB);
    }
}

TEST(jumps_go_both_ways_or_vanish)
{
    wt_label start = wt_asm_label_here(a);
    wt_label next = wt_asm_new_label(a);
    wt_label end = wt_asm_new_label(a);
    wt_emit_jump(a, next);
    wt_asm_bind(a, next);
    wt_emit_jump_if(a, WT_NEVER, end);
    wt_emit_jump(a, end);
    emit_gap(2 * MIB);
    wt_emit_jump(a, start);
    a64_jump_if(a, WT_LESS, end);
    wt_asm_bind(a, end);
    expect("b #%d; ...; b #0", 2 * MIB + 8);
}

static void refer_over(a64_fixup fixup, uint32_t instruction, uint32_t gap)
{
    wt_label target = wt_asm_new_label(a);
    a64_refer_to(a, fixup, instruction, target);
    emit_gap(gap);
    wt_asm_bind(a, target);
}

TEST(addresses_and_literals_are_short_as_far_as_they_reach)
{
    refer_over(A64_FIX_ADDRESS, A64_ADR | X3, MIB - 20);
    expect("adr x3, #%d; ...", MIB - 16);
    refer_over(A64_FIX_ADDRESS, A64_ADR | X3, MIB - 16);
    expect("adr x3, #0; movz w17, #0; movk w17, #16, lsl #16; add x3, x3, x17; ...");
    refer_over(A64_FIX_LITERAL, A64_LDR_Q_LITERAL | 31, MIB - 24);
    expect("ldr q31, #%d; ...", MIB - 20);
    refer_over(A64_FIX_LITERAL, A64_LDR_Q_LITERAL | 31, MIB + 65512);
    expect("adr x16, #0; movz w17, #65532; movk w17, #16, lsl #16; add x16, x16, x17; "
           "ldr q31, [x16]; ...");
}

TEST(padding_is_nops)
{
    static const char *const texts[] = {"...", "...; nop", "...; nop; nop", "...; nop; nop; nop"};
    for (unsigned i = 0; i < WT_COUNT(texts); i++) {
        wt_label next = wt_asm_new_label(a);
        emit_gap(32 - 4 * i);
        wt_emit_alignment(a, next);
        wt_asm_bind(a, next);
        expect("%s", texts[i]);
    }
}

static void compare_and_jump(bool wide, int32_t value, wt_condition condition)
{
    wt_label start = wt_asm_label_here(a);
    a64_add_immediate(a, A64_CMP_IMMEDIATE | a64_width(wide), ZR, d, value);
    wt_emit_jump_if(a, condition, start);
}

static void test_and_jump(bool wide, uint64_t mask, wt_condition condition)
{
    wt_label start = wt_asm_label_here(a);
    a64_op(a, (A64_TST ^ wt_a64_bit_pattern(wide, mask)) | a64_width(wide), ZR, d, 0);
    wt_emit_jump_if(a, condition, start);
}

TEST(comparisons_with_zero_merge_into_jumps)
{
    static const char *const merged[WT_ALWAYS] = {[WT_EQUAL] = "cbz $r$d, #0",
                                                  [WT_NOT_EQUAL] = "cbnz $r$d, #0",
                                                  [WT_LESS] = "tbnz $r$d, #$t, #0",
                                                  [WT_GREATER_EQUAL] = "tbz $r$d, #$t, #0"};
    EACH_WIDTH {
        let('t', wide ? "63" : "31");
        EACH (condition, conditions) {
            let('c', "%s", condition->name);
            const char *text = merged[condition->value];
            EACH_REGISTERS (INT_REGS) {
                compare_and_jump(wide, 0, condition->value);
                expect("%s", text ? text : "cmp $r$d, #0; b.$c #0");
                compare_and_jump(wide, 1, condition->value);
                expect("cmp $r$d, #1; b.$c #0");
            }
        }
    }
}

TEST(tests_of_one_bit_merge_into_jumps)
{
    EACH_WIDTH {
        for (unsigned bit = 0; bit < (wide ? 64 : 32); bit++) {
            choose_registers(bit % INT_REGS, INT_REGS);
            let('b', "%c%u, #%u", bit < 32 ? 'w' : 'x', d, bit);
            test_and_jump(wide, 1ULL << bit, WT_EQUAL);
            expect("tbz $b, #0");
            test_and_jump(wide, 1ULL << bit, WT_NOT_EQUAL);
            expect("tbnz $b, #0");
        }
        test_and_jump(wide, 1, WT_LESS);
        expect("tst $r$d, #1; b.lt #0");
        test_and_jump(wide, 3, WT_EQUAL);
        expect("tst $r$d, #3; b.eq #0");
    }
    test_and_jump(true, 0x100000001, WT_EQUAL);
    expect("tst x$d, #4294967297; b.eq #0");
}

TEST(a_second_jump_does_not_merge_with_stale_bytes)
{
    wt_label start = wt_asm_label_here(a);
    for (unsigned i = 0; i < 3; i++)
        wt_store32(a->pos + sizeof(uint32_t) * i, A64_CMP_IMMEDIATE | ZR);
    a64_op(a, A64_CMP, ZR, X1, X2);
    wt_emit_jump_if(a, WT_LESS, start);
    wt_emit_jump_if(a, WT_EQUAL, start);
    expect("cmp w1, w2; b.lt #0; b.eq #0");
}

static const uint8_t *beyond(const uint8_t *origin, int64_t distance)
{
    return (const uint8_t *)((uintptr_t)origin + (uintptr_t)distance);
}

TEST(links_reach_both_ways)
{
    static const int64_t distances[] = {0, 4, -4, 0x1234568, WT_LINK_REACH - 4, -WT_LINK_REACH};
    EACH (distance, distances) {
        wt_emit_call_range(a, 0);
        wt_link_write(a->start, beyond(a->start, *distance));
        expect("bl #%" PRId64, *distance);
        a64_link(a, A64_B, 0);
        wt_link_write(a->start, beyond(a->start, *distance));
        expect("b #%" PRId64, *distance);
    }
}

TEST(thunks_hold_their_distance_as_data)
{
    static _Alignas(4) uint8_t thunk[WT_THUNK_BYTES];
    static const int32_t distances[] = {20, -4, 128 * MIB, -1024 * MIB, 1024 * MIB};
    EACH (distance, distances) {
        wt_thunk_write(thunk, beyond(thunk, *distance));
        expect_text(list_code(thunk, 0, 16),
                    "adr x16, #0; ldrsw x17, #16; add x16, x16, x17; br x16");
        assert_int_equal((int32_t)wt_load32(thunk + 16), *distance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(conditional_jumps_are_short_as_far_as_they_reach),
        LISTING_TEST(jumps_go_both_ways_or_vanish),
        LISTING_TEST(addresses_and_literals_are_short_as_far_as_they_reach),
        LISTING_TEST(padding_is_nops),
        LISTING_TEST(comparisons_with_zero_merge_into_jumps),
        LISTING_TEST(tests_of_one_bit_merge_into_jumps),
        LISTING_TEST(a_second_jump_does_not_merge_with_stale_bytes),
        LISTING_TEST(links_reach_both_ways),
        LISTING_TEST(thunks_hold_their_distance_as_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
