#include "frames/arm64/encode.h"

static uint64_t rotate_right(uint64_t value, unsigned count)
{
    return value >> (count & 63) | value << (-count & 63);
}

/* A pattern is a run of ones, rotated within an element, and repeated. Turned so that one run ends
 * at the bottom, the zeros at the top are those of its element. */
uint32_t wt_a64_bit_pattern(bool wide, uint64_t value)
{
    if (!wide)
        value = (uint32_t)value * 0x100000001ULL;
    uint64_t run_starts = value & ~rotate_right(value, 63);
    if (!run_starts)
        return 0;
    unsigned start = (unsigned)__builtin_ctzll(run_starts);
    uint64_t turned = rotate_right(value, start);
    unsigned ones = (unsigned)__builtin_ctzll(~turned);
    unsigned size = ones + (unsigned)__builtin_clzll(turned);
    if (rotate_right(value, size) != value)
        return 0;
    unsigned length = (-2 * size | (ones - 1)) & 63;
    return A64_LOGICAL_IMMEDIATE | size / 64 << 22 | (-start & (size - 1)) << 16 | length << 10;
}

static unsigned halves_other_than(uint16_t filler, uint64_t value, unsigned halves)
{
    unsigned count = 0;
    for (unsigned i = 0; i < halves; i++)
        count += (uint16_t)(value >> 16 * i) != filler;
    return count;
}

void wt_a64_load_constant(wt_asm *a, bool wide, wt_reg to, uint64_t value)
{
    if (wt_likely(value <= UINT16_MAX)) {
        a64_emit(a, a64_half(A64_MOVZ, to, value, 0));
        return;
    }
    wide = wide && value > UINT32_MAX;
    unsigned halves = wide ? 4 : 2;
    unsigned on_zeros = halves_other_than(0, value, halves);
    unsigned on_ones = halves_other_than(UINT16_MAX, value, halves);
    uint32_t pattern = WT_MIN(on_zeros, on_ones) > 1 ? wt_a64_bit_pattern(wide, value) : 0;
    if (pattern) {
        a64_op(a, (A64_ORR ^ pattern) | a64_width(wide), to, ZR, 0);
        return;
    }

    bool inverts = on_ones < on_zeros;
    uint64_t left = inverts ? ~value & UINT64_MAX >> (wide ? 0 : 32) : value;
    unsigned first = left ? (unsigned)__builtin_ctzll(left) / 16 : 0;
    a64_emit(a, a64_half((inverts ? A64_MOVN : A64_MOVZ) | a64_width(wide), to, left, first));
    for (unsigned i = first + 1; i < halves; i++)
        if ((uint16_t)(left >> 16 * i))
            a64_emit(a, a64_half(A64_MOVK | a64_width(wide), to, value, i));
}

enum {
    SHIFTED_BY_12 = 1 << 22
};

void wt_a64_add_large(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg from, int64_t value)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    uint32_t low = size & 0xfff;
    bool wide = instruction & A64_WIDE;
    /* Flags cannot be set in two steps, and a signal must not find sp half way. */
    if (size >> 24 || (low && to == SP)) {
        wt_a64_load_constant(a, wide, X17, wide ? (uint64_t)value : (uint32_t)value);
        instruction ^= A64_ADD_IMMEDIATE ^ A64_ADD;
        a64_op(a, instruction | (wide ? A64_UXTX : A64_UXTW), to, from, X17);
        return;
    }
    instruction ^= value < 0 ? A64_SUBTRACT : 0;
    a64_op(a, instruction | SHIFTED_BY_12 | (uint32_t)size >> 12 << 10, to, from, 0);
    if (low)
        a64_op(a, instruction | low << 10, to, to, 0);
}

wt_operand wt_a64_reach(wt_asm *a, wt_operand address, unsigned log)
{
    int32_t offset = wt_immediate_value(address);
    int32_t low = offset & 0xfff;
    if (offset > 0xfff && offset >> 24 == 0 && a64_is_scalable(low, log)) {
        a64_offset(a, X17, a64_base(address), offset - low);
        return wt_address(X17, low);
    }
    wt_a64_load_constant(a, true, X17, (uint64_t)(int64_t)offset);
    return a64_indexed(a64_base(address), X17);
}

static void jump_on_bit(wt_asm *a, wt_reg reg, unsigned bit, bool if_set, wt_label target)
{
    uint32_t instruction =
        A64_TBZ | (if_set ? A64_IF_NOT_ZERO : 0) | bit / 32 << 31 | bit % 32 << 19;
    a64_refer_to(a, A64_FIX_BIT_TEST, instruction | reg, target);
}

bool wt_a64_merge_jump(wt_asm *a, wt_condition condition, wt_label target)
{
    const uint32_t source = 31 << 5, rotation = 63 << 16;
    const uint32_t test_bit = (A64_TST ^ A64_LOGICAL_IMMEDIATE) | ZR;
    uint32_t last = wt_load32(a->pos - A64_INSTRUCTION_BYTES);
    wt_reg reg = (last & source) >> 5;
    bool wide = last & A64_WIDE;
    bool tests_zero = condition == WT_EQUAL || condition == WT_NOT_EQUAL;
    bool tests_sign = condition == WT_LESS || condition == WT_GREATER_EQUAL;
    bool is_compare = (last & ~(source | A64_WIDE)) == (A64_CMP_IMMEDIATE | ZR);
    bool is_bit_test =
        (last & ~(source | rotation)) == (wide ? test_bit | A64_WIDE | 1 << 22 : test_bit);
    if (!(is_compare && (tests_zero || tests_sign)) && !(is_bit_test && tests_zero))
        return false;

    wt_asm_take_back(a, A64_INSTRUCTION_BYTES);
    unsigned top = wide ? 63 : 31;
    if (is_bit_test)
        jump_on_bit(a, reg, -(last >> 16) & top, condition == WT_NOT_EQUAL, target);
    else if (tests_sign)
        jump_on_bit(a, reg, top, condition == WT_LESS, target);
    else
        a64_refer_to(a, A64_FIX_CONDITIONAL,
                     A64_CBZ | a64_width(wide) | (condition == WT_EQUAL ? 0 : A64_IF_NOT_ZERO) |
                         reg,
                     target);
    return true;
}
