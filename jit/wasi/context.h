#ifndef WT_JIT_WASI_CONTEXT_H
#define WT_JIT_WASI_CONTEXT_H

#include <limits.h>
#include <sys/uio.h>

#include "jit/wasi/descriptors.h"

/* Strings as the guest receives them: one after another, each with its terminator. */
typedef struct wasi_strings {
    char *text;
    uint32_t size;
    uint32_t count;
} wasi_strings;

struct wt_wasi {
    wasi_strings args;
    wasi_strings env;
    wasi_table table;
    bool host_ignores_sigpipe;
    /* Those of the transfer under way. They are too many for the guest's stack. */
    struct iovec buffers[IOV_MAX];
};

#endif
