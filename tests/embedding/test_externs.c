#include <wasmtrail/externs.h>

#include "tests/api/harness.h"

#define I32(number) ((wt_value){WT_I32, .i32 = (number)})
#define FUNCREF(function) ((wt_value){WT_FUNCREF, .ref = (function)})

enum {
    PAGE = 1 << 16
};

static world w;
static wt_memory *memory;
static wt_table *table;
static wt_global *counter;

static wt_extern exported(wt_instance *instance, const char *name)
{
    wt_extern item;
    assert_true(wt_instance_export(instance, wt_name_of(name), &item));
    return item;
}

/* Grows the caller's memory, and returns the address of a byte in the new page. */
static int32_t grow_and_store(wt_caller *caller, int32_t byte)
{
    assert_ptr_equal(wt_caller_instance(caller), w.instance);
    assert_ok(wt_memory_grow(memory, 1));
    wt_bytes bytes = wt_caller_memory(caller);
    bytes.data[bytes.size - 1] = (uint8_t)byte;
    return (int32_t)bytes.size - 1;
}

static void define(const char *field, wt_extern item)
{
    assert_ok(wt_store_define(w.store, "env", field, item));
}

static void open_guest(wt_engine_options options)
{
    w = open_world("embedding/externs", options);
    assert_ok(wt_memory_new(w.store, (wt_limits){1, 3, true}, &memory));
    assert_ok(wt_table_new(w.store, WT_FUNCREF, (wt_limits){2, 4, true}, &table));
    assert_ok(wt_global_new(w.store, I32(100), true, &counter));
    define("memory", (wt_extern){WT_EXTERN_MEMORY, .memory = memory});
    define("table", (wt_extern){WT_EXTERN_TABLE, .table = table});
    define("counter", (wt_extern){WT_EXTERN_GLOBAL, .global = counter});
    assert_ok(
        wt_store_define_native(w.store, "env", "visit", "i:i", (wt_native *)grow_and_store, NULL));
    instantiate(&w);
}

static bool is_named(wt_name name, const char *text)
{
    return name.size == strlen(text) && memcmp(name.data, text, name.size) == 0;
}

static wt_declaration import_at(uint32_t index, const char *name, wt_extern_kind kind)
{
    wt_declaration import;
    assert_true(wt_module_import(w.module, index, &import));
    assert_true(is_named(import.module, "env") && is_named(import.name, name));
    assert_int_equal(import.kind, kind);
    return import;
}

TEST(a_module_lists_its_imports_and_exports)
{
    open_guest(DEFAULTS);
    wt_declaration it = import_at(0, "memory", WT_EXTERN_MEMORY);
    assert_true(it.limits.min == 1 && it.limits.has_max && it.limits.max == 3);
    it = import_at(1, "table", WT_EXTERN_TABLE);
    assert_true(it.type == WT_FUNCREF && it.limits.min == 2 && !it.limits.has_max);
    it = import_at(2, "counter", WT_EXTERN_GLOBAL);
    assert_true(it.type == WT_I32 && it.is_mutable && !it.signature);
    it = import_at(3, "visit", WT_EXTERN_FUNCTION);
    assert_true(it.signature->param_count == 1 && it.signature->results[0] == WT_I32);
    assert_false(wt_module_import(w.module, 4, &it));

    unsigned counts[WT_EXTERN_GLOBAL + 1] = {0};
    for (uint32_t i = 0; wt_module_export(w.module, i, &it); i++) {
        wt_extern item;
        assert_true(wt_instance_export(w.instance, it.name, &item));
        assert_int_equal(item.kind, it.kind);
        assert_int_equal(it.type == WT_F64, is_named(it.name, "ratio"));
        counts[it.kind]++;
    }
    assert_memory_equal(counts, ((unsigned[]){4, 1, 1, 2}), sizeof counts);
    assert_false(wt_instance_export(w.instance, wt_name_of("absent"), &(wt_extern){0}));
    close_world(&w);
}

TEST(host_and_guest_share_a_memory)
{
    const wt_engine_options modes[] = {DEFAULTS, EXPLICIT_CHECKS};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        open_guest(modes[i]);
        assert_ptr_equal(exported(w.instance, "memory").memory, memory);
        wt_memory_bytes(memory).data[5] = 42;
        assert_error(try_call(w.instance, "load", PAGE, NULL), WT_ERROR_TRAP, "out of bounds");
        assert_ok(wt_memory_grow(memory, 1));
        assert_int_equal(call(w.instance, "load", PAGE), 0);
        assert_int_equal(call(w.instance, "visit_and_load", 9), 9);
        assert_int_equal(call(w.instance, "load", 5), 42);
        assert_error(wt_memory_grow(memory, 1), WT_ERROR_LIMIT, "cannot grow");
        assert_error(wt_memory_grow(memory, UINT32_MAX), WT_ERROR_LIMIT, "cannot grow");
        assert_int_equal(wt_memory_size(memory), 3);
        assert_int_equal(wt_memory_bytes(memory).size, 3 * PAGE);
        close_world(&w);
    }
}

