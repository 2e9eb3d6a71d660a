#include "tests/frames/scenarios.h"

/* clang-format off */
#define ENTER(label) {"[entry]", NULL, false}, {label, NULL, false}
#define CALL(label, from) {label, from, false}
#define HELPER(name) {"[native] " name, name, false}
#define TRAP(text, from) {"[trap] " text, from, false}
#define UNWIND TRAP("unwind", NULL)

#define RETURNS(export, argument, result, ...) {export, argument, result, NULL, {__VA_ARGS__}}
#define FAILS(export, argument, error, ...) {export, argument, 0, error, {__VA_ARGS__}}
/* For an export that traps by itself. */
#define TRAPS(export, argument, text, from) \
    FAILS(export, argument, text, ENTER(export), TRAP(text, from))

const scenario calls[] = {
    RETURNS("leaf", 1, 2, ENTER("leaf")),
    RETURNS("direct", 1, 5,
        ENTER("direct"),
            CALL("empty", "call#1"),
            CALL("middle", "call#2"),
                CALL("leaf", "call#1"),
                CALL("leaf", "call#2"),
            CALL("leaf", "call#3")),
    RETURNS("indirect", 1, 132,
        ENTER("indirect"),
            CALL("leaf", "call_indirect#1"),
            CALL("[import] host.slow", "call_indirect#2"),
            CALL("[import fast] host.fast", "call_indirect#3"),
            CALL("library_leaf", "call_indirect#4")),
    RETURNS("foreign", 1, 222,
        ENTER("foreign"),
            CALL("library_leaf", "call#1"),
            CALL("library_leaf", "call_indirect"),
            CALL("library_relay", "call#2"),
                CALL("[import fast] host.fast", "call"),
                CALL("leaf", "call_indirect")),
    RETURNS("stack_values", 1, 184,
        ENTER("stack_values"),
            CALL("spread", "call#1"),
            CALL("rotate", "call#2"),
                CALL("leaf", "call"),
            CALL("gather", "call#3"),
            CALL("spread", "call#4"),
            CALL("rotate", "call_indirect"),
                CALL("leaf", "call"),
            CALL("gather", "call#5"),
            CALL("spread", "call#6"),
            CALL("[import] host.slow_many", "call#7"),
            CALL("gather", "call#8"),
            CALL("[import fast] host.fast_many", "call#9")),
    {0},
};

const scenario bodies[] = {
    RETURNS("large", 1, 12,
        ENTER("large"),
            CALL("leaf", "call#1"),
            CALL("[import] host.slow", "call#2")),
    RETURNS("loops", 2, 1388,
        ENTER("loops"),
            CALL("leaf", "call"), CALL("leaf", "call"), CALL("leaf", "call"), CALL("leaf", "call")),
    RETURNS("switch", 12, 3221,
        ENTER("switch"),
            CALL("leaf", "call")),
    {0},
};

const scenario exits[] = {
    RETURNS("imports", 1, 31,
        ENTER("imports"),
            CALL("[import] host.slow", "call#1"),
            CALL("[import fast] host.fast", "call#2")),
    RETURNS("vectors", 1, 21 + 2 * 1 + 2 * 4 + 40 + 400,
        ENTER("vectors"),
            CALL("double", "call#1"),
                CALL("[import] host.slow", "call"),
            CALL("[import fast] host.fast", "call#2"),
            HELPER("memory.grow")),
    RETURNS("reexported", 1, 11, ENTER("[import] host.slow")),
    RETURNS("helpers", 1, 'a',
        ENTER("helpers"),
            HELPER("memory.init"), HELPER("memory.copy"), HELPER("memory.fill"),
            HELPER("table.init"), HELPER("table.copy"), HELPER("table.fill"),
            HELPER("table.grow"), HELPER("memory.grow"),
            HELPER("data.drop"), HELPER("elem.drop"), HELPER("ref.func")),
    RETURNS("nest", 8 + 4, 64 / 8 + 4,
        ENTER("nest"), CALL("[import fast] host.fast_nest", "call#2"),
            ENTER("nest"), CALL("[import] host.slow_nest", "call#1"),
                ENTER("nest"), CALL("[import fast] host.fast_nest", "call#2"),
                    ENTER("nest"), CALL("[import] host.slow_nest", "call#1"),
                        ENTER("nest"),
                    CALL("leaf", "call#3"),
                CALL("leaf", "call#3"),
            CALL("leaf", "call#3"),
        CALL("leaf", "call#3")),
    FAILS("nest", 2, "integer divide by zero",
        ENTER("nest"), CALL("[import fast] host.fast_nest", "call#2"),
            ENTER("nest"), CALL("[import] host.slow_nest", "call#1"),
                ENTER("nest"), TRAP("integer divide by zero", "i32.div_u"),
            UNWIND,
        UNWIND),
    FAILS("fail", 0, "the host failed",
        ENTER("fail"), CALL("[import] host.slow_fail", "call#2"), UNWIND),
    FAILS("fail", 1, "the host failed",
        ENTER("fail"), CALL("[import fast] host.fast_fail", "call#1"), UNWIND),
    RETURNS("survive", 1, 2,
        ENTER("survive"),
            CALL("[import fast] host.recover", "call#1"),
                ENTER("load"), TRAP("out of bounds memory access", "i32.load#2"),
            CALL("leaf", "call#2")),
    {0},
};

