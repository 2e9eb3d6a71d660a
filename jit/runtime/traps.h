/* Traps, and how they and a host function's errors reach the caller of wt_call().
 *
 * Nothing jumps out of host code. Whatever fails records an error in the activation and returns;
 * the exit that it returns to then calls the unwinding trap range. */
#ifndef WT_JIT_RUNTIME_TRAPS_H
#define WT_JIT_RUNTIME_TRAPS_H

#include <wasmtrail/error.h>

#include "frames/activation.h"

#define WT_TRAPS(X)                                        \
    X(UNREACHABLE, "unreachable")                          \
    X(MEMORY_BOUNDS, "out of bounds memory access")        \
    X(TABLE_BOUNDS, "out of bounds table access")          \
    X(UNDEFINED_ELEMENT, "undefined element")              \
    X(NULL_ELEMENT, "uninitialized element")               \
    X(SIGNATURE, "indirect call type mismatch")            \
    X(DIVIDE_BY_ZERO, "integer divide by zero")            \
    X(INTEGER_OVERFLOW, "integer overflow")                \
    X(INVALID_CONVERSION, "invalid conversion to integer") \
    X(STACK_OVERFLOW, "call stack exhausted")              \
    X(INTERRUPTED, "interrupted")                          \
    X(UNWIND, "unwind") /* for an error that the host raised */

#define WT_AS_ENUM(name, text) WT_TRAP_##name,
typedef enum wt_trap {
    WT_TRAPS(WT_AS_ENUM) WT_TRAP_COUNT
} wt_trap;
#undef WT_AS_ENUM

extern const char *const wt_trap_texts[WT_TRAP_COUNT];

enum {
    WT_NO_TIMER = -1
};

/* Every activation of wasm code is one of these. */
typedef struct wt_invocation {
    wt_activation activation;
    wt_error *error;
    wt_store *store;
    /* The handler of wt_store_interrupt()'s signal sets these. */
    volatile int repeater; /* the kernel's id of a timer, or WT_NO_TIMER */
    volatile bool is_stop_target;
} wt_invocation;

wt_error *wt_trap_error(wt_trap trap);

/* Takes the error, and has the innermost exit unwind. The first error wins. */
void wt_raise(wt_error *error);

/* What every trap range calls before it unwinds. */
void wt_handle_trap(wt_trap trap);

/* Turns faults in a memory's guard region into traps, for the rest of the process's life. */
WT_MUST_USE wt_error *wt_install_fault_handler(void);

#endif
