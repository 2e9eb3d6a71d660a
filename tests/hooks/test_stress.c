/* Eight threads run wasm, and load and free modules, while two others toggle sampling and hooks
 * of every kind. The environment's TOGGLES says how often. */
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wasmtrail/profiler.h>

#include "jit/api/engine.h"
#include "jit/module/module.h"
#include "tests/api/harness.h"
#include "tests/hooks/ledger.h"

enum {
    WORKERS = 8,
    TOGGLERS = 2,
    HOOKS_PER_TOGGLER = 4,
    DEFAULT_TOGGLES = 200,
    SAMPLER_HZ = 4000,
    ROUNDS = 5,
    MAX_ROUNDS = 40,
    RUNS_PER_PLUGIN = 8,
    TOGGLES_PER_FORK = 10,
    CHILD_PATIENCE_SECONDS = 120,
};

static wt_engine *engine;
static wt_module *shared;
static uint8_t *original_code;
static size_t original_size;

typedef struct worker {
    pthread_t thread;
    uint64_t seed;
    wt_store *store;
    wt_instance *instance;
} worker;

static worker workers[WORKERS], togglers[TOGGLERS];
static atomic_long toggles_left;
static atomic_ulong runs, plugins, sampled_stacks;

/* Only the main thread may fail a test. */
static _Atomic(const char *) broken;
#define require(condition) ((condition) ? (void)0 : (void)(broken = #condition))

static bool succeeds(wt_error *error)
{
    if (error)
        printf("# %s\n", wt_error_message(error));
    wt_error_free(error);
    return !error;
}

static bool is_emulated(void)
{
    const char *emulator = getenv("EMULATOR");
    return emulator && *emulator;
}

/* Running wasm */

static bool returns(wt_instance *instance, const char *name, int32_t argument, int32_t expected)
{
    int32_t result = 0;
    return succeeds(try_call(instance, name, argument, &result)) && result == expected;
}

static bool traps(wt_instance *instance, const char *name, int32_t argument, const char *message)
{
    wt_error *error = try_call(instance, name, argument, NULL);
    bool is_right = error && strcmp(wt_error_message(error), message) == 0;
    wt_error_free(error);
    return is_right;
}

/* Lets the other threads have their turn in mid-call, and traps in a nested activation. */
static wt_error *slow(wt_caller *caller, const wt_value *args, wt_value *results)
{
    const worker *self = wt_caller_data(caller);
    usleep(100);
    require(traps(self->instance, "fail", 0, "integer divide by zero"));
    results[0].i32 = args[0].i32 + 1;
    return NULL;
}

static int32_t fast(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value + 10;
}

static wt_store *new_store(worker *self)
{
    wt_store *store = NULL;
    require(
        succeeds(wt_store_new(engine, &store)) &&
        succeeds(wt_store_define_callback(store, "host", "slow", "i:i", slow, self)) &&
        succeeds(wt_store_define_native(store, "host", "fast", "i:i", (wt_native *)fast, self)));
    return store;
}

static void run_shared(worker *self)
{
    int32_t n = (int32_t)(next_random(&self->seed) % 32);
    require(returns(self->instance, "triangle", n, n * (n + 1) / 2));
    require(returns(self->instance, "mix", n, 4 * n + 11));
    require(returns(self->instance, "table", n, 4 * n + 10));
    require(traps(self->instance, "fail", -1, "out of bounds memory access"));
    require(ledger_is_settled());
    runs++;
}

/* A module of its own, with a hook of its own. */
static void run_plugin(worker *self)
{
    wt_module *module = load_fixture(engine, "hooks/guest");
    wt_store *store = new_store(self);
    wt_instance *instance = NULL;
    wt_hook *hook = NULL;
    wt_hook_callbacks callbacks = ledger_callbacks();
    require(succeeds(wt_hook_edge(module, find_function(module, "narrow"),
                                  find_function(module, "wide"), &callbacks, &hook)));
    require(succeeds(wt_instantiate(store, module, &instance)) &&
            returns(instance, "narrow", 40, 44) && returns(instance, "around", 1, 24));
    wt_store_free(store);
    wt_module_release(module);
    require(succeeds(wt_hook_detach(hook)));
    plugins++;
}

/* Or, with few cores, the workers would leave the togglers little time. */
static void wait_for_a_toggle(long seen)
{
    while (toggles_left == seen && seen > 0 && !broken)
        usleep(500);
}

