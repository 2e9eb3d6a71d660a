/* What hooks report, written as "name(arguments)" for an enter and "name=results" for a leave. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wasmtrail/hooks.h>

#include "jit/api/engine.h"
#include "jit/module/module.h"
#include "tests/api/harness.h"

static world w;
static wt_hook *hook;
static char events[2048];
static int releases;
static uint8_t *original;
static size_t original_size;
static void (*in_import)(void);

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(events + strlen(events), sizeof events - strlen(events), format, arguments);
    va_end(arguments);
}

static void say_value(wt_value value)
{
    if (value.type == WT_V128)
        say("%d..%d", value.v128[0], value.v128[15]);
    else if (value.type == WT_F32 || value.type == WT_F64)
        say("%g", value.type == WT_F32 ? value.f32 : value.f64);
    else
        say("%" PRId64, value.type == WT_I32 ? value.i32 : value.i64);
}

static void on_event(void *prefix, const wt_hook_event *event)
{
    static const char *const marks[] = {[WT_CALL_ENTERED] = "(",
                                        [WT_CALL_RETURNED] = "=",
                                        [WT_CALL_UNWOUND] = "!",
                                        [WT_CALL_DETACHED] = "?"};
    wt_name name = wt_module_function_name(event->module, event->function_index);
    say("%s%s%.*s%s", *events ? " " : "", (const char *)prefix, (int)name.size, name.data,
        marks[event->state]);
    for (size_t i = 0; i < event->value_count; i++) {
        say("%s", i ? "," : "");
        say_value(event->values[i]);
    }
    say("%s", event->state == WT_CALL_ENTERED ? ")" : "");
}

static void on_release(void *data)
{
    (void)data;
    releases++;
}

static const wt_hook_callbacks callbacks = {on_event, on_event, on_release, ""};
static const wt_hook_callbacks others = {on_event, on_event, on_release, "+"};

static wt_error *slow(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    if (in_import)
        in_import();
    results[0].i32 = args[0].i32 + 1;
    return args[0].i32 < 0 ? wt_error_new(WT_ERROR_ARGUMENT, "negative") : NULL;
}

static int32_t fast(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value + 10;
}

/* With `direct_reach` 1, every call goes through a thunk. */
static void begin(uint32_t direct_reach)
{
    w = (world){.engine = new_engine(DEFAULTS)};
    w.engine->direct_reach = direct_reach;
    w.module = load_fixture(w.engine, "hooks/guest");
    assert_int_equal(w.module->code.islands.count, direct_reach != 0);
    assert_ok(wt_store_new(w.engine, &w.store));
    assert_ok(wt_store_define_callback(w.store, "host", "slow", "i:i", slow, NULL));
    assert_ok(wt_store_define_native(w.store, "host", "fast", "i:i", (wt_native *)fast, NULL));
    instantiate(&w);
    original_size = w.module->code.size;
    original = memcpy(malloc(original_size), w.module->code.base, original_size);
    in_import = NULL;
    hook = NULL;
    releases = 0;
    *events = '\0';
}

static uint32_t function(const char *name)
{
    return find_function(w.module, name);
}

static void expect(const char *name, int32_t argument, int32_t result, const char *expected)
{
    *events = '\0';
    assert_int_equal(call(w.instance, name, argument), result);
    assert_string_equal(events, expected);
}

static void end(int hooks)
{
    assert_ok(wt_hook_detach(hook));
    assert_int_equal(releases, hooks);
    assert_memory_equal(w.module->code.base, original, original_size);
    in_import = NULL;
    expect("both", 1, 8, "");
    free(original);
    close_world(&w);
}

static bool is_patched(const char *name)
{
    wt_function_code code;
    assert_true(wt_module_function_code(w.module, function(name), &code));
    return memcmp(code.machine_code, original + (code.machine_code - w.module->code.base),
                  code.instruction_size) != 0;
}

