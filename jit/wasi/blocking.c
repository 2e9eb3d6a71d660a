#include "jit/wasi/blocking.h"

#include <errno.h>

#include "jit/wasi/convert.h"

bool wt_wasi_may_resume(wasi_call *call)
{
    if (wt_caller_interrupted(call->caller))
        wasi_fail(call, WASI_EINTR);
    return !call->error;
}

bool wt_wasi_may_retry(wasi_call *call)
{
    if (errno != EINTR)
        wasi_fail(call, wt_wasi_from_errno(errno));
    return wt_wasi_may_resume(call);
}

uint64_t wt_wasi_now(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return wt_wasi_from_timespec(now);
}

bool wt_wasi_wait(wasi_call *call, struct pollfd *fds, size_t count, uint64_t deadline)
{
    for (;;) {
        uint64_t now = wt_wasi_now(CLOCK_MONOTONIC);
        bool last_look = now >= deadline;
        if (last_look && count == 0)
            return false;
        struct timespec left = wt_wasi_to_timespec(last_look ? 0 : deadline - now);
        int ready = ppoll(fds, count, deadline == WASI_FOREVER ? NULL : &left, NULL);
        if (ready >= 0)
            return ready > 0;
        /* EINTR also says that nothing was ready. Insisting on a look that no signal disturbs
         * could take for ever. */
        if (!wt_wasi_may_retry(call) || last_look)
            return false;
    }
}
