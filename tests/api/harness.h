/* What the tests of the engine share. Each function fails the test if it cannot do its job. */
#ifndef WT_TESTS_API_HARNESS_H
#define WT_TESTS_API_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
#include <wasmtrail/store.h>

#include "frames/support.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Both free the error. `text` is a part of its message. */
#define assert_ok(error) check_ok(error, __FILE__, __LINE__)
#define assert_error(error, kind, text) check_error(error, kind, text, __FILE__, __LINE__)
void check_ok(wt_error *error, const char *file, int line);
void check_error(wt_error *error, wt_error_kind kind, const char *text, const char *file, int line);

#define DEFAULTS ((wt_engine_options){0})
#define EXPLICIT_CHECKS ((wt_engine_options){.explicit_bounds_checks = true})

/* Call it in the test itself, not in a fixture: cmocka takes SIGSEGV at the start of each, and
 * this gives it back to the engine. */
wt_engine *new_engine(wt_engine_options options);

/* `name` is like "api/host", for tests/api/host.wat. */
wt_module *load_fixture(wt_engine *engine, const char *name);

typedef struct world {
    wt_engine *engine;
    wt_store *store;
    wt_module *module;
    wt_instance *instance;
} world;

/* A store and a module. Define the imports, and then instantiate. */
world open_world(const char *fixture, wt_engine_options options);
void instantiate(world *w);
void close_world(world *w);

/* Calls an export of type (i32) -> (i32). `result` may be NULL. */
wt_error *try_call(wt_instance *instance, const char *name, int32_t argument, int32_t *result);
int32_t call(wt_instance *instance, const char *name, int32_t argument);

/* The file offset of an instruction of a function, or 0. `which` is the start of its text, and
 * may say which of several: "i32.div_u", or "call#2" for the second call. */
uint32_t find_instruction(const wt_module *module, uint32_t function, const char *which);

/* The index of the function of that name. */
uint32_t find_function(const wt_module *module, const char *name);

/* The label, in a buffer that the next call reuses. */
const char *label_of(const wt_place *place);

/* Runs `work` on a new thread with a stack of this size. It must not fail the test there. */
void run_on_thread(size_t stack_bytes, void *(*work)(void *), void *argument);

/* Runs `work` in a child process, which exits with its result, and gives the wait status. */
int run_in_child(int (*work)(void));

/* The same numbers from the same seed, everywhere. */
uint64_t next_random(uint64_t *seed);

#endif
