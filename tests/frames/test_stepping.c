/* The proof of exactness: stops at every machine instruction of a run, walks the stack from the
 * signal's registers, and compares it with the shadow stack. */
#include <alloca.h>
#include <signal.h>
#include <stdio.h>

#include "jit/module/module.h"
#include "tests/frames/compare.h"
#include "tests/frames/coverage.h"
#include "tests/frames/far.h"
#include "tests/frames/hooked.h"
#include "tests/frames/scenarios.h"
#include "tests/hooks/ledger.h"

enum {
    SMALL_STACK_BYTES = 256 << 10,
    ENTRY_DEPTH = 2, /* wt_call() and its entry */
    STACK_PROBE_BYTES = 256,
    BYTES_TO_OVERFLOW = 2048,
    BYTES_TO_FAR_OVERFLOW = 60 << 10, /* half of it is the room that its wide calls ask for */
    /* Most of an interrupted run is spent making the error, the same way each time. So only one
     * in this many is stepped through that to its end. */
    WHOLE_INTERRUPTS_EVERY = 64,
};

static unsigned long total_steps, total_wrong;

/* The run that is being stepped. */
static struct run {
    shadow shadow;
    unsigned long steps, wrong;
    char first_wrong[256];
    bool uses_stale_pc;
    wt_error *error;
    int32_t result;

    unsigned long interrupt_at; /* counts steps from the first in wt_call(), which is 1 */
    unsigned long steps_in_call;
    bool was_requested_in_wasm, must_be_interrupted;
    const char *broken_promise;
} run;

static guest the_guest;
static struct sigaction engines_fault_action;

/* Saves time in runs with hooks: the host functions of probes and traps are not stepped through,
 * and interrupts come only between the entry's call and its return. */
static bool is_brisk;

static void judge(void)
{
    const shadow *s = &run.shadow;
    wt_registers registers = s->registers;
    if (run.uses_stale_pc)
        registers.pc = s->last.begin;
    difference found = compare_stacks(s, &registers);
    run.steps++;
    if (found.what && run.wrong++ == 0) {
        const shadow_frame *top = shadow_top(s);
        snprintf(run.first_wrong, sizeof run.first_wrong, "%s of %s, at step %lu in %s+%ld",
                 found.what, found.label, run.steps, s->in_host ? "host code" : top->label,
                 s->in_host ? 0 : (long)(s->registers.pc - top->code.begin));
    }
    if (!run.uses_stale_pc)
        coverage_note(s);
    if (s->lost)
        stepper_stop();
}

/* Without this, the first instruction of the trap would run before the next step. */
static void judge_forced_call(void *ucontext)
{
    wt_registers registers = wt_registers_from_context(ucontext);
    shadow_forced_call(&run.shadow, &registers);
    judge();
}

static void on_fault(int signal, siginfo_t *info, void *ucontext)
{
    engines_fault_action.sa_sigaction(signal, info, ucontext);
    judge_forced_call(ucontext);
    stepper_follow(ucontext);
}

static void interrupt(void *ucontext)
{
    shadow *s = &run.shadow;
    const shadow_frame *top = shadow_top(s);
    bool in_body = !s->in_host && top->kind == WT_CODE_FUNCTION &&
                   s->registers.fp == frame_record_below(top->sp_at_call);
    s->is_interrupted = true;
    run.was_requested_in_wasm = s->depth > 1;
    run.must_be_interrupted = wt_interrupt(ucontext);
    if (run.must_be_interrupted != in_body)
        run.broken_promise = "wt_interrupt() must return true just in the body of a function";
    if (run.must_be_interrupted)
        judge_forced_call(ucontext);
}

