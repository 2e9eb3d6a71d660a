/* Calls in both directions, and the ways in which they end early. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/api/harness.h"

enum {
    THREAD_STACK_BYTES = 256 << 10,
    PAGE_BYTES = 1 << 16
};

static world w;

static wt_error *reverse(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    for (int i = 0; i < 5; i++)
        results[i] = args[4 - i];
    return NULL;
}

static double sum(wt_caller *caller, int32_t a, int64_t b, float c, double d)
{
    (void)caller;
    return (double)(a + b) + c + d;
}

static int32_t do_nothing(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value;
}

static void open_host(wt_engine_options options, int32_t (*hook)(wt_caller *, int32_t))
{
    w = open_world("api/host", options);
    assert_ok(wt_store_define_callback(w.store, "host", "reverse", "iIfFe:eFfIi", reverse, NULL));
    assert_ok(wt_store_define_native(w.store, "host", "sum", "iIfF:F", (wt_native *)sum, NULL));
    assert_ok(wt_store_define_native(w.store, "host", "hook", "i:i", (wt_native *)hook, NULL));
    instantiate(&w);
}

static wt_function *exported(const char *name)
{
    return wt_instance_function(w.instance, wt_name_of(name));
}

static const wt_value samples[] = {
    {WT_I32, .i32 = -1},   {WT_I64, .i64 = 1LL << 40}, {WT_F32, .f32 = 0.5F},
    {WT_F64, .f64 = 0.25}, {WT_EXTERNREF, .ref = &w},
};

TEST(values_of_every_type_reach_the_host_and_come_back)
{
    open_host(DEFAULTS, do_nothing);
    wt_value results[WT_COUNT(samples)];
    assert_ok(wt_call(exported("reverse"), samples, WT_COUNT(samples), results));
    const wt_signature *signature = wt_function_signature(exported("reverse"));
    assert_int_equal(signature->result_count, WT_COUNT(samples));
    for (size_t i = 0; i < WT_COUNT(samples); i++) {
        const wt_value *sample = &samples[WT_COUNT(samples) - 1 - i];
        bool is_narrow = sample->type == WT_I32 || sample->type == WT_F32;
        assert_int_equal(signature->results[i], sample->type);
        assert_int_equal(results[i].type, sample->type);
        assert_memory_equal(&results[i].i64, &sample->i64, is_narrow ? 4 : 8);
    }

    assert_ok(wt_call(exported("sum"), samples, 4, results));
    assert_true(results[0].f64 == 0x1p40 - 0.25);
    close_world(&w);
}

TEST(wrong_arguments_are_refused)
{
    open_host(DEFAULTS, do_nothing);
    wt_value result;
    assert_error(wt_call(exported("sum"), samples, 3, &result), WT_ERROR_ARGUMENT,
                 "takes 4 arguments, not 3");
    assert_error(wt_call(exported("sum"), samples + 1, 4, &result), WT_ERROR_ARGUMENT,
                 "argument 1 must be i32, not i64");
    close_world(&w);
}

static int32_t grow_and_write(wt_caller *caller, int32_t pages)
{
    call(w.instance, "grow", pages);
    wt_bytes memory = wt_caller_memory(caller);
    memory.data[memory.size - 1] = 42;
    return (int32_t)memory.size - 1;
}

TEST(a_guest_sees_memory_that_grew_during_an_import)
{
    const wt_engine_options modes[] = {DEFAULTS, EXPLICIT_CHECKS};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        open_host(modes[i], grow_and_write);
        assert_int_equal(call(w.instance, "peek", 100), 42);
        assert_int_equal(call(w.instance, "grow", 0), 101);
        close_world(&w);
    }
}

/* `instruction` is as for find_instruction(), or NULL if the frame is not a function's. */
static void assert_frame(const wt_error *error, size_t index, const char *label,
                         const char *instruction)
{
    assert_non_null(error);
    wt_backtrace trace = wt_error_backtrace(error);
    assert_true(index < trace.count);
    const wt_place *place = &trace.frames[index];
    assert_string_equal(label_of(place), label);
    if (instruction) {
        assert_int_equal(place->function_index, find_function(place->module, label));
        assert_int_equal(place->offset,
                         find_instruction(place->module, place->function_index, instruction));
    }
}

TEST(a_backtrace_outlives_its_store_and_module)
{
    open_host(DEFAULTS, do_nothing);
    wt_error *error = try_call(w.instance, "descend", 1, NULL);
    close_world(&w);
    assert_frame(error, 0, "divide", "i32.div_u");
    assert_frame(error, 1, "descend", "call#2");
    assert_frame(error, 2, "descend", "call#1");
    assert_int_equal(wt_error_backtrace(error).count, 3);
    assert_error(error, WT_ERROR_TRAP, "integer divide by zero");
}

