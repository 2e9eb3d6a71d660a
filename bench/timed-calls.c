/* Times one kind of call between the host and calls.wat, as peers/calls.mjs does on Node.js. */
#include <stdio.h>
#include <string.h>

#include "bench/host.h"

enum {
    CALLS = 20 * 1000 * 1000
};

static int32_t add_fast(wt_caller *caller, int32_t a, int32_t b)
{
    (void)caller;
    return a + b;
}

static wt_error *add_slow(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    results[0].i32 = args[0].i32 + args[1].i32;
    return NULL;
}

static int32_t count_in_host(wt_function *add)
{
    wt_value args[] = {{WT_I32, .i32 = 0}, {WT_I32, .i32 = 1}}, sum;
    for (int i = 0; i < CALLS; i++) {
        check(wt_call(add, args, 2, &sum));
        args[0].i32 = sum.i32;
    }
    return args[0].i32;
}

static int32_t count_in_wasm(wt_function *loop)
{
    wt_value calls = {WT_I32, .i32 = CALLS}, sum;
    check(wt_call(loop, &calls, 1, &sum));
    return sum.i32;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: timed-calls calls.wasm (export | fast | slow)");
    wt_engine *engine;
    wt_store *store;
    wt_module *module;
    wt_instance *instance;
    check(wt_engine_new(NULL, &engine));
    check(wt_store_new(engine, &store));
    check(wt_store_define_native(store, "host", "fast", "ii:i", (wt_native *)add_fast, NULL));
    check(wt_store_define_callback(store, "host", "slow", "ii:i", add_slow, NULL));
    check(wt_module_load(engine, argv[1], &module));
    check(wt_instantiate(store, module, &instance));

    wt_function *function = exported(instance, argv[2]);
    double start = now_seconds();
    int32_t sum =
        strcmp(argv[2], "export") == 0 ? count_in_host(function) : count_in_wasm(function);
    printf("{\"nanoseconds\":%f}\n", (now_seconds() - start) * 1e9 / CALLS);

    wt_store_free(store);
    wt_module_release(module);
    wt_engine_release(engine);
    return sum == CALLS ? EXIT_SUCCESS : EXIT_FAILURE;
}
