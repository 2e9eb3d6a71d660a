/* Stores, imports and the start of an instance. */
#include "tests/api/binary.h"

#define IMPORT(description) VOID_TYPE "02 (01 " description ") "
/* Exports "f", which it imports as a function of type (i32) -> (i32). */
#define REEXPORT(names) "01 (01 60 01 7f 01 7f) 02 (01 " names " 00 00) 07 (01 'f' 00 00)"

/* The library is linked under the name "lib", but not started. */
static world open_library(void)
{
    world w = open_world("api/library", DEFAULTS);
    assert_ok(wt_instance_link(w.store, w.module, &w.instance));
    assert_ok(wt_store_define_instance(w.store, "lib", w.instance));
    return w;
}

static wt_error *try_instantiate(world *w, const char *sections, wt_instance **instance)
{
    wt_module *module = NULL;
    assert_ok(compile_hex(w->engine, &module, "%s", sections));
    wt_error *error = wt_instantiate(w->store, module, instance);
    wt_module_release(module);
    return error;
}

static void assert_library_holds(const world *w, int32_t starts, uint8_t first_byte)
{
    wt_value value;
    wt_bytes memory;
    assert_true(wt_instance_global(w->instance, wt_name_of("starts"), &value));
    assert_true(wt_instance_memory(w->instance, wt_name_of("memory"), &memory));
    assert_int_equal(value.type, WT_I32);
    assert_int_equal(value.i32, starts);
    assert_int_equal(memory.size, 65536);
    assert_int_equal(memory.data[0], first_byte);
}

TEST(linking_runs_nothing_and_starting_works_once)
{
    world w = open_library();
    assert_library_holds(&w, 0, 0);
    assert_ok(wt_instance_start(w.instance));
    assert_library_holds(&w, 1, 'a');
    assert_error(wt_instance_start(w.instance), WT_ERROR_ARGUMENT, "already been started");
    assert_library_holds(&w, 1, 'a');
    close_world(&w);
}

TEST(an_export_is_found_by_its_name_and_kind)
{
    world w = open_library();
    wt_value value;
    wt_bytes memory;
    assert_non_null(wt_instance_function(w.instance, (wt_name){"doubled", 6}));
    assert_null(wt_instance_function(w.instance, wt_name_of("doubled")));
    assert_null(wt_instance_function(w.instance, wt_name_of("memory")));
    assert_false(wt_instance_global(w.instance, wt_name_of("double"), &value));
    assert_false(wt_instance_memory(w.instance, wt_name_of("table"), &memory));
    close_world(&w);
}

TEST(a_link_error_names_the_import_and_what_is_wrong)
{
    static const char *const cases[][2] = {
        {IMPORT("'env' 'f' 00 00"), "unknown import env.f: nothing defines this function"},
        {IMPORT("'lib' 'heap' 02 00 01"), "unknown import lib.heap: nothing defines this memory"},
        {IMPORT("'a\n' '\033' 00 00"), "unknown import a\\x0a.\\x1b: "},
        {IMPORT("'lib' 'double' 00 00"),
         "lib.double: the module wants () -> (), but it is (i32) -> (i32)"},
        {IMPORT("'lib' 'table' 00 00"),
         "lib.table: the module wants a function, but it is a table"},
        {IMPORT("'lib' 'table' 01 6f 00 01"), "lib.table: the module wants a table of externref"},
        {IMPORT("'lib' 'memory' 02 00 02"), "a size of at least 2, but it is 1"},
        {IMPORT("'lib' 'memory' 02 01 01 03"), "a maximum size of at most 3"},
        {IMPORT("'lib' 'starts' 03 7f 00"), "lib.starts: the module wants an immutable i32"},
    };
    world w = open_library();
    wt_instance *instance = NULL;
    for (size_t i = 0; i < WT_COUNT(cases); i++)
        assert_error(try_instantiate(&w, cases[i][0], &instance), WT_ERROR_LINK, cases[i][1]);
    assert_null(instance);
    close_world(&w);
}