#define WIDE_CALL "wide(-7,1.5,9..8,2.25,1,2,3,4,5,6,7,8,40) wide=9..8,-7,2.25,41"

TEST(a_function_is_hooked_however_it_is_called)
{
    begin(0);
    assert_ok(wt_hook_function(w.module, function("double"), &callbacks, &hook));
    assert_true(is_patched("double") && !is_patched("twice"));
    expect("double", 4, 8, "double(4) double=8");
    expect("twice", 1, 4, "double(1) double=2 double(2) double=4");
    expect("table", 0, 20, "double(5) double=10 double(10) double=20");
    end(1);
}

TEST(a_module_is_hooked_with_its_imports)
{
    for (uint32_t reach = 0; reach < 2; reach++) {
        begin(reach);
        assert_ok(wt_hook_module(w.module, &callbacks, &hook));
        expect("imports", 1, 12, "imports(1) slow(1) slow=2 fast(2) fast=12 imports=12");
        expect("narrow", 40, 44, "narrow(40) " WIDE_CALL " narrow=44");
        end(1);
    }
}

TEST(an_engine_is_hooked_with_later_modules)
{
    begin(0);
    assert_ok(wt_hook_engine(w.engine, &callbacks, &hook));
    wt_module *later = load_fixture(w.engine, "hooks/guest");
    wt_instance *instance;
    assert_ok(wt_instantiate(w.store, later, &instance));
    wt_module_release(later);
    wt_module_release(load_fixture(w.engine, "hooks/guest"));
    assert_int_equal(call(instance, "double", 3), 6);
    assert_string_equal(events, "double(3) double=6");
    expect("double", 4, 8, "double(4) double=8");
    end(1);
}

TEST(a_direct_edge_turns_its_sites_or_thunks_and_leaves_the_callee_alone)
{
    for (uint32_t reach = 0; reach < 2; reach++) {
        begin(reach);
        assert_ok(wt_hook_edge(w.module, function("narrow"), function("wide"), &callbacks, &hook));
        assert_false(is_patched("wide"));
        assert_int_equal(is_patched("narrow"), !reach);
        expect("narrow", 40, 44, WIDE_CALL);
        end(1);
    }
}

TEST(an_edge_has_only_its_callers_calls)
{
    for (uint32_t reach = 0; reach < 2; reach++) {
        begin(reach);
        wt_hook *indirect, *import;
        assert_ok(wt_hook_edge(w.module, function("twice"), function("double"), &callbacks, &hook));
        assert_ok(
            wt_hook_edge(w.module, function("table"), function("double"), &others, &indirect));
        assert_ok(wt_hook_edge(w.module, function("imports"), 1, &others, &import));
        expect("both", 1, 8, "double(1) double=2 double(2) double=4");
        expect("table", 0, 20, "+double(5) +double=10 +double(10) +double=20");
        expect("table", 1, -10, "+double(5) +double=10");
        expect("around", 1, 24, "+fast(2) +fast=12");
        assert_ok(wt_hook_detach(indirect));
        assert_ok(wt_hook_detach(import));
        end(3);
    }
}

TEST(call_sites_are_switched_one_by_one)
{
    for (uint32_t reach = 0; reach < 2; reach++) {
        begin(reach);
        wt_hook *edge, *indirect;
        uint32_t second = find_instruction(w.module, function("twice"), "call#2");
        assert_ok(wt_hook_call_site(w.module, second, &callbacks, &hook));
        expect("both", 1, 8, "double(2) double=4");
        assert_ok(wt_hook_edge(w.module, function("twice"), function("double"), &others, &edge));
        expect("twice", 1, 4, "+double(1) +double=2 double(2) +double(2) +double=4 double=4");
        assert_ok(wt_hook_detach(edge));
        expect("both", 1, 8, "double(2) double=4");

        uint32_t offset = find_instruction(w.module, function("table"), "call_indirect");
        assert_ok(wt_hook_call_site(w.module, offset, &others, &indirect));
        expect("table", 1, -10, "+negate(10) +negate=-10");
        assert_ok(wt_hook_detach(indirect));
        end(3);
    }
}

