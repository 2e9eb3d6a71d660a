/* The operands of the form being tested. In its text, $d, $n and $m are the numbers of the target
 * and the sources, $r is w or x, and $f is s or d. */
#ifndef WT_TESTS_ENCODERS_ARM64_OPERANDS_H
#define WT_TESTS_ENCODERS_ARM64_OPERANDS_H

#include "tests/encoders/listing.h"

enum {
    /* Integer register 31 has other names, and turns instructions into their aliases. */
    INT_REGS = 31,
    VECTOR_REGS = 32
};

static wt_reg d, n, m;

/* Fields do not overlap, so it is enough that each register comes once in each position. */
#define EACH_REGISTERS(count) for (unsigned turn = 0; choose_registers(turn, count); turn++)

static inline bool choose_registers(unsigned turn, unsigned count)
{
    let('d', "%u", d = turn);
    let('n', "%u", n = (turn + 11) % count);
    let('m', "%u", m = (turn + 21) % count);
    return turn < count;
}

#define EACH_WIDTH for (unsigned wide = 0; let('r', wide ? "x" : "w"), wide < 2; wide++)

static const struct condition {
    wt_condition value;
    const char *name, *opposite;
} conditions[] = {
    /* clang-format off */
    {WT_EQUAL, "eq", "ne"}, {WT_NOT_EQUAL, "ne", "eq"},
    {WT_ABOVE_EQUAL, "hs", "lo"}, {WT_BELOW, "lo", "hs"},
    {A64_MINUS, "mi", "pl"}, {A64_PLUS, "pl", "mi"},
    {A64_OVERFLOW, "vs", "vc"}, {A64_NO_OVERFLOW, "vc", "vs"},
    {WT_ABOVE, "hi", "ls"}, {WT_BELOW_EQUAL, "ls", "hi"},
    {WT_GREATER_EQUAL, "ge", "lt"}, {WT_LESS, "lt", "ge"},
    {WT_GREATER, "gt", "le"}, {WT_LESS_EQUAL, "le", "gt"},
    /* clang-format on */
};

#endif