TEST(a_link_error_changes_nothing_but_a_trap_keeps_earlier_segments)
{
    world w = open_library();
    wt_instance *instance = NULL;
    assert_ok(wt_instance_start(w.instance));
    assert_error(try_instantiate(&w,
                                 VOID_TYPE "02 (02 'lib' 'memory' 02 00 01 'env' 'f' 00 00)"
                                           "0b (01 00 41 00 0b 'b')",
                                 &instance),
                 WT_ERROR_LINK, "env.f");
    assert_library_holds(&w, 1, 'a');
    assert_error(try_instantiate(&w,
                                 IMPORT("'lib' 'memory' 02 00 01") "0b (02 00 41 00 0b 'b'"
                                                                   "       00 41 7f 0b 'c')",
                                 &instance),
                 WT_ERROR_TRAP, "data segment 1 does not fit");
    assert_library_holds(&w, 1, 'b');
    assert_null(instance);
    close_world(&w);
}

static int32_t add_data(wt_caller *caller, int32_t value)
{
    return value + *(int32_t *)wt_caller_data(caller);
}

TEST(a_later_definition_is_for_later_instances)
{
    world w = open_library();
    int32_t addends[] = {100, 200};
    wt_instance *instances[3];
    assert_ok(wt_instance_start(w.instance));
    assert_ok(try_instantiate(&w, REEXPORT("'lib' 'double'"), &instances[0]));
    for (int i = 0; i < 2; i++) {
        assert_ok(wt_store_define_native(w.store, "lib", "double", "i:i", (wt_native *)add_data,
                                         &addends[i]));
        assert_ok(try_instantiate(&w, REEXPORT("'lib' 'double'"), &instances[i + 1]));
    }
    assert_int_equal(call(instances[0], "f", 7), 14);
    assert_int_equal(call(instances[1], "f", 7), 107);
    assert_int_equal(call(instances[2], "f", 7), 207);
    close_world(&w);
}

TEST(only_missing_functions_are_stubbed)
{
    world w = open_library();
    wt_instance *instance = NULL;
    wt_store_stub_missing_imports(w.store);
    assert_ok(try_instantiate(&w, REEXPORT("'env' 'absent'"), &instance));
    assert_error(try_call(instance, "f", 0, NULL), WT_ERROR_TRAP, "missing import env.absent");
    assert_error(try_instantiate(&w, IMPORT("'env' 'memory' 02 00 01"), &instance), WT_ERROR_LINK,
                 "unknown import");
    assert_error(try_instantiate(&w, IMPORT("'lib' 'double' 00 00"), &instance), WT_ERROR_LINK,
                 "incompatible import type");
    close_world(&w);
}

TEST(a_wrong_signature_is_refused)
{
    static const char *const cases[][2] = {
        {"ii", "not a signature"},
        {"x:", "not a signature"},
        {"i:i:i", "not a signature"},
        {":ii", "one result"},
        {"iiiiiiiiiiiiiiiii:", "at most 16 parameters"},
    };
    world w = open_library();
    for (size_t i = 0; i < WT_COUNT(cases); i++)
        assert_error(
            wt_store_define_native(w.store, "a", "b", cases[i][0], (wt_native *)add_data, NULL),
            WT_ERROR_ARGUMENT, cases[i][1]);
    close_world(&w);
}

TEST(engines_and_stores_do_not_mix)
{
    world a = open_library();
    world b = open_library();
    wt_instance *instance = NULL;
    assert_error(wt_instantiate(a.store, b.module, &instance), WT_ERROR_ARGUMENT,
                 "different engines");
    assert_error(wt_store_define_instance(a.store, "b", b.instance), WT_ERROR_ARGUMENT,
                 "another store");
    close_world(&a);
    close_world(&b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linking_runs_nothing_and_starting_works_once),
        cmocka_unit_test(an_export_is_found_by_its_name_and_kind),
        cmocka_unit_test(a_link_error_names_the_import_and_what_is_wrong),
        cmocka_unit_test(a_link_error_changes_nothing_but_a_trap_keeps_earlier_segments),
        cmocka_unit_test(a_later_definition_is_for_later_instances),
        cmocka_unit_test(only_missing_functions_are_stubbed),
        cmocka_unit_test(a_wrong_signature_is_refused),
        cmocka_unit_test(engines_and_stores_do_not_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
