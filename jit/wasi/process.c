/* The functions that need no descriptor: arguments, environment, clocks, randomness and exit. */
#include <sched.h>
#include <string.h>
#include <sys/random.h>

#include <wasmtrail/error.h>

#include "jit/wasi/blocking.h"
#include "jit/wasi/context.h"
#include "jit/wasi/convert.h"

static wasi_errno get_sizes(wasi_call *call, const wasi_strings *strings, wasi_address count_at,
                            wasi_address size_at)
{
    wasi_u32 *count = WASI_OBJECT(call, wasi_u32, count_at);
    wasi_u32 *size = WASI_OBJECT(call, wasi_u32, size_at);
    if (call->error)
        return call->error;
    *count = strings->count;
    *size = strings->size;
    return WASI_OK;
}

static wasi_errno get_strings(wasi_call *call, const wasi_strings *strings,
                              wasi_address pointers_at, wasi_address text_at)
{
    wasi_u32 *pointers = WASI_ARRAY(call, wasi_u32, pointers_at, strings->count);
    char *text = wasi_bytes(call, text_at, strings->size);
    if (call->error)
        return call->error;
    for (size_t offset = 0; offset < strings->size;) {
        size_t size = strlen(strings->text + offset) + 1;
        memcpy(text + offset, strings->text + offset, size);
        *pointers++ = text_at + (uint32_t)offset;
        offset += size;
    }
    return WASI_OK;
}

static wasi_errno args_sizes_get(wt_caller *caller, wasi_address count_at, wasi_address size_at)
{
    wasi_call call = wasi_begin(caller);
    return get_sizes(&call, &call.wasi->args, count_at, size_at);
}

static wasi_errno args_get(wt_caller *caller, wasi_address pointers_at, wasi_address text_at)
{
    wasi_call call = wasi_begin(caller);
    return get_strings(&call, &call.wasi->args, pointers_at, text_at);
}

static wasi_errno environ_sizes_get(wt_caller *caller, wasi_address count_at, wasi_address size_at)
{
    wasi_call call = wasi_begin(caller);
    return get_sizes(&call, &call.wasi->env, count_at, size_at);
}

static wasi_errno environ_get(wt_caller *caller, wasi_address pointers_at, wasi_address text_at)
{
    wasi_call call = wasi_begin(caller);
    return get_strings(&call, &call.wasi->env, pointers_at, text_at);
}

static wasi_errno ask_clock(wt_caller *caller, int (*ask)(clockid_t, struct timespec *),
                            uint32_t clock, wasi_address answer_at)
{
    wasi_call call = wasi_begin(caller);
    clockid_t host_clock = wt_wasi_to_clock(&call, clock);
    wasi_u64 *answer = WASI_OBJECT(&call, wasi_u64, answer_at);
    struct timespec time;
    if (WASI_SYSCALL(&call, ask(host_clock, &time)) == 0)
        *answer = wt_wasi_from_timespec(time);
    return call.error;
}

static wasi_errno clock_res_get(wt_caller *caller, uint32_t clock, wasi_address resolution_at)
{
    return ask_clock(caller, clock_getres, clock, resolution_at);
}

static wasi_errno clock_time_get(wt_caller *caller, uint32_t clock, uint64_t precision,
                                 wasi_address time_at)
{
    (void)precision;
    return ask_clock(caller, clock_gettime, clock, time_at);
}

static wasi_errno random_get(wt_caller *caller, wasi_address buffer_at, uint32_t size)
{
    wasi_call call = wasi_begin(caller);
    uint8_t *buffer = wasi_bytes(&call, buffer_at, size);
    for (ssize_t done = 0; done < size && wt_wasi_may_resume(&call);)
        done += WASI_SYSCALL(&call, getrandom(buffer + done, size - done, 0));
    return call.error;
}

static wasi_errno yield(wt_caller *caller)
{
    (void)caller;
    sched_yield();
    return WASI_OK;
}

static void proc_exit(wt_caller *caller, uint32_t status)
{
    wt_caller_fail(caller, wt_error_exit(status));
}

/* Withdrawn from preview1, but older programs still import it. A guest has no signals. */
static wasi_errno proc_raise(wt_caller *caller, uint32_t signal_number)
{
    (void)caller;
    (void)signal_number;
    return WASI_ENOSYS;
}

const wasi_function wt_wasi_process_functions[] = {
    WASI_FUNCTION(args_get, "ii:i"),
    WASI_FUNCTION(args_sizes_get, "ii:i"),
    WASI_FUNCTION(clock_res_get, "ii:i"),
    WASI_FUNCTION(clock_time_get, "iIi:i"),
    WASI_FUNCTION(environ_get, "ii:i"),
    WASI_FUNCTION(environ_sizes_get, "ii:i"),
    WASI_FUNCTION(proc_exit, "i:"),
    WASI_FUNCTION(proc_raise, "i:i"),
    WASI_FUNCTION(random_get, "ii:i"),
    {"sched_yield", ":i", (wt_native *)yield},
    {0},
};