TEST(host_and_guest_share_a_table)
{
    open_guest(DEFAULTS);
    wt_value count = FUNCREF(exported(w.instance, "count").function);
    assert_error(try_call(w.instance, "dispatch", 1, NULL), WT_ERROR_TRAP, "uninitialized");
    assert_ok(wt_table_set(table, 1, count));
    assert_int_equal(call(w.instance, "dispatch", 1), 107);
    assert_ok(wt_table_grow(table, 2, count));
    assert_int_equal(call(w.instance, "dispatch", 3), 114);

    wt_value value;
    assert_ok(wt_table_get(exported(w.instance, "table").table, 3, &value));
    assert_true(value.type == WT_FUNCREF && value.ref == count.ref);
    assert_error(wt_table_get(table, 4, &value), WT_ERROR_ARGUMENT, "no element 4");
    assert_error(wt_table_set(table, 4, count), WT_ERROR_ARGUMENT, "no element 4");
    assert_error(wt_table_set(table, 0, I32(1)), WT_ERROR_ARGUMENT, "must be funcref, not i32");
    assert_error(wt_table_grow(table, 0, I32(1)), WT_ERROR_ARGUMENT, "must be funcref");
    assert_error(wt_table_grow(table, 1, count), WT_ERROR_LIMIT, "cannot grow");
    assert_int_equal(wt_table_size(table), 4);
    close_world(&w);
}

TEST(host_and_guest_share_globals)
{
    open_guest(DEFAULTS);
    assert_ok(wt_global_set(counter, I32(-10)));
    assert_ok(wt_global_set(exported(w.instance, "own").global, I32(3)));
    assert_int_equal(call(w.instance, "count", 0), -7);
    assert_int_equal(wt_global_get(counter).i32, -7);

    wt_global *ratio = exported(w.instance, "ratio").global;
    assert_error(wt_global_set(ratio, (wt_value){.type = WT_F64}), WT_ERROR_ARGUMENT, "immutable");
    assert_true(wt_global_get(ratio).f64 == 0.5);
    assert_error(wt_global_set(counter, (wt_value){.type = WT_I64}), WT_ERROR_ARGUMENT, "not i64");
    close_world(&w);
}

TEST(an_export_can_be_imported_by_another_name)
{
    open_guest(DEFAULTS);
    define("counter", exported(w.instance, "own"));
    define("visit", exported(w.instance, "count"));
    wt_instance *second = NULL;
    assert_ok(wt_instantiate(w.store, w.module, &second));
    assert_int_equal(call(second, "count", 0), 14);
    wt_memory_bytes(memory).data[114] = 1;
    assert_int_equal(call(second, "visit_and_load", 0), 1);
    close_world(&w);
}

TEST(definitions_must_match_their_imports)
{
    open_guest(DEFAULTS);
    assert_ok(wt_global_new(w.store, I32(0), false, &counter));
    define("counter", (wt_extern){WT_EXTERN_GLOBAL, .global = counter});
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LINK, "a mutable i32");
    define("table", (wt_extern){WT_EXTERN_MEMORY, .memory = memory});
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LINK, "it is a memory");
    assert_ok(wt_memory_new(w.store, (wt_limits){.min = 1}, &memory));
    define("memory", (wt_extern){WT_EXTERN_MEMORY, .memory = memory});
    assert_error(wt_instantiate(w.store, w.module, &w.instance), WT_ERROR_LINK, "maximum size");
    close_world(&w);
}

TEST(bad_types_and_foreign_handles_are_refused)
{
    open_guest(DEFAULTS);
    wt_store *other = NULL;
    assert_ok(wt_store_new(w.engine, &other));
    const char *names[] = {"load", "table", "memory", "own"};
    for (size_t i = 0; i < WT_COUNT(names); i++)
        assert_error(wt_store_define(other, "a", "b", exported(w.instance, names[i])),
                     WT_ERROR_ARGUMENT, "does not belong");
    assert_error(wt_store_define(other, "a", "b", (wt_extern){0}), WT_ERROR_ARGUMENT, "belong");
    wt_value load = FUNCREF(exported(w.instance, "load").function);
    assert_error(wt_global_new(other, load, true, &counter), WT_ERROR_ARGUMENT, "another store");
    assert_error(wt_global_new(other, (wt_value){0}, true, &counter), WT_ERROR_ARGUMENT, "type");
    assert_error(wt_table_new(other, WT_I32, (wt_limits){0}, &table), WT_ERROR_ARGUMENT, "i32");
    assert_error(wt_memory_new(other, (wt_limits){2, 1, true}, &memory), WT_ERROR_ARGUMENT, "min");
    assert_error(wt_memory_new(other, (wt_limits){0, PAGE + 1, true}, &memory), WT_ERROR_ARGUMENT,
                 "65536");
    wt_store_free(other);
    close_world(&w);
}

static wt_error *answer_if_not_zero(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    if (args[0].i32)
        results[0] = args[0];
    return NULL;
}

TEST(a_result_that_a_callback_leaves_unset_is_zero)
{
    w = open_world("embedding/plugin", DEFAULTS);
    assert_ok(wt_store_define_callback(w.store, "host", "visit", "i:i", answer_if_not_zero, NULL));
    instantiate(&w);
    assert_int_equal(call(w.instance, "visit", 42), 42);
    assert_int_equal(call(w.instance, "visit", 0), 0);
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_lists_its_imports_and_exports),
        cmocka_unit_test(host_and_guest_share_a_memory),
        cmocka_unit_test(host_and_guest_share_a_table),
        cmocka_unit_test(host_and_guest_share_globals),
        cmocka_unit_test(an_export_can_be_imported_by_another_name),
        cmocka_unit_test(definitions_must_match_their_imports),
        cmocka_unit_test(bad_types_and_foreign_handles_are_refused),
        cmocka_unit_test(a_result_that_a_callback_leaves_unset_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