static void on_step(void *ucontext)
{
    shadow *s = &run.shadow;
    wt_registers registers = wt_registers_from_context(ucontext);
    shadow_step(s, &registers);
    judge();
    run.must_be_interrupted |= run.was_requested_in_wasm && s->move == MOVE_HOST_RETURN;
    if (!s->depth)
        return;
    if ((!is_brisk || s->depth > ENTRY_DEPTH) && ++run.steps_in_call == run.interrupt_at)
        interrupt(ucontext);
    bool host_handles_trap = s->in_host && shadow_top(s)->kind == WT_CODE_TRAP;
    bool host_runs_hooks = s->in_host && shadow_top(s)->kind == WT_CODE_PROBE;
    if (host_handles_trap && s->is_interrupted && run.interrupt_at % WHOLE_INTERRUPTS_EVERY)
        stepper_stop();
    else if (is_brisk && (host_handles_trap || host_runs_hooks))
        stepper_step_out(ucontext);
}

static void prepare(const scenario *plan)
{
    run = (struct run){
        .shadow = {.modules = {the_guest.main.module, the_guest.library}, .script = plan->script}};
}

static void step_through(const scenario *plan)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &engines_fault_action);
    wt_function *function = wt_instance_function(the_guest.main.instance, wt_name_of(plan->export));
    wt_value value = {.type = WT_I32, .i32 = plan->argument};
    stepper_start(on_step);
    run.error = wt_call(function, &value, 1, &value);
    stepper_stop();
    run.result = value.i32;
    if (!ledger_is_settled())
        run.broken_promise = "hooks must be left before wt_call() returns";
    sigaction(SIGSEGV, &engines_fault_action, NULL);
}

static void assert_stacks_were_right(const scenario *plan)
{
    total_steps += run.steps;
    total_wrong += run.wrong;
    const char *problem = run.shadow.lost ? run.shadow.lost : run.broken_promise;
    if (run.wrong)
        printf("# %s(%d): %lu wrong stacks, the first by its %s\n", plan->export, plan->argument,
               run.wrong, run.first_wrong);
    if (problem)
        printf("# %s(%d): at step %lu, %s\n", plan->export, plan->argument, run.steps, problem);
    assert_null(problem);
    assert_int_equal(run.wrong, 0);
}

static void assert_ran_as_planned(const scenario *plan)
{
    assert_stacks_were_right(plan);
    if (plan->error) {
        assert_string_equal(run.error ? wt_error_message(run.error) : "(no error)", plan->error);
        wt_error_free(run.error);
    } else {
        assert_ok(run.error);
        assert_int_equal(run.result, plan->result);
    }
    assert_null(run.shadow.script->label);
    assert_int_equal(run.shadow.depth, 0);
}

static void check(const scenario *plan)
{
    prepare(plan);
    step_through(plan);
    assert_ran_as_planned(plan);
}

static void step_through_each(const scenario *plans)
{
    const wt_engine_options modes[] = {DEFAULTS, EXPLICIT_CHECKS};
    for (size_t i = 0; i < WT_COUNT(modes); i++) {
        open_guest(&the_guest, modes[i]);
        for (const scenario *plan = plans; plan->export; plan++)
            check(plan);
        close_guest(&the_guest);
    }
}

TEST(stacks_are_exact_in_calls)
{
    step_through_each(calls);
}

TEST(stacks_are_exact_in_large_frames_loops_and_switches)
{
    step_through_each(bodies);
}

TEST(stacks_are_exact_in_exits_and_reentry)
{
    step_through_each(exits);
}

TEST(stacks_are_exact_in_traps)
{
    step_through_each(traps);
}

/* Steps through the plan with `bytes` less stack. Without a plan, says if any call still fits. */
__attribute__((noinline)) static bool run_lower(size_t bytes, const scenario *plan)
{
    volatile char *used = alloca(bytes + 1);
    *used = 0;
    wt_error *error = NULL;
    if (plan)
        step_through(plan);
    else
        error = try_call(the_guest.main.instance, "leaf", 0, NULL);
    bool fits = !error;
    wt_error_free(error);
    return fits;
}

/* Each step walks the whole stack, so the way down must be short. */
static void *step_near_the_limit(void *plan)
{
    size_t room = plan == &far_overflow ? BYTES_TO_FAR_OVERFLOW : BYTES_TO_OVERFLOW;
    size_t bytes = room;
    while (run_lower(bytes, NULL))
        bytes += STACK_PROBE_BYTES;
    run_lower(bytes - room, plan);
    return NULL;
}

