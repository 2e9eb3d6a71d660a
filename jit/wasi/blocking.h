/* Hides the host's signals from the guest.
 *
 * A sampler may interrupt a system call every 100 microseconds. SA_RESTART does not cover that: a
 * wait is never restarted, and a transfer returns what it has done so far. So every call is taken
 * up again from where it stopped, never from its beginning, unless the guest has been told to
 * stop. That request may come just before we block; its signal is repeated for this reason. */
#ifndef WT_JIT_WASI_BLOCKING_H
#define WT_JIT_WASI_BLOCKING_H

#include <poll.h>
#include <time.h>

#include "jit/wasi/call.h"

/* To be asked after any step that a signal may have cut short. False if the call has failed,
 * which it now does if the guest is to stop. */
bool wt_wasi_may_resume(wasi_call *call);

/* After a system call has failed: true to make it again; otherwise errno has failed `call`. */
bool wt_wasi_may_retry(wasi_call *call);

/* Makes a system call, unless `call` has already failed. Gives its result, or -1 on failure. */
#define WASI_SYSCALL(call, expression)                      \
    ({                                                      \
        __typeof__(expression) result_ = -1;                \
        if (!(call)->error) {                               \
            do                                              \
                result_ = (expression);                     \
            while (result_ < 0 && wt_wasi_may_retry(call)); \
        }                                                   \
        result_;                                            \
    })

#define WASI_FOREVER UINT64_MAX

uint64_t wt_wasi_now(clockid_t clock);

/* Waits until one of `fds` is ready, and returns true, or until CLOCK_MONOTONIC reaches
 * `deadline`. It looks at them once even if the deadline has passed. */
bool wt_wasi_wait(wasi_call *call, struct pollfd *fds, size_t count, uint64_t deadline);

#endif
