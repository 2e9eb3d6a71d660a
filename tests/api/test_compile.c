/* What compiling accepts, and what it says about the rest. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/api/binary.h"

typedef struct refusal {
    const char *sections, *text;
} refusal;

static wt_error *try_bytes(const void *bytes, size_t size)
{
    wt_engine *engine = new_engine(DEFAULTS);
    wt_module *module = NULL;
    wt_error *error = wt_module_compile(engine, "bytes", bytes, size, &module);
    assert_true(!error != !module);
    wt_module_release(module);
    wt_engine_release(engine);
    return error;
}

static wt_error *try_sections(const char *sections)
{
    wt_engine *engine = new_engine(DEFAULTS);
    wt_module *module = NULL;
    wt_error *error = compile_hex(engine, &module, "%s", sections);
    wt_module_release(module);
    wt_engine_release(engine);
    return error;
}

TEST(an_invalid_module_is_told_the_cause_and_the_place)
{
    static const refusal cases[] = {
        {"01 (01 61 00 00)", "malformed type form 0x61 (at offset 0xb)"},
        {"05 (01 01 02 01)", "minimum must not be greater than maximum (at offset 0xd)"},
        {VOID_TYPE "03 (01 07)", "unknown type 7 (at offset 0x11)"},
        {VOID_TYPE VOID_TYPE, "section 1 is unknown, repeated or out of order (at offset 0x"},
        {VOID_TYPE "03 (01 00)", "function and code section have inconsistent lengths"},
        {"05 (01 00 00) 07 (02 [2 'a\nb' 02 00])", "duplicate export name \"a\\x0ab\""},
        {ONE_FUNCTION("00 ff 0b"), "illegal opcode 0xff (in function 0, at offset 0x17)"},
        {ONE_FUNCTION("00 01 20 03 0b"), "unknown local 3 (in function 0, at offset 0x19)"},
        {ONE_FUNCTION("00 6a 0b"), "too few values on the stack (in function 0, at offset 0x17)"},
        {ONE_FUNCTION("00 42 00 45 1a 0b"),
         "expected i32, found i64 (in function 0, at offset 0x19)"},
        {ONE_FUNCTION("00 01"), "unexpected end of the function (in function 0, "},
        {VOID_TYPE "02 (01 'a' 'b' 00 00) 03 (01 00) 0a (01 (00 05 0b))",
         "else without if (in function 1, at offset 0x20)"},
    };
    for (size_t i = 0; i < WT_COUNT(cases); i++)
        assert_error(try_sections(cases[i].sections), WT_ERROR_INVALID, cases[i].text);
}

TEST(a_missing_feature_is_refused_by_name)
{
    static const refusal cases[] = {
        {"05 (01 03 01 01)", "threads"},
        {ONE_FUNCTION("00 fe 03 00 0b"), "threads"},
        {VOID_TYPE "0d (01 00 00)", "exception handling"},
        {ONE_FUNCTION("00 1f 40 00 0b 0b"), "exception handling"},
        {ONE_FUNCTION("00 12 00 0b"), "tail calls"},
        {"01 (01 60 01 64 70 00)", "typed function references"},
        {"01 (01 5f 00)", "GC"},
        {"05 (01 04 01)", "64-bit memories or tables"},
        {"05 (02 00 01 00 01)", "multiple memories"},
    };
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        wt_error *error = try_sections(cases[i].sections);
        char text[64];
        snprintf(text, sizeof text, "uses %s, which ", cases[i].text);
        assert_true(error && wt_error_feature(error));
        assert_string_equal(wt_error_feature(error), cases[i].text);
        assert_error(error, WT_ERROR_UNSUPPORTED, text);
    }
}

TEST(a_file_that_is_no_module_is_told_what_it_is)
{
    static const char *const files[][2] = {
        {"", "it is empty"},
        {"(module)", "text format is not supported"},
        {"\xef\xbb\xbf\n ;; a comment", "text format is not supported"},
        {"\x1f\x8b\x08", "it is compressed"},
        {"\177ELF", "it is a native program"},
        {"hello", "does not begin with \\0asm"},
    };
    for (size_t i = 0; i < WT_COUNT(files); i++)
        assert_error(try_bytes(files[i][0], strlen(files[i][0])), WT_ERROR_INVALID, files[i][1]);
    assert_error(try_bytes("\0asm\2\0\0\0", 8), WT_ERROR_INVALID, "unknown binary version 2");
    assert_error(try_bytes("\0asm\r\0\1\0", 8), WT_ERROR_UNSUPPORTED, "the component model");
}

TEST(a_file_that_cannot_be_read_is_a_system_error)
{
    wt_engine *engine = new_engine(DEFAULTS);
    wt_module *module = NULL;
    assert_error(wt_module_load(engine, "absent.wasm", &module), WT_ERROR_SYSTEM, "No such file");
    assert_error(wt_module_load(engine, ".", &module), WT_ERROR_SYSTEM, "Is a directory");
    assert_null(module);
    wt_engine_release(engine);
}

TEST(a_limit_may_be_reached_but_not_passed)
{
    assert_ok(try_sections(ONE_FUNCTION("01 #50000 7f 0b")));
    assert_error(try_sections(ONE_FUNCTION("01 #50001 7f 0b")), WT_ERROR_LIMIT,
                 "locals: the limit is 50000");
    assert_ok(try_sections("01 (01 60 #1000 [1000 7f] 00)"));
    assert_error(try_sections("01 (01 60 #1001 [1001 7f] 00)"), WT_ERROR_LIMIT,
                 "parameters: the limit is 1000");
}

TEST(a_module_cut_anywhere_in_its_code_is_invalid)
{
    wt_engine *engine = new_engine(DEFAULTS);
    wt_module *whole = load_fixture(engine, "api/host");
    wt_module_info info = wt_module_get_info(whole);
    wt_function_code last;
    assert_true(wt_module_function_code(whole, info.imported_functions + info.defined_functions - 1,
                                        &last));
    for (size_t cut = 1; cut <= info.code_bytes; cut++)
        assert_error(try_bytes(info.bytes, last.end_offset - cut), WT_ERROR_INVALID, "truncated");
    wt_module_release(whole);
    wt_engine_release(engine);
}

/* Any outcome but a crash is right. Both must occur, or the damage tests nothing. */
TEST(random_damage_gives_a_module_or_an_error)
{
    enum {
        TRIES = 5000
    };
    wt_engine *engine = new_engine(DEFAULTS);
    wt_module *whole = load_fixture(engine, "api/host");
    wt_module_info info = wt_module_get_info(whole);
    uint8_t *bytes = malloc(info.size);
    int refused = 0;
    for (uint64_t i = 0, seed = 1; i < TRIES; i++) {
        memcpy(bytes, info.bytes, info.size);
        for (uint64_t j = 0; j <= i % 3; j++) {
            uint64_t bits = next_random(&seed);
            bytes[(bits >> 8) % info.size] = (uint8_t)bits;
        }
        wt_error *error = try_bytes(bytes, info.size);
        refused += error != NULL;
        wt_error_free(error);
    }
    assert_in_range(refused, 1, TRIES - 1);
    free(bytes);
    wt_module_release(whole);
    wt_engine_release(engine);
}

