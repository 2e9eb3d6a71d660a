/* A store's limits on its memories and tables. */
#include "tests/api/harness.h"

#define PAGES(count) ((size_t)(count) << 16)

static world open_limited(wt_store_limits limits)
{
    world w = open_world("embedding/storage", DEFAULTS);
    wt_store_set_limits(w.store, limits);
    instantiate(&w);
    return w;
}

TEST(all_memories_share_the_limit)
{
    world w = open_limited((wt_store_limits){.memory_bytes = PAGES(7) - 1});
    wt_memory *memory = NULL;
    assert_ok(wt_memory_new(w.store, (wt_limits){.min = 1}, &memory));
    assert_int_equal(call(w.instance, "grow_memory", 4), -1);
    assert_int_equal(call(w.instance, "grow_memory", 2), 2);
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LIMIT,
                 "needs 2 pages: the store's limit leaves 1");
    assert_ok(wt_memory_grow(memory, 1));
    assert_error(wt_memory_grow(memory, 1), WT_ERROR_LIMIT, "cannot grow");
    assert_error(wt_memory_new(w.store, (wt_limits){.min = 1}, &memory), WT_ERROR_LIMIT,
                 "leaves 0");
    close_world(&w);
}

TEST(all_tables_share_the_limit)
{
    world w = open_limited((wt_store_limits){.table_elements = 25});
    instantiate(&w);
    assert_int_equal(call(w.instance, "grow_table", 6), -1);
    assert_int_equal(call(w.instance, "grow_table", 5), 10);
    assert_int_equal(call(w.instance, "grow_table", 1), -1);
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LIMIT,
                 "needs 10 elements: the store's limit leaves 0");
    close_world(&w);
}

TEST(a_failed_instance_gives_its_share_back)
{
    world w = open_limited((wt_store_limits){.memory_bytes = PAGES(3), .table_elements = 20});
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LIMIT, "a memory");
    assert_int_equal(call(w.instance, "grow_table", 10), 10);
    close_world(&w);
}

TEST(limits_may_change)
{
    world w = open_limited((wt_store_limits){0});
    wt_store_set_limits(w.store, (wt_store_limits){.memory_bytes = 1, .table_elements = 1});
    assert_int_equal(call(w.instance, "grow_memory", 1), -1);
    assert_int_equal(call(w.instance, "grow_table", 1), -1);
    assert_int_equal(call(w.instance, "grow_memory", 0), 2);
    assert_int_equal(call(w.instance, "grow_table", 0), 10);
    wt_store_set_limits(w.store, (wt_store_limits){0});
    assert_int_equal(call(w.instance, "grow_memory", 1), 2);
    assert_int_equal(call(w.instance, "grow_table", 1), 10);
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_memories_share_the_limit),
        cmocka_unit_test(all_tables_share_the_limit),
        cmocka_unit_test(a_failed_instance_gives_its_share_back),
        cmocka_unit_test(limits_may_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
