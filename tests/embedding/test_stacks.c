/* Calls on fibers, and a store's limit on the stack. */
#include <sys/mman.h>
#include <ucontext.h>
#include <wasmtrail/hooks.h>

#include "tests/api/binary.h"

enum {
    FIBER_BYTES = 256 << 10,
    FIBER_HEADROOM = 64 << 10,
    GUARD_BYTES = 64 << 10,
    SMALLEST_FRAME = 16,
    LARGEST_FRAME = 64,
};

static world w;
static wt_call_options fiber;
static wt_error *outcome;

static wt_error *call_with(const wt_call_options *options, const char *name)
{
    wt_value value = {.type = WT_I32};
    return wt_call_with(wt_instance_function(w.instance, wt_name_of(name)), options, &value, 1,
                        &value);
}

static void run_on_fiber_near(uintptr_t address, void (*work)(void))
{
    char *guard = mmap((void *)address, GUARD_BYTES + FIBER_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fiber = (wt_call_options){.stack = guard + GUARD_BYTES, .stack_size = FIBER_BYTES};
    assert_int_equal(mprotect(fiber.stack, FIBER_BYTES, PROT_READ | PROT_WRITE), 0);
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = fiber.stack, .ss_size = FIBER_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    swapcontext(&caller, &callee);
    munmap(guard, GUARD_BYTES + FIBER_BYTES);
}

static void run_on_fiber(void (*work)(void))
{
    run_on_fiber_near(0, work);
}

static void recurse_with_bounds(void)
{
    outcome = call_with(&fiber, "recurse");
}

static void recurse_without_bounds(void)
{
    outcome = call_with(NULL, "recurse");
}

static void visit_with_bounds(void)
{
    assert_ok(call_with(&fiber, "visit"));
}

static void recurse_on_fiber(void)
{
    run_on_fiber(recurse_with_bounds);
}

static void (*on_visit)(void);

static int32_t visit(wt_caller *caller, int32_t argument)
{
    (void)caller;
    on_visit();
    return argument;
}

static void open_plugin(void)
{
    w = open_world("embedding/plugin", DEFAULTS);
    assert_ok(wt_store_define_native(w.store, "host", "visit", "i:i", (wt_native *)visit, NULL));
    instantiate(&w);
}

/* `outer_frames` are those of the calls around the one that overflowed. */
static void assert_exhausted(size_t bytes, size_t outer_frames)
{
    assert_non_null(outcome);
    wt_backtrace trace = wt_error_backtrace(outcome);
    size_t depth = (size_t)call(w.instance, "depth", 0);
    assert_in_range(depth, bytes / LARGEST_FRAME, bytes / SMALLEST_FRAME);
    assert_int_equal(trace.count + trace.omitted, depth + 1 + outer_frames);
    assert_error(outcome, WT_ERROR_TRAP, "call stack exhausted");
    outcome = NULL;
}

TEST(a_guest_stays_within_its_fiber)
{
    open_plugin();
    recurse_on_fiber();
    assert_exhausted(FIBER_BYTES - FIBER_HEADROOM, 0);
    close_world(&w);
}

TEST(a_nested_call_inherits_the_fiber)
{
    open_plugin();
    on_visit = recurse_without_bounds;
    run_on_fiber(visit_with_bounds);
    assert_exhausted(FIBER_BYTES - FIBER_HEADROOM, 2);
    close_world(&w);
}

TEST(a_host_function_may_call_on_another_stack)
{
    open_plugin();
    on_visit = recurse_on_fiber;
    call(w.instance, "visit", 0);
    assert_exhausted(FIBER_BYTES - FIBER_HEADROOM, 2);
    close_world(&w);
}

TEST(an_unknown_stack_is_refused)
{
    open_plugin();
    run_on_fiber(recurse_without_bounds);
    assert_error(outcome, WT_ERROR_ARGUMENT, "own stack");
    assert_error(call_with(&fiber, "depth"), WT_ERROR_ARGUMENT, "own stack");
    close_world(&w);
}

TEST(a_store_limits_the_stack)
{
    open_plugin();
    for (size_t bytes = 16 << 10; bytes <= 1 << 20; bytes *= 8) {
        wt_store_set_limits(w.store, (wt_store_limits){.stack_bytes = bytes});
        recurse_without_bounds();
        assert_exhausted(bytes, 0);
    }
    wt_store_set_limits(w.store, (wt_store_limits){.stack_bytes = SIZE_MAX});
    recurse_on_fiber();
    assert_exhausted(FIBER_BYTES - FIBER_HEADROOM, 0);
    close_world(&w);
}

static size_t visits;

static void visit_again(void)
{
    visits++;
    wt_error *error = call_with(NULL, "visit");
    if (error)
        outcome = error;
}

TEST(nested_calls_share_the_limit)
{
    enum {
        LIMIT = 64 << 10
    };
    open_plugin();
    wt_store_set_limits(w.store, (wt_store_limits){.stack_bytes = LIMIT});
    on_visit = visit_again;
    visit_again();
    assert_error(outcome, WT_ERROR_TRAP, "call stack exhausted");
    assert_in_range(visits, 2, LIMIT / LARGEST_FRAME);
    close_world(&w);
}

static void call_f(void)
{
    outcome =
        wt_call_with(wt_instance_function(w.instance, wt_name_of("f")), &fiber, NULL, 0, NULL);
}

static void open_spelt(const char *sections)
{
    w = (world){.engine = new_engine(DEFAULTS)};
    assert_ok(wt_store_new(w.engine, &w.store));
    assert_ok(compile_hex(w.engine, &w.module, "%s", sections));
}

TEST(a_frame_larger_than_its_stacks_address_overflows)
{
    /* It returns at once, but the spill in its dead code takes a frame of 8 MB. */
    open_spelt(VOID_TYPE "03 (01 00) 07 (01 'f' 00 00) "
                         "0a (01 (01 01 7f 0f [1000000 41 00] 20 00 02 40 0b 00 0b))");
    instantiate(&w);
    run_on_fiber_near(1 << 20, call_f);
    assert_error(outcome, WT_ERROR_TRAP, "call stack exhausted");
    close_world(&w);
}

static wt_error *do_nothing(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller, (void)args, (void)results;
    return NULL;
}

static void ignore(void *data, const wt_hook_event *event)
{
    (void)data, (void)event;
}

TEST(the_widest_hooked_callback_fits_below_the_limit)
{
    char signature[1000 + 1 + 1000 + 1] = "";
    memset(signature, 'i', sizeof signature - 1);
    signature[1000] = ':';
    open_spelt("01 (02 60 00 00 60 #1000 [1000 7f] #1000 [1000 7f]) 02 (01 'host' 'wide' 00 01) "
               "03 (01 00) 07 (01 'f' 00 01) 0a (01 (00 [1000 41 00] 10 00 [1000 1a] 10 01 0b))");
    assert_ok(wt_store_define_callback(w.store, "host", "wide", signature, do_nothing, NULL));
    instantiate(&w);
    wt_hook *hook;
    assert_ok(
        wt_hook_module(w.module, &(wt_hook_callbacks){.enter = ignore, .leave = ignore}, &hook));
    run_on_fiber(call_f);
    assert_error(outcome, WT_ERROR_TRAP, "call stack exhausted");
    assert_ok(wt_hook_detach(hook));
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guest_stays_within_its_fiber),
        cmocka_unit_test(a_nested_call_inherits_the_fiber),
        cmocka_unit_test(a_host_function_may_call_on_another_stack),
        cmocka_unit_test(an_unknown_stack_is_refused),
        cmocka_unit_test(a_store_limits_the_stack),
        cmocka_unit_test(nested_calls_share_the_limit),
        cmocka_unit_test(a_frame_larger_than_its_stacks_address_overflows),
        cmocka_unit_test(the_widest_hooked_callback_fits_below_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