static const unsigned thread_counts[] = {1, 2, 3, 8};

/* Enough code for each thread to have several jobs. Every thousandth function has `body`; the
 * others loop, load, and call their neighbours. */
static wt_error *compile_large(unsigned threads, const char *body, wt_module **module)
{
    wt_engine *engine = new_engine((wt_engine_options){.compile_threads = threads});
    wt_error *error = compile_hex(
        engine, module,
        "01 (01 60 01 7f 01 7f) 03 (#8000 [8000 00]) 05 (01 00 01) 0a (#8000 [8"
        "  [999 (01 02 7f [5 03 40 20 00 28 02 $ 10 $ 22 01 20 02 6e 0d 00 0b] 20 00 10 $ 0b)]"
        "  (%s)])",
        body);
    wt_engine_release(engine);
    return error;
}

static void assert_same_code(const wt_module *a, const wt_module *b)
{
    wt_module_info info = wt_module_get_info(a);
    assert_int_equal(wt_module_get_info(b).machine_bytes, info.machine_bytes);
    for (uint32_t i = 0; i < info.defined_functions; i++) {
        wt_function_code in_a;
        wt_function_code in_b;
        assert_true(wt_module_function_code(a, i, &in_a));
        assert_true(wt_module_function_code(b, i, &in_b));
        assert_int_equal(in_a.machine_size, in_b.machine_size);
        assert_memory_equal(in_a.machine_code, in_b.machine_code, in_a.machine_size);
    }
}

TEST(the_code_is_the_same_on_any_number_of_threads)
{
    wt_module *modules[WT_COUNT(thread_counts)];
    for (size_t i = 0; i < WT_COUNT(modules); i++) {
        assert_ok(compile_large(thread_counts[i], "00 20 00 10 #7999 0b", &modules[i]));
        assert_same_code(modules[0], modules[i]);
    }
    for (size_t i = 0; i < WT_COUNT(modules); i++)
        wt_module_release(modules[i]);
}

TEST(the_first_error_is_reported_on_any_number_of_threads)
{
    wt_module *module = NULL;
    for (size_t i = 0; i < WT_COUNT(thread_counts); i++)
        assert_error(compile_large(thread_counts[i], "00 6a 0b", &module), WT_ERROR_INVALID,
                     "(in function 999, ");
}

static wt_engine *shared_engine;
static atomic_bool is_forking;

static int compile_many_types(void)
{
    wt_module *module = NULL;
    wt_error *error = compile_hex(shared_engine, &module, "01 (#5000 [5000 60 00 00])");
    wt_module_release(module);
    return error != NULL;
}

static int compile_in_time(void)
{
    alarm(20);
    return compile_many_types();
}

static void *keep_compiling(void *unused)
{
    while (is_forking)
        compile_many_types();
    return unused;
}

TEST(a_child_can_compile_though_another_thread_was_at_it)
{
    pthread_t thread;
    int failures = 0;
    shared_engine = new_engine(DEFAULTS);
    is_forking = true;
    assert_int_equal(pthread_create(&thread, NULL, keep_compiling, NULL), 0);
    for (int i = 0; i < 50 && !failures; i++)
        failures += run_in_child(compile_in_time) != 0;
    is_forking = false;
    pthread_join(thread, NULL);
    wt_engine_release(shared_engine);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_invalid_module_is_told_the_cause_and_the_place),
        cmocka_unit_test(a_missing_feature_is_refused_by_name),
        cmocka_unit_test(a_file_that_is_no_module_is_told_what_it_is),
        cmocka_unit_test(a_file_that_cannot_be_read_is_a_system_error),
        cmocka_unit_test(a_limit_may_be_reached_but_not_passed),
        cmocka_unit_test(a_module_cut_anywhere_in_its_code_is_invalid),
        cmocka_unit_test(random_damage_gives_a_module_or_an_error),
        cmocka_unit_test(the_code_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(the_first_error_is_reported_on_any_number_of_threads),
        cmocka_unit_test(a_child_can_compile_though_another_thread_was_at_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
