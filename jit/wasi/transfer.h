/* Moves bytes between the guest's buffers and a descriptor. */
#ifndef WT_JIT_WASI_TRANSFER_H
#define WT_JIT_WASI_TRANSFER_H

#include "jit/wasi/descriptors.h"

typedef enum wasi_operation {
    WASI_READ,
    WASI_READ_AT,
    WASI_RECEIVE,
    WASI_WRITE,
    WASI_WRITE_AT,
} wasi_operation;

typedef struct wasi_transfer {
    wasi_operation operation;
    uint64_t offset;   /* for WASI_READ_AT and WASI_WRITE_AT */
    int receive_flags; /* for WASI_RECEIVE: MSG_PEEK and MSG_WAITALL */
    bool truncated;    /* set by WASI_RECEIVE */
} wasi_transfer;

/* Takes the guest's iovecs, and writes the number of bytes moved to `moved_at`. As in POSIX, an
 * error is reported only if no byte has moved. */
wasi_errno wt_wasi_transfer(wasi_call *call, wasi_transfer *transfer, uint32_t fd,
                            wasi_address iovecs_at, uint32_t iovec_count, wasi_address moved_at);

/* Readiness, for a descriptor whose flags on the host may not be those that the guest sees. */

/* To be asked before taking input. False if the call has failed, which it does with EAGAIN if the
 * guest wants no wait and the host's descriptor might make it wait. */
bool wt_wasi_may_take_input(wasi_call *call, const wasi_descriptor *descriptor);

/* If the call has failed with EAGAIN, though the guest expects it to block, forgets that error and
 * waits for the poll() `event`. Returns true if the operation should be tried again. */
bool wt_wasi_wait_if_blocking(wasi_call *call, const wasi_descriptor *descriptor, short event);

#endif
