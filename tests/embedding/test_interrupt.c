/* wt_store_interrupt(). A guest that it fails to stop runs until the alarm ends the test. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wasmtrail/wasi.h>

#include "tests/api/harness.h"

enum {
    PATIENCE_SECONDS = 300,
    MEMORY_BYTES = 4 << 20
};

static world w, other;
static wt_wasi *wasi;
static sem_t has_begun;
static void (*on_visit)(wt_caller *caller);

static void begin(wt_caller *caller)
{
    (void)caller;
    sem_post(&has_begun);
}

static int32_t visit(wt_caller *caller, int32_t argument)
{
    on_visit(caller);
    return argument;
}

static world open_guest(wt_engine_options options)
{
    world guest = open_world("embedding/endless", options);
    assert_ok(wt_store_define_native(guest.store, "host", "begin", ":", (wt_native *)begin, NULL));
    assert_ok(
        wt_store_define_native(guest.store, "host", "visit", "i:i", (wt_native *)visit, NULL));
    if (!wasi)
        assert_ok(wt_wasi_new(NULL, &wasi));
    assert_ok(wt_wasi_define(wasi, guest.store));
    instantiate(&guest);
    return guest;
}

static void interrupt(wt_store *store)
{
    if (wt_store_interrupt(store))
        abort(); /* cmocka cannot fail a test from another thread */
}

static void *interrupt_once_begun(void *store)
{
    while (sem_wait(&has_begun) != 0)
        continue;
    interrupt(store);
    return NULL;
}

/* Calls an export of `w`, and has another thread interrupt `target` once. */
static wt_error *call_and_interrupt(const char *name, wt_store *target)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, interrupt_once_begun, target), 0);
    wt_error *error = try_call(w.instance, name, 0, NULL);
    pthread_join(thread, NULL);
    return error;
}

#define assert_interrupted(error) assert_error(error, WT_ERROR_INTERRUPTED, "interrupted")

TEST(one_request_stops_a_guest_wherever_it_is)
{
    static const char *const guests[] = {"sleep", "spin", "spin_in_calls", "spin_in_helpers"};
    w = open_guest(DEFAULTS);
    for (size_t i = 0; i < 10 * WT_COUNT(guests); i++) {
        const char *name = guests[i % WT_COUNT(guests)];
        wt_error *error = call_and_interrupt(name, w.store);
        assert_non_null(error);
        wt_backtrace trace = wt_error_backtrace(error);
        assert_string_equal(label_of(&trace.frames[trace.count - 1]), name);
        assert_interrupted(error);
    }
    /* No timer is left to end this sleep. */
    assert_int_equal(usleep(20 * 1000), 0);
    close_world(&w);
}

static void wait_for_signal(wt_caller *caller)
{
    assert_ok(wt_store_interrupt(w.store));
    assert_true(wt_caller_interrupted(caller));
    pause();
}

TEST(the_signal_repeats_for_a_host_that_blocks_after_it)
{
    w = open_guest(DEFAULTS);
    on_visit = wait_for_signal;
    assert_interrupted(try_call(w.instance, "visit", 0, NULL));
    close_world(&w);
}

static wt_instance *nested;

static void spin_nested(wt_caller *caller)
{
    (void)caller;
    assert_interrupted(try_call(nested, "spin", 0, NULL));
}

static void spin_nested_twice(wt_caller *caller)
{
    spin_nested(caller);
    spin_nested(caller);
    sem_trywait(&has_begun);
}

TEST(nested_calls_stop_too_even_if_the_host_ignores_that)
{
    w = open_guest(DEFAULTS);
    other = open_guest(DEFAULTS);
    on_visit = spin_nested_twice;
    nested = w.instance;
    assert_interrupted(call_and_interrupt("visit", w.store));
    nested = other.instance;
    assert_interrupted(call_and_interrupt("visit", w.store));
    close_world(&other);
    close_world(&w);
}

TEST(a_call_further_out_goes_on)
{
    w = open_guest(DEFAULTS);
    other = open_guest(DEFAULTS);
    on_visit = spin_nested;
    nested = other.instance;
    assert_ok(call_and_interrupt("visit", other.store));
    close_world(&other);
    close_world(&w);
}

static void unblock_signals(wt_caller *caller)
{
    (void)caller;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void interrupt_with_signals_blocked(wt_caller *caller)
{
    (void)caller;
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, SIGRTMIN + 6);
    pthread_sigmask(SIG_BLOCK, &ours, NULL);
    assert_ok(wt_store_interrupt(w.store));
}

TEST(a_request_never_reaches_a_later_call)
{
    w = open_guest(DEFAULTS);
    on_visit = interrupt_with_signals_blocked;
    call(w.instance, "visit", 0);
    assert_ok(wt_store_interrupt(w.store));
    on_visit = unblock_signals;
    call(w.instance, "visit", 0);
    close_world(&w);
}

static atomic_bool is_storming;

static void *storm(void *store)
{
    while (is_storming)
        interrupt(store);
    return NULL;
}

/* Requests to `other` land before, in and after its calls. None may touch the call around them. */
static void call_through_storm(wt_caller *caller)
{
    uint64_t seed = 1;
    for (int stopped = 0; stopped < 100;) {
        int32_t steps = 1 << next_random(&seed) % 12;
        wt_error *error = try_call(other.instance, "count_down", steps, NULL);
        if (error) {
            assert_interrupted(error);
            stopped++;
        }
        assert_false(wt_caller_interrupted(caller));
    }
}

