#include "tests/engine/fuzz/host.h"

#include <math.h>
#include <string.h>

uint64_t host_hash;

uint64_t to_word(wt_value value)
{
    if ((value.type == WT_F32 && isnan(value.f32)) || (value.type == WT_F64 && isnan(value.f64)))
        return UINT64_MAX;
    if (value.type == WT_V128) {
        uint64_t halves[2];
        memcpy(halves, value.v128, sizeof halves);
        return halves[0] + 3 * halves[1];
    }
    if (value.type == WT_I32 || value.type == WT_F32)
        return (uint32_t)value.i32;
    return value.type == WT_FUNCREF ? value.ref != NULL : (uint64_t)value.i64;
}

wt_value from_word(wt_type type, uint64_t word)
{
    wt_value value = {.type = type, .i64 = type == WT_FUNCREF ? 0 : (int64_t)word};
    if (type == WT_V128)
        memcpy(value.v128, (uint64_t[]){word, 5 * word}, sizeof value.v128);
    return value;
}

static void absorb(uint64_t word)
{
    host_hash = (host_hash ^ host_hash >> 29 ^ word) * 0x100000001b3 + 1;
}

static void absorb_all(const wt_value *args, size_t count)
{
    absorb(count);
    for (size_t i = 0; i < count; i++)
        absorb(to_word(args[i]));
}

static wt_value draw(wt_type type)
{
    absorb(0);
    if (type == WT_F32)
        return (wt_value){.type = type, .f32 = (uint16_t)host_hash};
    if (type == WT_F64)
        return (wt_value){.type = type, .f64 = (uint16_t)host_hash};
    return from_word(type, type == WT_EXTERNREF ? host_hash & 3 : host_hash);
}

/* The `data` of a callback holds its two counts. */
enum {
    COUNT_BITS = 16
};

static wt_error *callback(wt_caller *caller, const wt_value *args, wt_value *results)
{
    uintptr_t counts = (uintptr_t)wt_caller_data(caller);
    absorb_all(args, counts >> COUNT_BITS);
    for (size_t i = 0; i < (uint16_t)counts; i++)
        results[i] = draw(results[i].type);
    return NULL;
}

wt_error *define_callback(wt_store *store, const char *signature)
{
    uintptr_t params = strcspn(signature, ":");
    uintptr_t counts = params << COUNT_BITS | (strlen(signature) - params - 1);
    return wt_store_define_callback(store, "callback", signature, signature, callback,
                                    (void *)counts);
}

/* An exit must keep what wasm expects to be kept, so destroy all that C allows. */
#if __has_attribute(zero_call_used_regs)
#define NATIVE static __attribute__((zero_call_used_regs("all")))
#else
#define NATIVE static
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a parameter */
#define CALLER wt_caller *caller __attribute__((unused))
#define I32(x) ((wt_value){.type = WT_I32, .i32 = (x)})
#define I64(x) ((wt_value){.type = WT_I64, .i64 = (x)})
#define F32(x) ((wt_value){.type = WT_F32, .f32 = (x)})
#define F64(x) ((wt_value){.type = WT_F64, .f64 = (x)})
#define ABSORB(...) \
    absorb_all((wt_value[]){__VA_ARGS__}, sizeof((wt_value[]){__VA_ARGS__}) / sizeof(wt_value))

NATIVE void nothing(CALLER)
{
    absorb_all(NULL, 0);
}

NATIVE int32_t two_integers(CALLER, int32_t a, int64_t b)
{
    ABSORB(I32(a), I64(b));
    return draw(WT_I32).i32;
}

NATIVE float two_floats(CALLER, float a, double b)
{
    ABSORB(F32(a), F64(b));
    return draw(WT_F32).f32;
}

NATIVE int64_t many_integers(CALLER, int64_t a, int32_t b, int64_t c, int32_t d, int64_t e,
                             int32_t f, int64_t g, int32_t h)
{
    ABSORB(I64(a), I32(b), I64(c), I32(d), I64(e), I32(f), I64(g), I32(h));
    return draw(WT_I64).i64;
}

NATIVE double many_floats(CALLER, double a, float b, double c, float d, double e, float f, double g,
                          float h, double i, float j, int32_t k, int64_t l)
{
    ABSORB(F64(a), F32(b), F64(c), F32(d), F64(e), F32(f), F64(g), F32(h), F64(i), F32(j), I32(k),
           I64(l));
    return draw(WT_F64).f64;
}

NATIVE int32_t many_of_each(CALLER, int32_t a, double b, int64_t c, float d, int32_t e, double f,
                            int64_t g, float h, int32_t i, double j, int64_t k, float l, int32_t m,
                            double n, int64_t o, float p)
{
    ABSORB(I32(a), F64(b), I64(c), F32(d), I32(e), F64(f), I64(g), F32(h), I32(i), F64(j), I64(k),
           F32(l), I32(m), F64(n), I64(o), F32(p));
    return draw(WT_I32).i32;
}

wt_error *define_natives(wt_store *store)
{
    static const struct {
        const char *signature;
        wt_native *function;
    } natives[] = {
        {":", (wt_native *)nothing},
        {"iI:i", (wt_native *)two_integers},
        {"fF:f", (wt_native *)two_floats},
        {"IiIiIiIi:I", (wt_native *)many_integers},
        {"FfFfFfFfFfiI:F", (wt_native *)many_floats},
        {"iFIfiFIfiFIfiFIf:i", (wt_native *)many_of_each},
    };
    wt_error *error = NULL;
    for (size_t i = 0; i < sizeof natives / sizeof *natives && !error; i++)
        error = wt_store_define_native(store, "native", natives[i].signature, natives[i].signature,
                                       natives[i].function, NULL);
    return error;
}
