/* Immediates, constants and far offsets. Where the encoder has a choice of sequences, the decoded
 * one is evaluated. */
#include "tests/encoders/arm64/operands.h"

enum {
    PATTERNS = 5334,
    NARROW_PATTERNS = 1302
};

static uint64_t patterns[PATTERNS];

static int compare_words(const void *left, const void *right)
{
    return (wt_load64(left) > wt_load64(right)) - (wt_load64(left) < wt_load64(right));
}

/* By the definition: each run of ones, in each rotation, in each size of element. */
static int list_patterns(void **state)
{
    (void)state;
    uint64_t *pattern = patterns;
    for (unsigned size = 2; size <= 64; size *= 2)
        for (unsigned ones = 1; ones < size; ones++)
            for (unsigned rotation = 0; rotation < size; rotation++, pattern++)
                for (unsigned bit = 0; bit < 64; bit++)
                    *pattern |= (uint64_t)((bit + rotation) % size < ones) << bit;
    qsort(patterns, PATTERNS, sizeof *patterns, compare_words);
    return pattern != patterns + PATTERNS;
}

static bool is_pattern(uint64_t value)
{
    return bsearch(&value, patterns, PATTERNS, sizeof value, compare_words);
}

static uint64_t cut(bool wide, uint64_t value)
{
    return wide ? value : (uint32_t)value;
}

TEST(every_logical_immediate_is_encoded)
{
    unsigned tried = 0;
    EACH_WIDTH {
        EACH (pattern, patterns) {
            if (!wide && *pattern >> 32 != (uint32_t)*pattern)
                continue;
            static const uint32_t instructions[] = {A64_AND, A64_ORR, A64_EOR, A64_TST};
            static const char *const names[] = {"and", "orr", "eor", "ands"};
            uint64_t value = cut(wide, *pattern);
            unsigned which = tried++ % WT_COUNT(names);
            a64_op(a, (instructions[which] ^ wt_a64_bit_pattern(wide, value)) | a64_width(wide), X1,
                   X2, 0);
            let('i', "%" PRId64, (int64_t)value);
            expect("%s $r1, $r2, #$i", names[which]);
        }
    }
    assert_int_equal(tried, PATTERNS + NARROW_PATTERNS);
}

TEST(near_misses_are_refused)
{
    EACH (pattern, patterns) {
        for (unsigned bit = 0; bit < 64; bit++) {
            uint64_t value = *pattern ^ 1ULL << bit;
            uint64_t low = (uint32_t)value;
            assert_int_equal(wt_a64_bit_pattern(true, value) != 0, is_pattern(value));
            assert_int_equal(wt_a64_bit_pattern(false, value) != 0, is_pattern(low << 32 | low));
        }
    }
    assert_false(wt_a64_bit_pattern(true, 0) || wt_a64_bit_pattern(true, UINT64_MAX));
}

typedef struct machine {
    uint64_t x[INT_REGS + 1]; /* the last is zero */
    uint64_t address;         /* of the last load */
    uint64_t compared;        /* the difference that set the flags */
    unsigned steps;
} machine;

/* Reads registers and immediates, and applies shifts to them. */
static void read_operands(const machine *cpu, char *text, uint64_t values[static 3],
                          unsigned *shift)
{
    unsigned count = 0;
    for (char *word; (word = strtok_r(text, " ,[]", &text));) {
        if (strcmp(word, "lsl") == 0) {
            *shift = (unsigned)strtoul(text + 1, &text, 10);
            values[count ? count - 1 : 0] <<= *shift;
        } else if (strncmp(word, "uxt", 3) != 0) {
            assert_true(count < 3);
            uint64_t number = word[1] == 'z' ? ZR : strtoull(word + 1, NULL, 10);
            values[count++] = *word == '#' ? number : cut(*word == 'x', cpu->x[number]);
        }
    }
}

static void step(machine *cpu, char *line)
{
    const char *name = strtok_r(line, " ", &line);
    bool wide = *line == 'x';
    uint64_t *to = &cpu->x[strtoul(line + 1, NULL, 10)];
    uint64_t v[3] = {0};
    unsigned shift = 0;
    read_operands(cpu, line, v, &shift);
    if (strcmp(name, "movz") == 0)
        *to = v[1];
    else if (strcmp(name, "movn") == 0)
        *to = cut(wide, ~v[1]);
    else if (strcmp(name, "movk") == 0)
        *to = (v[0] & ~(0xffffULL << shift)) | v[1];
    else if (strcmp(name, "orr") == 0)
        *to = v[1] | v[2];
    else if (strcmp(name, "add") == 0 || strcmp(name, "sub") == 0)
        *to = cut(wide, *name == 'a' ? v[1] + v[2] : v[1] - v[2]);
    else if (strcmp(name, "cmp") == 0 || strcmp(name, "cmn") == 0)
        cpu->compared = cut(wide, name[2] == 'n' ? v[0] + v[1] : v[0] - v[1]);
    else if (strcmp(name, "ldr") == 0 || strcmp(name, "ldur") == 0)
        cpu->address = v[1] + v[2];
    else
        fail_msg("unexpected %s", name);
    cpu->steps++;
}

#define FIRST_VALUE 0x9e3779b97f4a7c15