TEST(requests_race_with_the_ends_of_calls)
{
    w = open_guest(DEFAULTS);
    other = open_guest(DEFAULTS);
    pthread_t thread;
    is_storming = true;
    assert_int_equal(pthread_create(&thread, NULL, storm, other.store), 0);
    on_visit = call_through_storm;
    call(w.instance, "visit", 0);
    is_storming = false;
    pthread_join(thread, NULL);
    assert_int_equal(call(other.instance, "count_down", 1 << 20), 1);
    assert_int_equal(usleep(20 * 1000), 0);
    close_world(&other);
    close_world(&w);
}

static int interrupt_in_child(void)
{
    alarm(PATIENCE_SECONDS);
    assert_interrupted(call_and_interrupt("spin", w.store));
    return 0;
}

TEST(a_forked_child_stops_its_own_calls)
{
    w = open_guest(DEFAULTS);
    call(w.instance, "count_down", 1);
    assert_int_equal(run_in_child(interrupt_in_child), 0);
    close_world(&w);
}

static volatile sig_atomic_t host_signals;

static void count_signal(int signal)
{
    (void)signal;
    host_signals++;
}

TEST(the_host_chooses_the_signal_and_keeps_its_own)
{
    int chosen = SIGRTMIN + 1;
    signal(chosen, count_signal);
    w = open_guest((wt_engine_options){.interrupt_signal = chosen});
    assert_interrupted(call_and_interrupt("spin", w.store));
    assert_int_equal(host_signals, 0);
    struct sigaction action;
    sigaction(chosen, NULL, &action);
    assert_true(action.sa_handler != count_signal && action.sa_flags & SA_ONSTACK);
    raise(chosen);
    pthread_sigqueue(pthread_self(), chosen, (union sigval){.sival_ptr = &action});
    assert_int_equal(host_signals, 2);
    close_world(&w);
    assert_error(wt_engine_new(&(wt_engine_options){.interrupt_signal = SIGINT}, &w.engine),
                 WT_ERROR_ARGUMENT, "real-time");
}

static uint8_t *memory_of(wt_instance *instance)
{
    wt_bytes memory;
    assert_true(wt_instance_memory(instance, wt_name_of("memory"), &memory));
    return memory.data;
}

static void interrupt_on_fault(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal, (void)info;
    mprotect(memory_of(w.instance), MEMORY_BYTES, PROT_READ | PROT_WRITE);
    wt_interrupt(ucontext);
}

/* The helper's first write faults, which interrupts it at a known point. */
static uint8_t *interrupt_helper(const char *name, int32_t argument)
{
    w = open_guest(DEFAULTS);
    uint8_t *memory = memory_of(w.instance);
    memset(memory + MEMORY_BYTES / 2, 7, MEMORY_BYTES / 2);
    mprotect(memory, MEMORY_BYTES, PROT_READ);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = interrupt_on_fault, .sa_flags = SA_SIGINFO},
              NULL);
    assert_interrupted(try_call(w.instance, name, argument, NULL));
    return memory;
}

TEST(bulk_operations_stop_between_chunks)
{
    uint8_t *memory = interrupt_helper("fill", 1);
    assert_true(memory[1] == 1 && memory[MEMORY_BYTES - 2] == 7);
    close_world(&w);
    memory = interrupt_helper("copy_to", 0);
    assert_int_equal(memory[MEMORY_BYTES / 2 - 1], 0);
    close_world(&w);
}

TEST(chunks_add_up_to_the_whole_operation)
{
    static uint8_t expected[MEMORY_BYTES];
    w = open_guest(DEFAULTS);
    uint8_t *memory = memory_of(w.instance);
    uint64_t seed = 1;
    for (size_t i = 0; i < MEMORY_BYTES; i++)
        memory[i] = expected[i] = (uint8_t)next_random(&seed);
    for (int32_t to = 97; to <= 103; to += 3) {
        call(w.instance, "copy_to", to);
        memmove(expected + to, expected + 100, 0x380001);
        assert_true(memcmp(memory, expected, MEMORY_BYTES) == 0);
    }
    call(w.instance, "fill", 9);
    memset(expected + 1, 9, MEMORY_BYTES - 2);
    assert_true(memcmp(memory, expected, MEMORY_BYTES) == 0);

    const uint32_t filled = 2500000;
    call(w.instance, "fill_and_shift_table", (int32_t)filled);
    wt_extern item;
    assert_true(wt_instance_export(w.instance, wt_name_of("table"), &item));
    for (uint32_t i = 0; i < wt_table_size(item.table); i++) {
        wt_value element;
        assert_ok(wt_table_get(item.table, i, &element));
        assert_int_equal(element.ref != NULL, i != 0 && i != 5 && i <= filled + 5);
    }
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_request_stops_a_guest_wherever_it_is),
        cmocka_unit_test(the_signal_repeats_for_a_host_that_blocks_after_it),
        cmocka_unit_test(nested_calls_stop_too_even_if_the_host_ignores_that),
        cmocka_unit_test(a_call_further_out_goes_on),
        cmocka_unit_test(a_request_never_reaches_a_later_call),
        cmocka_unit_test(requests_race_with_the_ends_of_calls),
        cmocka_unit_test(a_forked_child_stops_its_own_calls),
        cmocka_unit_test(the_host_chooses_the_signal_and_keeps_its_own),
        cmocka_unit_test(bulk_operations_stop_between_chunks),
        cmocka_unit_test(chunks_add_up_to_the_whole_operation),
    };
    sem_init(&has_begun, 0, 0);
    alarm(PATIENCE_SECONDS);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