const scenario traps[] = {
    FAILS("unreachable", 0, "unreachable",
        ENTER("unreachable"), CALL("leaf", "call"), TRAP("unreachable", "unreachable")),
    TRAPS("divide", 0, "integer divide by zero", "i32.div_s#2"),
    TRAPS("divide", -1, "integer overflow", "i32.div_s#2"),
    TRAPS("convert", 0x7fc00000, "invalid conversion to integer", "i32.trunc_f32_s"),
    TRAPS("convert", 0x7f000000, "integer overflow", "i32.trunc_f32_s"),
    TRAPS("load", 65530, "out of bounds memory access", "i32.load#2"),
    FAILS("store", -1, "out of bounds memory access",
        ENTER("store"), CALL("leaf", "call"), TRAP("out of bounds memory access", "i64.store")),
    FAILS("foreign_load", 65536, "out of bounds memory access",
        ENTER("foreign_load"),
            CALL("library_load", "call"), TRAP("out of bounds memory access", "i32.load")),
    FAILS("bad_fill", 1, "out of bounds memory access",
        ENTER("bad_fill"), HELPER("memory.fill"), UNWIND),
    TRAPS("table_get", 8, "out of bounds table access", "table.get"),
    TRAPS("dispatch", 8, "undefined element", "call_indirect"),
    TRAPS("dispatch", 7, "uninitialized element", "call_indirect"),
    /* The callee checks the signature, and gives its place on the stack to the trap. */
    FAILS("dispatch", 4, "indirect call type mismatch",
        ENTER("dispatch"),
            CALL("rotate", "call_indirect"), TRAP("indirect call type mismatch", NULL)),
    FAILS("dispatch", 5, "indirect call type mismatch",
        ENTER("dispatch"),
            CALL("[import] host.slow_many", "call_indirect"),
            TRAP("indirect call type mismatch", NULL)),
    {0},
};

const scenario overflows[] = {
    FAILS("overflow", 0, "call stack exhausted",
        ENTER("overflow"),
            CALL("recurse", "call"), {"recurse", "call", .repeats = true},
            TRAP("call stack exhausted", NULL)),
    TRAPS("large", 1, "call stack exhausted", NULL),
    {0},
};

const scenario tour =
    RETURNS("tour", 8, 174,
        ENTER("tour"),
            CALL("[import fast] host.fast_nest", "call#1"),
                ENTER("nest"),
            CALL("spread", "call#2"),
            CALL("rotate", "call#3"),
                CALL("leaf", "call"),
            CALL("gather", "call#4"),
            CALL("library_leaf", "call_indirect"),
            CALL("[import] host.slow", "call#5"),
            CALL("leaf", "call#6"));

const scenario one_function = RETURNS("leaf", 1, 2, ENTER("leaf"));
const scenario one_edge = RETURNS("store", 0, 0, ENTER("store"), CALL("leaf", "call"));

const scenario far_calls[] = {
    RETURNS("forwards", 1, 24,
        ENTER("forwards"),
            CALL("backwards", "call#1"),
                CALL("leaf", "call#1"),
                CALL("[import fast] host.fast", "call#2"),
                HELPER("memory.grow"),
            CALL("leaf", "call#2")),
    RETURNS("crowded", 0, 34,
        ENTER("crowded"),
            CALL("spread", "call#1"),
            CALL("relay", "call#2"),
                CALL("[import] host.ends", "call")),
    TRAPS("unreachable", 0, "unreachable", "unreachable"),
    FAILS("mismatch", 0, "indirect call type mismatch",
        ENTER("mismatch"),
            CALL("relay", "call_indirect"), TRAP("indirect call type mismatch", NULL)),
    {0},
};

const scenario far_overflow =
    FAILS("overflow", 0, "call stack exhausted",
        ENTER("overflow"),
            CALL("recurse", "call"), {"recurse", "call", .repeats = true},
            TRAP("call stack exhausted", NULL));
/* clang-format on */
