#include <stdio.h>
#include <wasmtrail/labels.h>

#include "tests/api/harness.h"

#define LABELS(...) \
    (const wt_sample_label[]){__VA_ARGS__}, WT_COUNT(((const wt_sample_label[]){__VA_ARGS__}))

static world w;
static wt_instance *seen_instance;
static char seen[512];

/* As "key=value key=value ". */
static const char *current_labels(size_t capacity)
{
    wt_sample_label labels[2 * WT_MAX_LABELS];
    size_t count = wt_current_labels(labels, capacity);
    char *out = seen;
    *out = '\0';
    for (size_t i = 0; i < count; i++)
        out += snprintf(out, (size_t)(seen + sizeof seen - out), "%s=%s ", labels[i].key,
                        labels[i].value);
    return seen;
}

static wt_error *visit_with(int32_t action, const wt_sample_label *labels, size_t count)
{
    wt_value value = {.type = WT_I32, .i32 = action};
    return wt_call_with(wt_instance_function(w.instance, wt_name_of("visit")),
                        &(wt_call_options){.labels = labels, .label_count = count}, &value, 1,
                        &value);
}

enum {
    LOOK,
    LOOK_AT_TWO,
    NEST_PLAIN,
    NEST_LABELLED,
    LOOK_AFTER_NESTING,
    RELABEL,
    FAIL
};

static int32_t visit(wt_caller *caller, int32_t action)
{
    if (action == NEST_PLAIN)
        return call(w.instance, "visit", LOOK);
    if (action == NEST_LABELLED || action == LOOK_AFTER_NESTING)
        assert_ok(visit_with(LOOK, LABELS({"request", "inner"})));
    if (action == RELABEL)
        assert_ok(wt_instance_set_labels(w.instance, LABELS({"tenant", "new"})));
    if (action == FAIL)
        wt_caller_fail(caller, wt_error_new(WT_ERROR_TRAP, "refused"));
    if (action != NEST_LABELLED)
        current_labels(action == LOOK_AT_TWO ? 2 : WT_MAX_LABELS);
    seen_instance = wt_current_instance();
    return 0;
}

static void open_plugin(void)
{
    w = open_world("embedding/plugin", DEFAULTS);
    assert_ok(wt_store_define_native(w.store, "host", "visit", "i:i", (wt_native *)visit, NULL));
    instantiate(&w);
}

TEST(an_instance_keeps_a_copy_of_its_labels)
{
    open_plugin();
    char value[] = "acme";
    assert_ok(wt_instance_set_labels(w.instance, LABELS({"tenant", value}, {"tier", ""})));
    value[0] = 'X';
    call(w.instance, "visit", LOOK);
    assert_string_equal(seen, "tenant=acme tier= ");
    call(w.instance, "visit", RELABEL);
    assert_string_equal(seen, "tenant=new ");
    assert_ok(wt_instance_set_labels(w.instance, NULL, 0));
    call(w.instance, "visit", LOOK);
    assert_string_equal(seen, "");
    close_world(&w);
}

TEST(the_innermost_call_wins)
{
    open_plugin();
    assert_ok(wt_instance_set_labels(w.instance, LABELS({"request", "none"}, {"tenant", "a"})));
    static const struct {
        int32_t action;
        const char *labels;
    } cases[] = {
        {LOOK, "user=u request=outer tenant=a "},
        {LOOK_AT_TWO, "user=u request=outer "},
        {NEST_PLAIN, "user=u request=outer tenant=a "},
        {NEST_LABELLED, "request=inner user=u tenant=a "},
        {LOOK_AFTER_NESTING, "user=u request=outer tenant=a "},
    };
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        assert_ok(visit_with(cases[i].action,
                             LABELS({"user", "u"}, {"request", "outer"}, {"user", "again"})));
        assert_string_equal(seen, cases[i].labels);
    }
    close_world(&w);
}

TEST(nothing_outlasts_a_call)
{
    open_plugin();
    assert_ok(wt_instance_set_labels(w.instance, LABELS({"tenant", "a"})));
    assert_error(visit_with(FAIL, LABELS({"request", "r"})), WT_ERROR_TRAP, "refused");
    assert_string_equal(current_labels(WT_MAX_LABELS), "");
    assert_null(wt_current_instance());
    close_world(&w);
}

TEST(labels_follow_a_call_into_another_instance)
{
    open_plugin();
    wt_store *store = NULL;
    wt_instance *library = NULL;
    wt_instance *client = NULL;
    assert_ok(wt_store_new(w.engine, &store));
    assert_ok(wt_store_define_native(store, "host", "visit", "i:i", (wt_native *)visit, NULL));
    assert_ok(wt_instantiate(store, w.module, &library));
    assert_ok(wt_store_define_instance(store, "library", library));
    wt_module *module = load_fixture(w.engine, "embedding/client");
    assert_ok(wt_instantiate(store, module, &client));
    assert_ok(wt_instance_set_labels(library, LABELS({"part", "library"})));
    assert_ok(wt_instance_set_labels(client, LABELS({"part", "client"})));

    call(client, "visit", false);
    assert_ptr_equal(seen_instance, library);
    assert_string_equal(seen, "part=library ");
    call(client, "visit", true);
    assert_ptr_equal(seen_instance, client);
    assert_string_equal(seen, "part=client ");
    wt_module_release(module);
    wt_store_free(store);
    close_world(&w);
}

TEST(labels_are_bounded)
{
    open_plugin();
    char text[WT_MAX_LABEL_BYTES + 1] = {0};
    memset(text, 'x', WT_MAX_LABEL_BYTES);
    wt_sample_label many[WT_MAX_LABELS + 1];
    for (size_t i = 0; i < WT_COUNT(many); i++)
        many[i] = (wt_sample_label){text + 1, text + 1};
    assert_ok(wt_instance_set_labels(w.instance, many, WT_MAX_LABELS));
    assert_error(wt_instance_set_labels(w.instance, many, WT_COUNT(many)), WT_ERROR_LIMIT,
                 "9 labels");
    assert_error(visit_with(LOOK, LABELS({text, ""})), WT_ERROR_LIMIT, "too long");
    assert_error(visit_with(LOOK, LABELS({"key", text})), WT_ERROR_LIMIT, "too long");
    assert_error(visit_with(LOOK, LABELS({"key", NULL})), WT_ERROR_ARGUMENT, "lacks");
    assert_error(visit_with(LOOK, LABELS({"", "value"})), WT_ERROR_ARGUMENT, "lacks");
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_instance_keeps_a_copy_of_its_labels),
        cmocka_unit_test(the_innermost_call_wins),
        cmocka_unit_test(nothing_outlasts_a_call),
        cmocka_unit_test(labels_follow_a_call_into_another_instance),
        cmocka_unit_test(labels_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
