/* A JIT for a tiny language, built on libwasmtrail-frames alone. docs/frames.md walks through it.
 *
 * A function takes one unsigned 64-bit number, and its body is an expression in prefix form:
 *
 *     42   n   + A B   - A B   / A B   ? IF_NOT_ZERO THEN ELSE   FUNCTION A
 */
#ifndef TINY_H
#define TINY_H

#include "frames/code_segment.h"

typedef struct tiny_function {
    const char *name, *body;
} tiny_function;

/* Code refers to ranges by their index. */
enum {
    ENTRY_RANGE,
    DIVISION_TRAP_RANGE,
    OVERFLOW_TRAP_RANGE,
    UNWIND_TRAP_RANGE,
    FIRST_PROBE_RANGE,
    FIRST_FUNCTION_RANGE = FIRST_PROBE_RANGE + WT_PROBE_COUNT
};

/* The functions end with an empty one, and must outlive the code. The segment starts as zeros;
 * destroy it also after a failure. */
bool tiny_compile(const tiny_function *functions, wt_code_segment *code);

/* Returns false after a trap, whose backtrace it prints. */
bool tiny_call(const wt_code_segment *code, uint32_t function, uint64_t n, uint64_t *result);

/* What the trap ranges call. */
void tiny_handle_trap(uintptr_t fp);

/* The name of the function or stub at a frame's site. */
const char *tiny_label(uintptr_t site);

/* Between these two, SIGPROF takes samples. Stopping prints each stack with its count. */
void tiny_start_sampling(void);
bool tiny_has_enough_samples(void);
void tiny_stop_sampling(void);

#endif
