#include "profiler/symbols/deadline.h"
#include "profiler/symbols/demangle.h"
#include "profiler/symbols/label.h"
#include "profiler/symbols/native.h"
#include "profiler/symbols/printable.h"

#include "tests/sampler/cmocka.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static char *label_of(const char *name)
{
    wt_place place = {.kind = WT_CODE_FUNCTION, .function_index = 7, .name = {name, strlen(name)}};
    char *label = wt_readable_label(&place);
    assert_non_null(label);
    return label;
}

static void check_label(const char *name, const char *expected)
{
    char *label = label_of(name);
    assert_string_equal(label, expected);
    free(label);
}

static void check_cut(const char *name, const char *start)
{
    char *label = label_of(name);
    assert_int_equal(strlen(label), WT_NAME_MAX + strlen("..."));
    assert_string_equal(label + WT_NAME_MAX, "...");
    assert_memory_equal(label, start, strlen(start));
    free(label);
}

static void plain_names_stay(void **state UNUSED)
{
    check_label("main", "main");
    check_label("i", "i");
    check_label("_Z", "_Z");
    check_label("_Run", "_Run");
    check_label("ns::hash(int)", "ns::hash(int)");
    check_label("", "wasm-function[7]");
}

static void cxx_is_demangled(void **state UNUSED)
{
    check_label("_ZN2ns5Table4findEPKci", "ns::Table::find(char const*, int)");
    check_label("_Z3maxIiET_S0_S0_", "int max<int>(int, int)");
}

static void rust_is_demangled_without_hashes(void **state UNUSED)
{
    check_label("_ZN3app5parse17h13a0934f7dfaa164E", "app::parse");
    check_label("_ZN3app15drop$LT$u64$GT$17hc79e5e565a4139c4E.llvm.6616", "app::drop<u64>");
    check_label("_RNvNtCs1234_3app5lexer4next", "app::lexer::next");
    check_label("_RINvCs1234_3app4callFG_RL0_hEuE", "app::call::<for<'a> fn(&'a u8)>");
    check_label("_RNvCs1234_3appu7caf_dma", "app::caf\xc3\xa9");
}

static void rust_that_the_linker_began_is_finished(void **state UNUSED)
{
    check_label("app::parse::h13a0934f7dfaa164", "app::parse");
    check_label("_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$::fmt::h2fad4e72f01a84ac (.llvm.18)",
                "<&T as core::fmt::Debug>::fmt");
    check_label("app::run::_$u7b$$u7b$closure$u7d$$u7d$::h0000000000000000",
                "app::run::{{closure}}");
    check_label("<T as app::Shape>::area::h13a0934f7dfaa164", "<T as app::Shape>::area");
    check_label("app::h13a0934f7dfaa164z", "app::h13a0934f7dfaa164z");
}

static void a_name_cannot_pose_as_one_of_our_labels(void **state UNUSED)
{
    check_label("[import] env.read", "\"[import] env.read\"");
    check_label(" [host]", "\" [host]\"");
    check_label("wasm-function[3]", "\"wasm-function[3]\"");
    check_label("_Z6[host]", "\"[host]\"");
}

static void an_import_is_labelled_and_escaped(void **state UNUSED)
{
    wt_place place = {
        .kind = WT_CODE_EXIT,
        .exit_reason = WT_EXIT_IMPORT_INTERP,
        .import_module = {"env", 3},
        .name = {"a\nb", 3},
    };
    char *label = wt_readable_label(&place);
    assert_string_equal(label, "[import] env.a\\x0ab");
    free(label);
}

static void long_names_are_cut(void **state UNUSED)
{
    static char name[100000];
    memset(name, 'x', sizeof name - 1);
    check_cut(name, "xxx");
}

static const char base62[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* P<P<...>, the same again>, where the innermost P is the substitution S`first`_. */
static void write_doubling_type(FILE *out, int levels, int first)
{
    for (int i = 0; i < levels; i++)
        fputs("S_I", out);
    fputs("ii", out);
    for (int i = first; i < first + levels - 1; i++)
        fprintf(out, "ES%c_", base62[i < 10 ? i : i + 26]);
    fputs("E", out);
}

static void exponential_cxx_is_cut_or_left(void **state UNUSED)
{
    char name[1000];
    FILE *out = fmemopen(name, sizeof name, "w");
    fputs("_Z1f1P", out);
    write_doubling_type(out, 36, 0);
    fclose(out);
    check_cut(name, "f(P, P<P<");

    /* A pack expansion searches the whole type before it prints any of it. */
    out = fmemopen(name, sizeof name, "w");
    fputs("_Z1f1PDp", out);
    write_doubling_type(out, 36, 0);
    fclose(out);
    wt_deadline_prepare();
    check_label(name, name);
    check_label("_Z1fi", "f(int)");
    for (int i = 0; i < 20; i++)
        check_label(name, name);
    check_label("_Z1fi", "_Z1fi");
    wt_deadline_prepare();
    check_label("_Z1fi", "f(int)");
}

static void exponential_rust_is_cut(void **state UNUSED)
{
    /* Tuples that each hold the next one twice, the second time by its offset. */
    enum {
        LEVELS = 45
    };
    static const char start[] = "INvC1a1f";
    char name[1000];
    FILE *out = fmemopen(name, sizeof name, "w");
    fprintf(out, "_R%s", start);
    for (int i = 0; i < LEVELS; i++)
        fputs("T", out);
    fputs("Cu7caf_dma", out);
    for (size_t offset = strlen(start) + LEVELS; offset > strlen(start); offset--)
        fprintf(out, "B%c_E", base62[offset - 1]);
    fputs("E", out);
    fclose(out);
    char *label = label_of(name);
    assert_memory_equal(label, "a::f::<(((", 10);
    assert_string_equal(label + strlen(label) - 3, "...");
    free(label);
}

static void an_endless_rust_binder_is_left(void **state UNUSED)
{
    const char *name = "_RNvC1a1fINvC1a1gFGzzzzzzzzzz_EuE";
    check_label(name, name);
    check_label("_RNvCsFGzzzzzz_3app9CFGuard_x", "app::CFGuard_x");
}

static void *label_on_thread(void *name)
{
    return label_of(name);
}

static char *label_on_small_stack(char *name)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_false(pthread_attr_setstacksize(&attributes, MAX((size_t)PTHREAD_STACK_MIN, 48 << 10)));
    pthread_t thread;
    void *label;
    assert_false(pthread_create(&thread, &attributes, label_on_thread, name));
    pthread_join(thread, &label);
    pthread_attr_destroy(&attributes);
    return label;
}

