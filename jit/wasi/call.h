/* What every WASI function begins with.
 *
 * A call keeps its first error. A function therefore fetches all its arguments, results included,
 * and tests for an error once, before it has any effect. */
#ifndef WT_JIT_WASI_CALL_H
#define WT_JIT_WASI_CALL_H

#include <wasmtrail/wasi.h>

#include "jit/wasi/abi.h"

typedef struct wasi_call {
    wt_caller *caller;
    wt_wasi *wasi;
    wt_bytes memory;
    wasi_errno error;
} wasi_call;

static inline wasi_call wasi_begin(wt_caller *caller)
{
    return (wasi_call){caller, wt_caller_data(caller), wt_caller_memory(caller), WASI_OK};
}

/* Returns the call's first error. */
static inline wasi_errno wasi_fail(wasi_call *call, wasi_errno error)
{
    if (!call->error)
        call->error = error;
    return call->error;
}

/* Fails the call with EINVAL unless `valid`. */
static inline void wasi_require(wasi_call *call, bool valid)
{
    if (!valid)
        wasi_fail(call, WASI_EINVAL);
}

/* The only way to the guest's memory. Fails the call unless all `size` bytes lie within it. */
static inline void *wasi_bytes(wasi_call *call, wasi_address address, uint64_t size)
{
    if (call->memory.data && address + size <= call->memory.size)
        return call->memory.data + address;
    wasi_fail(call, WASI_EFAULT);
    return NULL;
}

#define WASI_ARRAY(call, type, address, count) \
    ((type *)wasi_bytes(call, address, (uint64_t)(count) * sizeof(type)))
#define WASI_OBJECT(call, type, address) WASI_ARRAY(call, type, address, 1)

/* Each file lists the functions that it implements, and ends the list with a zeroed entry. */
typedef struct wasi_function {
    const char *name;
    const char *signature;
    wt_native *native;
} wasi_function;

/* clang-format off */
#define WASI_FUNCTION(name, signature) {#name, signature, (wt_native *)(name)}
/* clang-format on */

extern const wasi_function wt_wasi_file_functions[], wt_wasi_io_functions[],
    wt_wasi_listing_functions[], wt_wasi_path_functions[], wt_wasi_poll_functions[],
    wt_wasi_process_functions[], wt_wasi_socket_functions[];

#endif
