#include "profiler/sampler/system_call.h"

#include <errno.h>
#include <stdint.h>
#include <ucontext.h>

enum wt_system_call wt_interrupted_system_call(const void *ucontext)
{
    /* No register tells of a system call, so the code must. To restart one, the kernel moves the
     * pc back to it. What lies before the pc is read only if it is surely in the same page. */
    const uint32_t svc = 0xd4000001;
    const uintptr_t smallest_page = 4096;
    const mcontext_t *context = &((const ucontext_t *)ucontext)->uc_mcontext;
    const uint32_t *pc = (const uint32_t *)(uintptr_t)context->pc;
    if (pc[0] == svc)
        return WT_SYSTEM_CALL_BLOCKED;
    if (context->pc % smallest_page == 0 || pc[-1] != svc)
        return WT_NO_SYSTEM_CALL;
    return (int64_t)context->regs[0] == -EINTR ? WT_SYSTEM_CALL_BLOCKED : WT_SYSTEM_CALL_FINISHED;
}
