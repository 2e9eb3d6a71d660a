/* What every host does with guest.wasm, in the current directory. A failure ends the process. */
#ifndef TESTS_HOSTS_GUEST_H
#define TESTS_HOSTS_GUEST_H

#include <wasmtrail/error.h>
#include <wasmtrail/profiler.h>
#include <wasmtrail/store.h>

WT_BEGIN_DECLS

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
__attribute__((noreturn)) void fail(const char *file, int line, const char *text);

/* The guest's import, which should return its argument. */
typedef int32_t visitor(wt_caller *caller, int32_t value);

struct guest {
    wt_store *store;
    wt_instance *instance;
};

struct guest guest_open(visitor *visit);
void guest_close(struct guest guest);

/* The caller owns the error. */
wt_error *guest_call(wt_instance *instance, const char *name, int32_t argument, int32_t *result);

/* Checks a trap by a fault, one by a test and a stack overflow, with their backtraces. */
void guest_trap(wt_instance *instance);

/* Computes, visits the host and traps by turns, for long enough to be sampled on any clock. */
void guest_work(wt_instance *instance);

/* The same, while sampling into guest.pb.gz, and again with native frames into native.pb.gz. */
void guest_work_sampled(wt_instance *instance);

WT_END_DECLS

#endif
