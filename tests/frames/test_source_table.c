/* The packed source table, against a plain list of the same entries. */
#include <stdlib.h>

#include "frames/source_table.h"
#include "tests/api/harness.h"

enum {
    TABLES = 500,
    MAX_ENTRIES = 100
};

/* Mostly small, and often just either side of what a step can hold. */
static int32_t random_step(uint64_t *seed)
{
    static const int32_t edges[] = {0, 1, 127, 128, 129, 255, 256, 257, 1000};
    uint64_t bits = next_random(seed);
    return bits % 4 ? (int32_t)(bits >> 8 & 15) : edges[(bits >> 8) % WT_COUNT(edges)];
}

static void check_random_table(wt_bailout *bailout, uint64_t seed)
{
    struct entry {
        uint32_t code, source;
    } entries[MAX_ENTRIES];
    struct entry last = {0, (uint32_t)next_random(&seed)};
    wt_source_table table = {0};
    wt_source_writer writer = {0};
    size_t count = next_random(&seed) % MAX_ENTRIES;
    for (size_t i = 0; i < count; i++) {
        last.code += (uint32_t)random_step(&seed);
        int32_t step = random_step(&seed);
        last.source += (uint32_t)(next_random(&seed) % 3 ? step : -step);
        entries[i] = last;
        wt_source_table_add(bailout, &table, &writer, last.code, last.source);
    }

    uint32_t expected = 0;
    for (uint32_t code = 0, next = 0; code < last.code + 300; code++) {
        while (next < count && entries[next].code <= code)
            expected = entries[next++].source;
        assert_int_equal(wt_source_table_find(&table, code), expected);
    }
    assert_int_equal(wt_source_table_find(&table, UINT32_MAX), expected);
    free(table.items);
}

TEST(each_offset_finds_the_last_entry_at_or_before_it)
{
    wt_bailout bailout = {0};
    if (setjmp(bailout.jump))
        fail();
    for (uint64_t seed = 0; seed < TABLES; seed++)
        check_random_table(&bailout, seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_offset_finds_the_last_entry_at_or_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