static void deep_nesting_does_not_overflow_the_stack(void **state UNUSED)
{
    static const char *const starts[] = {"_Z1f", "_RINvC1a1f"};
    for (size_t size = 1000; size <= 64000; size *= 4) {
        for (size_t i = 0; i < 2; i++) {
            char *name = calloc(1, size + 1);
            memset(name, 'P', size);
            memcpy(name, starts[i], strlen(starts[i]));
            char *label = label_on_small_stack(name);
            assert_true(!strncmp(label, name, 1000) || !strncmp(label, "a::f::<*const *const", 20));
            free(label);
            free(name);
        }
    }
}

static void check_printable(const char *text, size_t size, const char *expected)
{
    char *printable = wt_printable((wt_name){text, size});
    assert_string_equal(printable, expected);
    free(printable);
}

#define CHECK_PRINTABLE(text, expected) check_printable(text, sizeof(text) - 1, expected)

static void only_harmless_text_is_printed(void **state UNUSED)
{
    CHECK_PRINTABLE("", "");
    CHECK_PRINTABLE("caf\xc3\xa9 \xe6\x97\xa5 a\\b", "caf\xc3\xa9 \xe6\x97\xa5 a\\b");
    CHECK_PRINTABLE("\x1b[2J\r\n\0\x7f", "\\x1b[2J\\x0d\\x0a\\x00\\x7f");
    CHECK_PRINTABLE("\xc2\x9b", "\\xc2\\x9b");                   /* a C1 control */
    CHECK_PRINTABLE("\xe2\x80\xa8", "\\xe2\\x80\\xa8");          /* a line separator */
    CHECK_PRINTABLE("\xe2\x80\x8f", "\\xe2\\x80\\x8f");          /* a change of direction */
    CHECK_PRINTABLE("\xc0\xaf\xff", "\\xc0\\xaf\\xff");          /* overlong, and invalid */
    CHECK_PRINTABLE("\xed\xa0\x80", "\\xed\\xa0\\x80");          /* a surrogate */
    CHECK_PRINTABLE("\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"); /* past U+10FFFF */
    CHECK_PRINTABLE("a\xe6\x97", "a\\xe6\\x97");                 /* cut short */
}

static void a_second_pass_changes_nothing(void **state UNUSED)
{
    srand48(1);
    for (int round = 0; round < 5000; round++) {
        char text[12];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)lrand48();
        char *once = wt_printable((wt_name){text, sizeof text});
        for (const char *c = once; *c; c++)
            assert_true((unsigned char)*c >= ' ');
        check_printable(once, strlen(once), once);
        free(once);
    }
}

static void a_segment_ends_before_its_bss(void **state UNUSED)
{
    static char data[] = "data", bss[64];
    assert_true(wt_span_holds(wt_native_segment_at((uintptr_t)data), (uintptr_t)data));
    assert_int_equal(wt_native_segment_at((uintptr_t)bss).end, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_names_stay),
        cmocka_unit_test(cxx_is_demangled),
        cmocka_unit_test(rust_is_demangled_without_hashes),
        cmocka_unit_test(rust_that_the_linker_began_is_finished),
        cmocka_unit_test(a_name_cannot_pose_as_one_of_our_labels),
        cmocka_unit_test(an_import_is_labelled_and_escaped),
        cmocka_unit_test(long_names_are_cut),
        cmocka_unit_test(exponential_cxx_is_cut_or_left),
        cmocka_unit_test(exponential_rust_is_cut),
        cmocka_unit_test(an_endless_rust_binder_is_left),
        cmocka_unit_test(deep_nesting_does_not_overflow_the_stack),
        cmocka_unit_test(only_harmless_text_is_printed),
        cmocka_unit_test(a_second_pass_changes_nothing),
        cmocka_unit_test(a_segment_ends_before_its_bss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
