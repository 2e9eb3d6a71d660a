#include "tests/frames/far.h"

#include "tests/api/binary.h"

enum {
    CROWD = 600 /* values, as spelt below */
};

/* clang-format off */
#define UNARY "00 "
#define CROWD_TO_ONE "01 "
#define NONE_TO_CROWD "02 "
#define CROWD_TO_CROWD "03 "

/* Each function has its index, name, type and body. 0 is host.fast and 1 is host.ends. */
#define NEAR_FUNCTIONS(X)                                                           \
    X(02, leaf,        UNARY,          "20 00 41 01 6a")                            \
    X(03, forwards,    UNARY,          "20 00 10 0f 10 02")                         \
    X(04, spread,      NONE_TO_CROWD,  "41 03 [598 41 00] 41 04")                   \
    X(05, crowded,     UNARY,          "10 04 10 10")                               \
    X(06, pass,        CROWD_TO_CROWD, "00")
#define FAR_FUNCTIONS(X)                                                            \
    X(0f, backwards,   UNARY,          "20 00 10 02 10 00 41 00 40 00 6a")          \
    X(10, relay,       CROWD_TO_ONE,   "[600 20 $] 10 01")                          \
    X(11, unreachable, UNARY,          "00")                                        \
    X(12, mismatch,    UNARY,          "20 00 41 00 11 00 00")                      \
    X(13, recurse,     CROWD_TO_ONE,   "[600 20 $] 10 13")                          \
    X(14, overflow,    UNARY,          "[600 20 00] 10 13")

#define AS_TYPE(index, name, type, body) type
#define AS_EXPORT(index, name, type, body) "'" #name "' 00 " #index " "
#define AS_BODY(index, name, type, body) "(00 " body " 0b) "

/* Eight fillers lie between, and never run. Each of their calls takes two bytes, and becomes
 * kilobytes of moves. The NOPs give each filler a batch of its own. */
static wt_module *compile(wt_engine *engine, size_t calls_per_filler)
{
    wt_module *module = NULL;
    assert_ok(compile_hex(engine, &module,
        "01 (04 60 01 7f 01 7f  60 ([600 7f]) 01 7f  60 00 ([600 7f])  60 ([600 7f]) ([600 7f]))"
        "02 (02 'host' 'fast' 00 " UNARY "'host' 'ends' 00 " CROWD_TO_ONE ")"
        "03 (#19 " NEAR_FUNCTIONS(AS_TYPE) "[8 " NONE_TO_CROWD "]" FAR_FUNCTIONS(AS_TYPE) ")"
        "04 (01 70 00 01) 05 (01 00 01)"
        "07 (#11 " NEAR_FUNCTIONS(AS_EXPORT) FAR_FUNCTIONS(AS_EXPORT) ")"
        "09 (01 00 41 00 0b 01 10)"
        "0a (#19 " NEAR_FUNCTIONS(AS_BODY)
            "[8 (00 10 04 [%zu 10 06] [32768 01] 0b)]" FAR_FUNCTIONS(AS_BODY) ")",
        calls_per_filler));
    return module;
}
/* clang-format on */

static size_t machine_bytes(wt_engine *engine, size_t calls_per_filler)
{
    wt_module *module = compile(engine, calls_per_filler);
    size_t bytes = wt_module_get_info(module).machine_bytes;
    wt_module_release(module);
    return bytes;
}

static uintptr_t address_of(const wt_module *module, const char *name)
{
    wt_function_code code;
    assert_true(wt_module_function_code(module, find_function(module, name), &code));
    return (uintptr_t)code.machine_code;
}

static int32_t fast(wt_caller *caller, int32_t value)
{
    (void)caller;
    return value + 20;
}

static wt_error *ends(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    results[0].i32 = args[0].i32 * 10 + args[CROWD - 1].i32;
    return NULL;
}

world open_far_world(void)
{
    world w = {.engine = new_engine(DEFAULTS)};
    /* Padding makes the measure rough, so aim a little beyond. */
    size_t bytes_per_call = machine_bytes(w.engine, 2) - machine_bytes(w.engine, 1);
    w.module = compile(w.engine, (FAR_BYTES + FAR_BYTES / 32) / bytes_per_call);
    assert_true(address_of(w.module, "backwards") - address_of(w.module, "leaf") > FAR_BYTES);

    char signature[CROWD + sizeof ":i"];
    memset(signature, 'i', CROWD);
    memcpy(signature + CROWD, ":i", sizeof ":i");
    assert_ok(wt_store_new(w.engine, &w.store));
    assert_ok(wt_store_define_native(w.store, "host", "fast", "i:i", (wt_native *)fast, NULL));
    assert_ok(wt_store_define_callback(w.store, "host", "ends", signature, ends, NULL));
    instantiate(&w);
    return w;
}
