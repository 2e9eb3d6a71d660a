/* v128 values between the host and a guest. */
#include "tests/api/binary.h"

enum {
    LANES = 16,
    MANY = 12
};

static world w;
static wt_value received[MANY];

static wt_error *reverse(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    memcpy(received, args, sizeof received);
    for (int i = 0; i < MANY; i++)
        results[i] = args[MANY - 1 - i];
    return NULL;
}

static wt_error *invert(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    for (int lane = 0; lane < LANES; lane++)
        results[0].v128[lane] = (uint8_t)~args[0].v128[lane];
    return NULL;
}

static void open_vectors(void)
{
    w = open_world("api/vectors", DEFAULTS);
    assert_ok(wt_store_define_callback(w.store, "host", "reverse", "vivvvvvvvfvv:vvfvvvvvvviv",
                                       reverse, NULL));
    assert_ok(wt_store_define_callback(w.store, "host", "invert", "v:v", invert, NULL));
    instantiate(&w);
}

static wt_function *exported(const char *name)
{
    return wt_instance_function(w.instance, wt_name_of(name));
}

static wt_value global(const char *name)
{
    wt_value value;
    assert_true(wt_instance_global(w.instance, wt_name_of(name), &value));
    return value;
}

/* A vector whose bytes count up. */
static wt_value ramp(int first, int step)
{
    wt_value value = {.type = WT_V128};
    for (int lane = 0; lane < LANES; lane++)
        value.v128[lane] = (uint8_t)(first + lane * step);
    return value;
}

static void assert_same(wt_value found, wt_value expected)
{
    assert_int_equal(found.type, expected.type);
    assert_memory_equal(found.v128, expected.v128, found.type == WT_V128 ? LANES : 4);
}

TEST(a_vector_passes_in_a_register_and_outlives_a_callback)
{
    open_vectors();
    wt_value argument = ramp(1, 1), result;
    assert_ok(wt_call(exported("subtract_inverse"), &argument, 1, &result));
    assert_same(result, ramp(3, 2)); /* x - ~x = 2x + 1 */
    close_world(&w);
}

TEST(many_vectors_pass_both_ways_on_the_stack)
{
    open_vectors();
    wt_value args[MANY], results[MANY];
    for (int i = 0; i < MANY; i++) {
        args[i] = ramp(i * LANES, 1);
        args[i].type = wt_function_signature(exported("reverse"))->params[i];
    }
    assert_ok(wt_call(exported("reverse"), args, MANY, results));
    for (int i = 0; i < MANY; i++) {
        assert_same(received[i], args[i]);
        assert_same(results[i], args[MANY - 1 - i]);
    }
    close_world(&w);
}

TEST(globals_hold_whole_vectors)
{
    open_vectors();
    wt_value argument = ramp(200, 3);
    assert_same(global("variable"), ramp(0, 0));
    assert_ok(wt_call(exported("set"), &argument, 1, NULL));
    assert_same(global("variable"), argument);
    assert_same(global("constant"), ramp(0, 1));
    close_world(&w);
}

TEST(a_native_function_may_not_take_or_give_a_vector)
{
    open_vectors();
    const char *signatures[] = {"v:", ":v", "iFv:i"};
    for (size_t i = 0; i < WT_COUNT(signatures); i++) {
        assert_error(
            wt_store_define_native(w.store, "host", "f", signatures[i], (wt_native *)invert, NULL),
            WT_ERROR_ARGUMENT, "none of them a v128");
    }
    close_world(&w);
}

/* Taking a register for the result may copy one slot to another, which must not replace the
 * address. The last parameter is in a slot on any machine, and would be a good address. */
TEST(a_far_access_traps_under_any_register_pressure)
{
    static const char *const accesses[] = {
        "fd 00 00 #2147483648",                /* v128.load */
        "fd 06 00 #2147483648",                /* v128.load32x2_u */
        "fd 0a 00 #2147483648",                /* v128.load64_splat */
        "20 00 fd 12 fd 57 00 #2147483648 00", /* v128.load64_lane */
    };
    wt_value zeros[10];
    for (size_t i = 0; i < WT_COUNT(zeros); i++)
        zeros[i] = (wt_value){WT_I64, .i64 = 0};
    wt_engine *engine = new_engine(DEFAULTS);
    for (size_t i = 0; i < WT_COUNT(accesses); i++) {
        /* The numbers of vectors that fill the registers for operands. */
        for (const int *held = (const int[]){8, 9, 17, 18, 0}; *held; held++) {
            w = (world){0};
            assert_ok(wt_store_new(engine, &w.store));
            assert_ok(
                compile_hex(engine, &w.module,
                            "01 (01 60 0a [10 7e] 00) 03 (01 00) 05 (01 00 01) 07 (01 'f' 00 00) "
                            "0a (01 (00 [%d fd 0c [16 01]] [16 41 00] 20 09 41 00 %s 0f 0b))",
                            *held, accesses[i]));
            instantiate(&w);
            assert_error(wt_call(wt_instance_function(w.instance, wt_name_of("f")), zeros,
                                 WT_COUNT(zeros), NULL),
                         WT_ERROR_TRAP, "out of bounds");
            close_world(&w);
        }
    }
    wt_engine_release(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vector_passes_in_a_register_and_outlives_a_callback),
        cmocka_unit_test(many_vectors_pass_both_ways_on_the_stack),
        cmocka_unit_test(globals_hold_whole_vectors),
        cmocka_unit_test(a_native_function_may_not_take_or_give_a_vector),
        cmocka_unit_test(a_far_access_traps_under_any_register_pressure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
