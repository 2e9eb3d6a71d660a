#include "tests/frames/guest.h"

static wt_instance *instance_of(const wt_caller *caller)
{
    return ((const guest *)wt_caller_data(caller))->main.instance;
}

static wt_error *slow(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    results[0].i32 = args[0].i32 + 10;
    return NULL;
}

static int32_t fast(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value + 20;
}

static wt_error *slow_many(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    results[0].i32 = args[0].i32;
    results[1].f64 = args[19].f32;
    results[2].i64 = args[9].i64;
    return NULL;
}

static int32_t fast_many(wt_caller *caller, int32_t a, int32_t b, int32_t c, int32_t d, int32_t e,
                         int32_t f, int32_t g, int32_t h, int32_t i, int32_t j)
{
    (void)caller;
    return a + b + c + d + e + f + g + h + i + j;
}

static wt_error *slow_nest(wt_caller *caller, const wt_value *args, wt_value *results)
{
    return try_call(instance_of(caller), "nest", args[0].i32, &results[0].i32);
}

static int32_t fast_nest(wt_caller *caller, int32_t value)
{
    wt_error *error = try_call(instance_of(caller), "nest", value, &value);
    if (error)
        wt_caller_fail(caller, error);
    return value;
}

static wt_error *slow_fail(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    (void)args;
    (void)results;
    return wt_error_new(WT_ERROR_SYSTEM, "the host failed");
}

static int32_t fast_fail(wt_caller *caller, int32_t value)
{
    wt_caller_fail(caller, slow_fail(caller, NULL, NULL));
    return value;
}

static int32_t recover(wt_caller *caller, int32_t value)
{
    wt_error_free(try_call(instance_of(caller), "load", -1, NULL));
    return value;
}

static void define_host(guest *g)
{
    static const struct {
        const char *field, *signature;
        wt_callback *callback;
        wt_native *native;
    } functions[] = {
        {"slow", "i:i", slow, NULL},
        {"slow_many", "iIiIiIiIiIFfFfFfFfFf:iFI", slow_many, NULL},
        {"slow_nest", "i:i", slow_nest, NULL},
        {"slow_fail", "i:i", slow_fail, NULL},
        {"fast", "i:i", NULL, (wt_native *)fast},
        {"fast_many", "iiiiiiiiii:i", NULL, (wt_native *)fast_many},
        {"fast_nest", "i:i", NULL, (wt_native *)fast_nest},
        {"fast_fail", "i:i", NULL, (wt_native *)fast_fail},
        {"recover", "i:i", NULL, (wt_native *)recover},
    };
    for (size_t i = 0; i < WT_COUNT(functions); i++) {
        const char *field = functions[i].field;
        const char *signature = functions[i].signature;
        wt_store *store = g->main.store;
        assert_ok(functions[i].native ? wt_store_define_native(store, "host", field, signature,
                                                               functions[i].native, g)
                                      : wt_store_define_callback(store, "host", field, signature,
                                                                 functions[i].callback, g));
    }
}

void open_guest(guest *g, wt_engine_options options)
{
    open_guest_in(g, new_engine(options));
}

void open_guest_in(guest *g, wt_engine *engine)
{
    g->main = (world){.engine = engine, .module = load_fixture(engine, "frames/stepping")};
    assert_ok(wt_store_new(engine, &g->main.store));
    g->library = load_fixture(g->main.engine, "frames/library");
    define_host(g);
    wt_instance *library = NULL;
    assert_ok(wt_instantiate(g->main.store, g->library, &library));
    assert_ok(wt_store_define_instance(g->main.store, "library", library));
    instantiate(&g->main);
}

void close_guest(guest *g)
{
    wt_module_release(g->library);
    close_world(&g->main);
}