static void *work(void *self)
{
    do {
        for (int i = 0; i < RUNS_PER_PLUGIN; i++) {
            long seen = toggles_left;
            run_shared(self);
            wait_for_a_toggle(seen);
        }
        run_plugin(self);
    } while (toggles_left > 0 && !broken);
    return NULL;
}

/* Toggling */

static wt_error *attach_any(uint64_t *seed, wt_hook **hook)
{
    static const struct {
        const char *caller, *call, *callee;
    } calls[] = {
        {"triangle", "call", "triangle"}, {"mix", "call#1", "double"},
        {"mix", "call#2", "slow"},        {"mix", "call#4", "ends"},
        {"table", "call", "double"},      {"table", "call_indirect#2", "fast"},
        {"fail", "call#1", "divide"},     {"fail", "call#2", "load"},
    };
    size_t i = next_random(seed) % WT_COUNT(calls);
    uint32_t caller = find_function(shared, calls[i].caller);
    uint32_t callee = find_function(shared, calls[i].callee);
    wt_hook_callbacks callbacks = ledger_callbacks();
    switch (next_random(seed) % 5) {
    case 0:
        return wt_hook_engine(engine, &callbacks, hook);
    case 1:
        return wt_hook_module(shared, &callbacks, hook);
    case 2:
        return wt_hook_function(shared, callee, &callbacks, hook);
    case 3:
        return wt_hook_edge(shared, caller, callee, &callbacks, hook);
    default:
        return wt_hook_call_site(shared, find_instruction(shared, caller, calls[i].call),
                                 &callbacks, hook);
    }
}

static wt_error *discard(void *data, const void *bytes, size_t size)
{
    (void)data;
    (void)bytes;
    (void)size;
    return NULL;
}

/* So a sampler is often stopped by another thread than the one that started it. */
static void toggle_sampling(bool may_start, uint64_t random)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static wt_sampler *sampler;
    static wt_sampler_options options = {.write = discard, .hz = SAMPLER_HZ};
    pthread_mutex_lock(&lock);
    if (sampler) {
        wt_sampler_stats stats;
        require(succeeds(wt_sampler_stop(sampler, &stats)));
        require(stats.cut == 0 || options.native_frames); /* the host's may be out of reach */
        sampled_stacks += stats.stacks;
        sampler = NULL;
    } else if (may_start) {
        options.wall = random % 2;
        /* Under an emulator, naming them anew for each recording takes seconds. */
        options.native_frames = random / 2 % 4 == 0 && !is_emulated();
        require(succeeds(wt_sampler_start(&options, &sampler)));
    }
    pthread_mutex_unlock(&lock);
}

static void wait_for_a_run(unsigned long seen)
{
    while (runs == seen && toggles_left > 0 && !broken)
        usleep(100);
}

static void *toggle(void *data)
{
    worker *self = data;
    wt_hook *hooks[HOOKS_PER_TOGGLER] = {0};
    for (unsigned long seen = runs; toggles_left-- > 0 && !broken; seen = runs) {
        wt_hook **hook = &hooks[next_random(&self->seed) % HOOKS_PER_TOGGLER];
        wt_hook *attached = *hook;
        *hook = NULL;
        require(succeeds(attached ? wt_hook_detach(attached) : attach_any(&self->seed, hook)));
        toggle_sampling(true, next_random(&self->seed));
        wait_for_a_run(seen);
    }
    toggle_sampling(false, 0);
    for (int i = 0; i < HOOKS_PER_TOGGLER; i++)
        require(succeeds(wt_hook_detach(hooks[i])));
    return NULL;
}

/* Rounds */

static long toggle_count(void)
{
    const char *wanted = getenv("TOGGLES");
    return wanted ? strtol(wanted, NULL, 10) : DEFAULT_TOGGLES;
}

static void begin(wt_engine_options options, uint32_t direct_reach)
{
    engine = new_engine(options);
    engine->direct_reach = direct_reach;
    shared = load_fixture(engine, "hooks/busy");
    original_size = shared->code.size;
    original_code = memcpy(malloc(original_size), shared->code.base, original_size);
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){.seed = i, .store = new_store(&workers[i])};
        assert_ok(wt_instantiate(workers[i].store, shared, &workers[i].instance));
    }
    for (int i = 0; i < TOGGLERS; i++)
        togglers[i].seed = WORKERS + i;
}

static void end(void)
{
    for (int i = 0; i < WORKERS; i++)
        wt_store_free(workers[i].store);
    free(original_code);
    wt_module_release(shared);
    wt_engine_release(engine);
}