static void check_overflow(const scenario *plan)
{
    prepare(plan);
    run_on_thread(SMALL_STACK_BYTES, step_near_the_limit, (void *)plan);
    assert_ran_as_planned(plan);
}

TEST(stacks_are_exact_in_stack_overflow)
{
    open_guest(&the_guest, DEFAULTS);
    for (const scenario *plan = overflows; plan->export; plan++)
        check_overflow(plan);
    close_guest(&the_guest);
}

static void assert_islands_are_thunk_ranges(const wt_module *module)
{
    const wt_code_segment *segment = &module->code;
    for (uint32_t i = 0; i < segment->islands.count; i++) {
        const wt_code_range *island = &segment->islands.items[i];
        uintptr_t base = (uintptr_t)segment->base;
        for (uint32_t at = island->begin; at < island->data_at; at++) {
            wt_place place;
            assert_true(wt_place_at(base + at, &place));
            assert_string_equal(label_of(&place), "[thunk]");
            assert_int_equal(place.machine_offset, at - island->begin);
        }
        const wt_code_range *before = wt_code_locate(base + island->begin - 1).range;
        assert_int_equal(wt_code_range_end(segment, before), island->begin);
    }
}

/* Detaches the hook, which must see one call in the first of the far calls. */
static void assert_far_hook_works(wt_hook *hook)
{
    unsigned long entered = ledger.events[WT_CALL_ENTERED];
    unsigned long returned = ledger.events[WT_CALL_RETURNED];
    const scenario *plan = far_calls;
    assert_int_equal(call(the_guest.main.instance, plan->export, plan->argument), plan->result);
    assert_ok(wt_hook_detach(hook));
    assert_int_equal(call(the_guest.main.instance, plan->export, plan->argument), plan->result);
    assert_int_equal(ledger.events[WT_CALL_ENTERED] - entered, 1);
    assert_int_equal(ledger.events[WT_CALL_RETURNED] - returned, 1);
    assert_int_equal(ledger.mistakes, 0);
}

/* The probes are at the module's start, and the wrappers at its end. */
static void assert_far_hooks_work(wt_module *module)
{
    static const char *const edges[][2] = {
        {"forwards", "backwards"}, {"backwards", "leaf"}, {"forwards", "leaf"}};
    wt_hook *hook = NULL;
    wt_hook_callbacks callbacks = ledger_callbacks();
    assert_ok(wt_hook_function(module, find_function(module, "backwards"), &callbacks, &hook));
    assert_far_hook_works(hook);
    for (size_t i = 0; i < WT_COUNT(edges); i++) {
        callbacks = ledger_callbacks();
        assert_ok(wt_hook_edge(module, find_function(module, edges[i][0]),
                               find_function(module, edges[i][1]), &callbacks, &hook));
        assert_far_hook_works(hook);
    }
}

TEST(stacks_are_exact_in_far_calls_and_jumps)
{
    bool has_thunks = stepper_traits() & TRAIT_THUNKS;
    the_guest = (guest){.main = open_far_world()};
    assert_int_equal(the_guest.main.module->code.islands.count > 0, has_thunks);
    assert_islands_are_thunk_ranges(the_guest.main.module);
    for (const scenario *plan = far_calls; plan->export; plan++) {
        check(plan);
        assert_int_equal(run.shadow.thunks > 0, has_thunks);
    }
    check_overflow(&far_overflow);
    assert_int_equal(run.shadow.thunks, has_thunks);
    assert_far_hooks_work(the_guest.main.module);
    close_guest(&the_guest);
}

static void interrupt_at_every_instruction(const scenario *plan)
{
    /* The first call also binds symbols and finds the stack. */
    assert_int_equal(call(the_guest.main.instance, plan->export, plan->argument), plan->result);
    unsigned long at = 0;
    unsigned long stopped = 0;
    do {
        prepare(plan);
        run.interrupt_at = ++at;
        step_through(plan);
        if (run.error || run.must_be_interrupted) {
            assert_stacks_were_right(plan);
            assert_error(run.error, WT_ERROR_INTERRUPTED, "interrupted");
            stopped++;
        } else {
            assert_ran_as_planned(plan);
        }
    } while (run.shadow.is_interrupted);
    printf("# interrupted at each of %lu instructions; %lu runs stopped early\n", at - 1, stopped);
    assert_true(stopped > 0);
}

