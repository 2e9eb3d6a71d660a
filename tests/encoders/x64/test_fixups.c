/* Jumps, padding, labels, links and thunks, at the edges of their reach. */
#include "tests/encoders/x64/operands.h"

static void jump_over(wt_condition condition, uint32_t gap)
{
    wt_label target = wt_asm_new_label(a);
    wt_emit_jump_if(a, condition, target);
    emit_gap(gap);
    wt_asm_bind(a, target);
}

/* A second jump, to itself, shows where the first ends. */
static void jump_back(wt_condition condition, uint32_t gap)
{
    wt_label target = wt_asm_label_here(a);
    emit_gap(gap);
    wt_emit_jump_if(a, condition, target);
    wt_emit_jump(a, wt_asm_label_here(a));
}

TEST(jumps_are_short_as_far_as_a_byte_reaches)
{
    static const struct {
        void (*emit)(wt_condition, uint32_t);
        wt_condition condition;
        uint32_t gap;
        const char *text;
    } jumps[] = {
        {jump_over, WT_ALWAYS, 127, "jmp 129; ..."},
        {jump_over, WT_ALWAYS, 128, "jmp 133; ..."},
        {jump_over, WT_LESS, 127, "jl 129; ..."},
        {jump_over, WT_LESS, 128, "jl 134; ..."},
        {jump_over, WT_LESS, 1 << 24, "jl 16777222; ..."},
        {jump_over, WT_NEVER, 128, "..."},
        {jump_back, WT_ALWAYS, 126, "...; jmp 0; jmp 128"},
        {jump_back, WT_ALWAYS, 127, "...; jmp 0; jmp 132"},
        {jump_back, WT_LESS, 126, "...; jl 0; jmp 128"},
        {jump_back, WT_LESS, 127, "...; jl 0; jmp 133"},
    };
    EACH (jump, jumps) {
        jump->emit(jump->condition, jump->gap);
        expect("%s", jump->text);
    }
}

TEST(padding_is_at_most_two_nops)
{
    for (unsigned padding = 0; padding < 16; padding++) {
        wt_label next = wt_asm_new_label(a);
        emit_gap(32 - padding);
        wt_emit_alignment(a, next);
        wt_asm_bind(a, next);
        if (padding > 8)
            expect("...; nop8; nop%u", padding - 8);
        else
            expect(padding ? "...; nop%u" : "...", padding);
    }
}

TEST(labels_are_addressed_across_shortened_jumps)
{
    for (wt_reg to = RAX; to <= R15; to++) {
        wt_label start = wt_asm_label_here(a);
        wt_label end = wt_asm_new_label(a);
        x64_load_label(a, let_register('R', 'q', to), end);
        jump_over(WT_ALWAYS, 100);
        x64_load_label(a, to, start);
        wt_asm_bind(a, end);
        expect("lea $R, [116]; jmp 109; ...; lea $R, [0]");
    }
}

TEST(links_and_thunks_reach_both_ways)
{
    static const int64_t distances[] = {0, 5, -1, 0x12345678, WT_LINK_REACH, -WT_LINK_REACH};
    EACH (distance, distances) {
        const uint8_t *target = (const uint8_t *)((uintptr_t)a->start + (uintptr_t)*distance);
        wt_emit_call_range(a, 0);
        wt_link_write(a->start + a->links.items[0].point.at, target);
        wt_thunk_write(a->pos, target);
        a->pos += WT_THUNK_BYTES;
        expect("call %" PRId64 "; jmp %" PRId64, *distance, *distance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(jumps_are_short_as_far_as_a_byte_reaches),
        LISTING_TEST(padding_is_at_most_two_nops),
        LISTING_TEST(labels_are_addressed_across_shortened_jumps),
        LISTING_TEST(links_and_thunks_reach_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
