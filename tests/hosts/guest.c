#include "guest.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wasmtrail/module.h>

enum {
    TERMS = 5000000,
    WORK_MS = 300,
};

void fail(const char *file, int line, const char *text)
{
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    _exit(1);
}

#define CHECK(call) check(call, __LINE__)
static void check(wt_error *error, int line)
{
    if (error)
        fail(__FILE__, line, wt_error_message(error));
}

struct guest guest_open(visitor *visit)
{
    struct guest guest;
    wt_engine *engine;
    wt_module *module;
    CHECK(wt_engine_new(NULL, &engine));
    CHECK(wt_module_load(engine, "guest.wasm", &module));
    CHECK(wt_store_new(engine, &guest.store));
    CHECK(wt_store_define_native(guest.store, "host", "visit", "i:i", (wt_native *)visit, NULL));
    CHECK(wt_instantiate(guest.store, module, &guest.instance));
    /* Walking 8 MiB of frames at each overflow would be most of the work. */
    wt_store_set_limits(guest.store, (wt_store_limits){.stack_bytes = 64 << 10});
    wt_module_release(module);
    wt_engine_release(engine);
    return guest;
}

void guest_close(struct guest guest)
{
    wt_store_free(guest.store);
}

wt_error *guest_call(wt_instance *instance, const char *name, int32_t argument, int32_t *result)
{
    wt_value value = {.type = WT_I32, .i32 = argument}, returned = {0};
    wt_error *error =
        wt_call(wt_instance_function(instance, wt_name_of(name)), &value, 1, &returned);
    *result = returned.i32;
    return error;
}

static void expect_trap(wt_instance *instance, const char *name, int32_t argument, const char *text)
{
    int32_t result;
    wt_error *error = guest_call(instance, name, argument, &result);
    REQUIRE(error && wt_error_kind_of(error) == WT_ERROR_TRAP);
    REQUIRE(strcmp(wt_error_message(error), text) == 0);

    char label[16];
    wt_backtrace backtrace = wt_error_backtrace(error);
    REQUIRE(backtrace.count > 0);
    wt_place_label(&backtrace.frames[0], label, sizeof label);
    REQUIRE(strcmp(label, name) == 0);
    wt_error_free(error);
}

void guest_trap(wt_instance *instance)
{
    expect_trap(instance, "load", 1 << 16, "out of bounds memory access");
    expect_trap(instance, "divide", 0, "integer divide by zero");
    expect_trap(instance, "recurse", 0, "call stack exhausted");
}

static long thread_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void guest_work(wt_instance *instance)
{
    for (long end = thread_milliseconds() + WORK_MS; thread_milliseconds() < end;) {
        int32_t sum;
        CHECK(guest_call(instance, "work", TERMS, &sum));
        REQUIRE(sum == (int32_t)((int64_t)TERMS * (TERMS + 1) / 2));
        guest_trap(instance);
    }
}

static void record(wt_instance *instance, const char *path, bool native_frames)
{
    wt_sampler *sampler;
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    REQUIRE(fd >= 0);
    CHECK(wt_sampler_start(&(wt_sampler_options){.fd = fd, .native_frames = native_frames},
                           &sampler));
    guest_work(instance);
    CHECK(wt_sampler_stop(sampler, NULL));
    close(fd);
}

void guest_work_sampled(wt_instance *instance)
{
    record(instance, "guest.pb.gz", false);
    record(instance, "native.pb.gz", true);
}