/* Runs what was emitted, which may change only `to` and x17. */
static machine run(wt_reg to)
{
    machine cpu = {0};
    for (wt_reg reg = X0; reg < ZR; reg++)
        cpu.x[reg] = FIRST_VALUE;
    char *listing = strdup(take_listing());
    for (char *rest = listing, *line; (line = strtok_r(rest, ";", &rest));)
        step(&cpu, line);
    free(listing);
    for (wt_reg reg = X0; reg < ZR; reg++)
        assert_true(reg == to || reg == X17 || cpu.x[reg] == FIRST_VALUE);
    return cpu;
}

static void check_constant(bool wide, uint64_t value, unsigned most_steps)
{
    static unsigned turn;
    wt_reg to = turn++ % INT_REGS;
    wt_a64_load_constant(a, wide, to, value);
    machine cpu = run(to);
    assert_int_equal(cpu.x[to], value);
    assert_in_range(cpu.steps, 1, WT_MAX(most_steps, 1));
}

TEST(constants_evaluate_to_themselves)
{
    static const uint64_t halves[] = {0, 0xffff, 1, 0x8000, 0xfffe, 0x1234};
    const unsigned kinds = WT_COUNT(halves);
    for (unsigned i = 0; i < kinds * kinds * kinds * kinds; i++) {
        uint64_t value = 0;
        unsigned zeros = 0, ones = 0;
        for (unsigned half = 0, rest = i; half < 4; half++, rest /= kinds) {
            value |= halves[rest % kinds] << 16 * half;
            zeros += rest % kinds == 0;
            ones += rest % kinds == 1;
        }
        check_constant(true, value, 4 - WT_MAX(zeros, ones));
        if (value <= UINT32_MAX)
            check_constant(false, value, 4 - zeros);
    }
    EACH (pattern, patterns)
        check_constant(true, *pattern, 1);
}

/* Each is tried with both signs, and with its neighbours. */
static const int64_t edges[] = {
    1,        256,      4096,      8192,       16384,      32768,     65536,     0x123450,
    0xfff000, 0xfffff0, 0x1000000, 0x12345678, 0x7ffffffe, 1LL << 31, 1LL << 32, 0x123456789abcdef};

#define EACH_EDGE(value)                \
    EACH (edge, edges)                  \
        for (int64_t near = 0, (value); \
             (value) = (*edge + near / 2 - 1) * (near % 2 ? -1 : 1), near < 6; near++)

TEST(additions_and_comparisons_take_any_immediate)
{
    EACH_WIDTH {
        EACH_EDGE (value) {
            if (!wide && !wt_fits_int32(value))
                continue;
            a64_add_immediate(a, A64_ADD_IMMEDIATE | a64_width(wide), X1, X2, value);
            assert_int_equal(run(X1).x[X1], cut(wide, FIRST_VALUE + (uint64_t)value));
            a64_add_immediate(a, A64_ADD_IMMEDIATE | A64_SUBTRACT | a64_width(wide), X1, X1, value);
            assert_int_equal(run(X1).x[X1], cut(wide, FIRST_VALUE - (uint64_t)value));
            a64_add_immediate(a, A64_CMP_IMMEDIATE | a64_width(wide), ZR, X2, value);
            assert_int_equal(run(ZR).compared, cut(wide, FIRST_VALUE - (uint64_t)value));
        }
    }
}

TEST(accesses_take_any_offset)
{
    for (unsigned log = 0; log <= 4; log++) {
        EACH_EDGE (offset) {
            if (!wt_fits_int32(offset))
                continue;
            a64_access(a, A64_LDR_FLOAT, log, V1, wt_address(X2, (int32_t)offset));
            assert_int_equal(run(ZR).address, FIRST_VALUE + (uint64_t)offset);
        }
    }
}

static void check_float(wt_type type, double value)
{
    float single = (float)value;
    uint64_t bits = type == WT_F32 ? wt_load32(&single) : wt_load64(&value);
    wt_emit_constant(a, type, V9, (int64_t)bits);
    double size = value < 0 ? -value : value;
    if (size >= 0.125 && size <= 31) {
        expect("fmov %c9, #%.8f", type == WT_F32 ? 's' : 'd', value);
        /* Neither the lowest bit nor the fifth of the fraction fits. */
        wt_emit_constant(a, type, V9, (int64_t)bits + 1);
        expect("ldr q9, #16");
        bits += 1ULL << (type == WT_F32 ? 18 : 47);
        wt_emit_constant(a, type, V9, (int64_t)bits);
    }
    expect("ldr q9, #16");
    expect_literal(16, bits, 0);
}

TEST(fmov_holds_256_floats_and_the_rest_are_literals)
{
    for (int exponent = 0; exponent < 16; exponent++) {
        for (int i = 0; i < 32; i++) {
            double value = (i % 2 ? -1 : 1) * (16 + (i >> 1)) * (1 << exponent) / 2048.0;
            check_float(WT_F32, value);
            check_float(WT_F64, value);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LISTING_TEST(every_logical_immediate_is_encoded),
        LISTING_TEST(near_misses_are_refused),
        LISTING_TEST(constants_evaluate_to_themselves),
        LISTING_TEST(additions_and_comparisons_take_any_immediate),
        LISTING_TEST(accesses_take_any_offset),
        LISTING_TEST(fmov_holds_256_floats_and_the_rest_are_literals),
    };
    return cmocka_run_group_tests(tests, list_patterns, NULL);
}