TEST(a_run_can_be_interrupted_at_every_instruction)
{
    open_guest(&the_guest, DEFAULTS);
    interrupt_at_every_instruction(&tour);
    close_guest(&the_guest);
}

static unsigned long events_from_probes(void)
{
    return ledger.events[WT_CALL_ENTERED] + ledger.events[WT_CALL_RETURNED];
}

TEST(stacks_are_exact_in_the_host_code_of_hooks)
{
    open_hooked_guest(&the_guest, HOOKED_MODULES);
    check(&one_edge);
    assert_int_equal(run.shadow.probes, 4);
    close_hooked_guest(&the_guest);
}

TEST(stacks_are_exact_with_hooks_on)
{
    const scenario *const lists[] = {calls, bodies, traps, exits}; /* the last grows the memory */
    for (hooking how = 0; how < HOOKINGS; how++) {
        open_hooked_guest(&the_guest, how);
        for (size_t i = 0; i < WT_COUNT(lists); i++) {
            for (const scenario *plan = lists[i]; plan->export; plan++) {
                unsigned long before = events_from_probes();
                check(plan);
                if (how == HOOKED_MODULES)
                    assert_int_equal(events_from_probes() - before, run.shadow.probes);
            }
        }
        for (const scenario *plan = overflows; plan->export; plan++)
            check_overflow(plan);
        check(&one_edge);
        assert_int_equal(run.shadow.wrappers, how != HOOKED_MODULES);
        assert_int_equal(run.shadow.thunks, how == HOOKED_EDGES_THROUGH_THUNKS);
        close_hooked_guest(&the_guest);
    }
    assert_true(ledger.events[WT_CALL_UNWOUND] > 0);
}

TEST(a_hooked_run_can_be_interrupted_at_every_instruction)
{
    open_hooked_guest(&the_guest, HOOKED_MODULES);
    interrupt_at_every_instruction(&one_function);
    close_hooked_guest(&the_guest);
    open_hooked_guest(&the_guest, HOOKED_EDGES_THROUGH_THUNKS);
    interrupt_at_every_instruction(&one_edge);
    close_hooked_guest(&the_guest);
}

TEST(the_comparison_notices_a_pc_that_is_one_step_old)
{
    open_guest(&the_guest, DEFAULTS);
    prepare(&tour);
    run.uses_stale_pc = true;
    step_through(&tour);
    assert_ok(run.error);
    assert_null(run.shadow.lost);
    assert_true(run.wrong > 0);
    close_guest(&the_guest);
}

TEST(the_steps_covered_every_state)
{
    int missed = coverage_report();
    printf("# %lu steps, %lu wrong stacks\n", total_steps, total_wrong);
    assert_int_equal(missed, 0);
}

static int toggle_briskness(void **state)
{
    (void)state;
    is_brisk = !is_brisk;
    return 0;
}

#define BRISK_TEST(test) cmocka_unit_test_setup_teardown(test, toggle_briskness, toggle_briskness)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_are_exact_in_calls),
        cmocka_unit_test(stacks_are_exact_in_large_frames_loops_and_switches),
        cmocka_unit_test(stacks_are_exact_in_exits_and_reentry),
        cmocka_unit_test(stacks_are_exact_in_traps),
        cmocka_unit_test(stacks_are_exact_in_stack_overflow),
        cmocka_unit_test(stacks_are_exact_in_far_calls_and_jumps),
        cmocka_unit_test(a_run_can_be_interrupted_at_every_instruction),
        cmocka_unit_test(stacks_are_exact_in_the_host_code_of_hooks),
        BRISK_TEST(stacks_are_exact_with_hooks_on),
        BRISK_TEST(a_hooked_run_can_be_interrupted_at_every_instruction),
        cmocka_unit_test(the_comparison_notices_a_pc_that_is_one_step_old),
        cmocka_unit_test(the_steps_covered_every_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