TEST(an_instance_works_after_a_trap)
{
    const wt_engine_options modes[] = {DEFAULTS, EXPLICIT_CHECKS};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        open_host(modes[i], do_nothing);
        wt_error *error = try_call(w.instance, "peek", PAGE_BYTES, NULL);
        assert_frame(error, 0, "peek", "i32.load8_u");
        assert_error(error, WT_ERROR_TRAP, "out of bounds memory access");
        assert_int_equal(call(w.instance, "grow", 1), 1);
        assert_int_equal(call(w.instance, "peek", PAGE_BYTES), 0);
        close_world(&w);
    }
}

static int32_t pass_on_error(wt_caller *caller, int32_t depth)
{
    wt_caller_fail(caller, try_call(w.instance, "descend", depth, NULL));
    return 0;
}

TEST(a_deep_backtrace_keeps_both_ends_across_the_host)
{
    open_host(DEFAULTS, pass_on_error);
    wt_error *error = try_call(w.instance, "call_hook", 1000, NULL);
    assert_frame(error, 0, "divide", "i32.div_u");
    wt_backtrace trace = wt_error_backtrace(error);
    assert_frame(error, trace.count - 2, "[import fast] host.hook", NULL);
    assert_frame(error, trace.count - 1, "call_hook", "call");
    assert_int_equal(trace.count + trace.omitted, 1 + 1001 + 2);
    assert_in_range(trace.omitted_at, 1, trace.count - 2);
    assert_error(error, WT_ERROR_TRAP, "integer divide by zero");
    close_world(&w);
}

static int32_t leave(wt_caller *caller, int32_t status)
{
    wt_caller_fail(caller, wt_error_exit((uint32_t)status));
    return 0;
}

TEST(a_host_functions_error_comes_out_of_the_call)
{
    open_host(DEFAULTS, leave);
    wt_error *error = try_call(w.instance, "spin", 7, NULL);
    assert_frame(error, 0, "[import fast] host.hook", NULL);
    assert_frame(error, 1, "spin", "call");
    assert_int_equal(wt_error_exit_status(error), 7);
    assert_error(error, WT_ERROR_EXIT, "status 7");
    close_world(&w);
}

static int32_t reenter(wt_caller *caller, int32_t value)
{
    wt_caller_fail(caller, try_call(w.instance, "call_hook", value, NULL));
    return 0;
}

static void *overflow_both_ways(void *errors)
{
    ((wt_error **)errors)[0] = try_call(w.instance, "descend", -1, NULL);
    ((wt_error **)errors)[1] = try_call(w.instance, "call_hook", 0, NULL);
    return NULL;
}

TEST(endless_recursion_traps_also_through_the_host_and_on_a_small_stack)
{
    open_host(DEFAULTS, reenter);
    wt_error *errors[4];
    overflow_both_ways(errors);
    run_on_thread(THREAD_STACK_BYTES, overflow_both_ways, errors + 2);
    for (size_t i = 0; i < WT_COUNT(errors); i++)
        assert_error(errors[i], WT_ERROR_TRAP, "call stack exhausted");
    close_world(&w);
}

static struct {
    pthread_t target;
    atomic_bool may_begin, may_end;
} interrupter;

static void on_signal(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    if (interrupter.may_begin)
        wt_interrupt(ucontext);
}

static void *keep_signalling(void *unused)
{
    for (; !interrupter.may_end; usleep(1000))
        pthread_kill(interrupter.target, SIGUSR1);
    return unused;
}

static int32_t begin_interrupting(wt_caller *caller, int32_t should_block)
{
    interrupter.may_begin = true;
    while (should_block && !wt_caller_interrupted(caller))
        pause();
    return 0;
}

TEST(another_thread_can_interrupt_a_loop_or_a_blocked_import)
{
    open_host(DEFAULTS, begin_interrupting);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, NULL);
    interrupter.target = pthread_self();
    for (int should_block = 0; should_block < 2; should_block++) {
        pthread_t thread;
        interrupter.may_begin = interrupter.may_end = false;
        assert_int_equal(pthread_create(&thread, NULL, keep_signalling, NULL), 0);
        wt_error *error = try_call(w.instance, "spin", should_block, NULL);
        interrupter.may_end = true;
        pthread_join(thread, NULL);

        if (should_block)
            assert_frame(error, 0, "[import fast] host.hook", NULL);
        assert_frame(error, wt_error_backtrace(error).count - 1, "spin", NULL);
        assert_error(error, WT_ERROR_INTERRUPTED, "interrupted");
        assert_int_equal(call(w.instance, "grow", 0), 1);
    }
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_every_type_reach_the_host_and_come_back),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(a_guest_sees_memory_that_grew_during_an_import),
        cmocka_unit_test(a_backtrace_outlives_its_store_and_module),
        cmocka_unit_test(an_instance_works_after_a_trap),
        cmocka_unit_test(a_deep_backtrace_keeps_both_ends_across_the_host),
        cmocka_unit_test(a_host_functions_error_comes_out_of_the_call),
        cmocka_unit_test(endless_recursion_traps_also_through_the_host_and_on_a_small_stack),
        cmocka_unit_test(another_thread_can_interrupt_a_loop_or_a_blocked_import),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