static void start_round(long toggles, int worker_count)
{
    toggles_left = toggles;
    for (int i = 0; i < worker_count; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < TOGGLERS; i++)
        assert_int_equal(pthread_create(&togglers[i].thread, NULL, toggle, &togglers[i]), 0);
}

static void finish_round(int worker_count)
{
    for (int i = 0; i < TOGGLERS; i++)
        pthread_join(togglers[i].thread, NULL);
    for (int i = 0; i < worker_count; i++)
        pthread_join(workers[i].thread, NULL);
    assert_string_equal(broken ? broken : "", "");
    assert_int_equal(ledger.mistakes, 0);
    assert_int_equal(ledger.unreleased, 0);
    assert_memory_equal(shared->code.base, original_code, original_size);
}

/* AddressSanitizer has a heap of its own. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_bytes(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* qemu-user never reuses an address, so there the code map keeps gaining nodes. Only code counts.
 */
static size_t mapping_count(void)
{
    const char *wanted = is_emulated() ? " r-xp " : "\n";
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    size_t count = 0;
    for (char line[PATH_MAX]; fgets(line, sizeof line, maps);)
        count += strstr(line, wanted) != NULL;
    fclose(maps);
    return count;
}

static bool has_seen_all(void)
{
    for (size_t state = 0; state < WT_COUNT(ledger.events); state++)
        if (!ledger.events[state])
            return false;
    return sampled_stacks > 0;
}

/* Wrappers, the code map and the C library's caches grow now and then, but a leak grows always. */
static void stress(wt_engine_options options, uint32_t direct_reach)
{
    size_t heap = 0, mappings = 0;
    bool heap_stood_still = false, mappings_stood_still = false;
    ledger = (struct ledger){0};
    runs = plugins = sampled_stacks = 0;
    begin(options, direct_reach);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (round >= ROUNDS && heap_stood_still && mappings_stood_still && has_seen_all())
            break;
        start_round(toggle_count() / ROUNDS, WORKERS);
        finish_round(WORKERS);
        heap_stood_still |= heap_bytes() <= heap;
        mappings_stood_still |= mapping_count() <= mappings;
        mappings = mapping_count();
        heap = heap_bytes();
        printf("# %lu runs, %lu plugins, %lu hooked calls, %lu stacks; %zu bytes, %zu mappings\n",
               runs, plugins, ledger.events[WT_CALL_ENTERED], sampled_stacks, heap, mappings);
        fflush(stdout);
    }
    end();
    assert_true(heap_stood_still);
    assert_true(mappings_stood_still);
    assert_true(has_seen_all());
}

TEST(hooks_are_toggled_under_running_threads)
{
    stress(DEFAULTS, 0);
}

TEST(thunks_are_turned_under_running_threads)
{
    stress(EXPLICIT_CHECKS, 1);
}

/* Uses the last worker's store, which no thread has. */
static int work_in_child(void)
{
    worker *self = &workers[WORKERS - 1];
    alarm(CHILD_PATIENCE_SECONDS);
    wt_hook *hook = NULL;
    wt_hook_callbacks callbacks = ledger_callbacks();
    unsigned long entered = ledger.events[WT_CALL_ENTERED];
    require(succeeds(wt_hook_module(shared, &callbacks, &hook)));
    run_shared(self);
    require(ledger.events[WT_CALL_ENTERED] > entered);
    require(succeeds(wt_hook_detach(hook)));
    run_plugin(self);
    return broken || ledger.mistakes;
}

TEST(a_child_that_is_forked_amid_toggles_can_run_and_toggle)
{
    /* A child may inherit the lock of AddressSanitizer's own allocator. */
    if (__sanitizer_get_current_allocated_bytes)
        skip();
    begin(EXPLICIT_CHECKS, 0);
    start_round(LONG_MAX, WORKERS - 1);
    int status = 0;
    for (long i = 0; i < toggle_count() / TOGGLES_PER_FORK && status == 0; i++) {
        wait_for_a_run(runs);
        status = run_in_child(work_in_child);
    }
    toggles_left = 0;
    finish_round(WORKERS - 1);
    end();
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First, since qemu-user forks slowly once a memory has had guard pages. */
        cmocka_unit_test(a_child_that_is_forked_amid_toggles_can_run_and_toggle),
        cmocka_unit_test(hooks_are_toggled_under_running_threads),
        cmocka_unit_test(thunks_are_turned_under_running_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