TEST(traps_and_errors_leave_what_was_entered)
{
    begin(0);
    assert_ok(wt_hook_module(w.module, &callbacks, &hook));
    assert_error(try_call(w.instance, "share", 0, NULL), WT_ERROR_TRAP, "divide by zero");
    assert_string_equal(events, "share(0) divide(0) divide! share!");
    *events = '\0';
    assert_error(try_call(w.instance, "imports", -1, NULL), WT_ERROR_ARGUMENT, "negative");
    assert_string_equal(events, "imports(-1) slow(-1) slow! imports!");
    end(1);
}

static void attach_now(void)
{
    assert_ok(wt_hook_module(w.module, &callbacks, &hook));
}

static void detach_now(void)
{
    assert_ok(wt_hook_detach(hook));
    hook = NULL;
    assert_int_equal(releases, 0);
    assert_memory_equal(w.module->code.base, original, original_size);
}

static void switch_now(void)
{
    detach_now();
    assert_ok(wt_hook_module(w.module, &others, &hook));
}

TEST(hooks_stay_balanced_when_switched_in_mid_call)
{
    begin(0);
    in_import = attach_now;
    expect("around", 1, 24, "fast(2) fast=12 double(12) double=24");
    in_import = detach_now;
    expect("around", 1, 24, "around(1) imports(1) slow(1) slow? imports? around?");
    end(1);

    begin(0);
    attach_now();
    in_import = switch_now;
    expect("imports", 1, 12, "imports(1) slow(1) slow? imports? +fast(2) +fast=12");
    end(2);
}

static void call_from_hook(void *data, const wt_hook_event *event)
{
    on_event(data, event);
    wt_frame_iter iter;
    wt_frame frame;
    wt_place place;
    for (wt_frame_iter_init(&iter);
         wt_frame_iter_next(&iter, &frame) && wt_place_at(frame.site, &place);)
        say(" %s", label_of(&place));
    say(" %d", call(w.instance, "table", 1));
}

TEST(a_hook_can_walk_the_stack_and_call_wasm)
{
    begin(0);
    wt_hook_callbacks curious = {.enter = call_from_hook, .data = ""};
    assert_ok(wt_hook_function(w.module, function("divide"), &curious, &hook));
    expect("share", 4, 25, "divide(4) [probe] divide share [entry] -10");
    end(0);
}

TEST(a_wrong_target_is_refused)
{
    begin(0);
    assert_error(wt_hook_function(w.module, 99, &callbacks, &hook), WT_ERROR_ARGUMENT,
                 "no function 99");
    assert_error(wt_hook_edge(w.module, 0, 2, &callbacks, &hook), WT_ERROR_ARGUMENT,
                 "does not define function 0");
    uint32_t add = find_instruction(w.module, function("double"), "i32.add");
    assert_error(wt_hook_call_site(w.module, add, &callbacks, &hook), WT_ERROR_ARGUMENT,
                 "no call at offset");
    assert_error(wt_hook_call_site(w.module, UINT32_MAX, &callbacks, &hook), WT_ERROR_ARGUMENT,
                 "no call at offset");
    end(4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_is_hooked_however_it_is_called),
        cmocka_unit_test(a_module_is_hooked_with_its_imports),
        cmocka_unit_test(an_engine_is_hooked_with_later_modules),
        cmocka_unit_test(a_direct_edge_turns_its_sites_or_thunks_and_leaves_the_callee_alone),
        cmocka_unit_test(an_edge_has_only_its_callers_calls),
        cmocka_unit_test(call_sites_are_switched_one_by_one),
        cmocka_unit_test(traps_and_errors_leave_what_was_entered),
        cmocka_unit_test(hooks_stay_balanced_when_switched_in_mid_call),
        cmocka_unit_test(a_hook_can_walk_the_stack_and_call_wasm),
        cmocka_unit_test(a_wrong_target_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
