#include "profiler/sampler/system_call.h"

#include <errno.h>
#include <ucontext.h>

enum wt_system_call wt_interrupted_system_call(const void *ucontext)
{
    /* SYSCALL leaves its return address in rcx. To restart it, the kernel moves rip back. */
    enum {
        SYSCALL_SIZE = 2
    };
    const greg_t *registers = ((const ucontext_t *)ucontext)->uc_mcontext.gregs;
    if (registers[REG_RCX] == registers[REG_RIP] + SYSCALL_SIZE)
        return WT_SYSTEM_CALL_BLOCKED;
    if (registers[REG_RCX] != registers[REG_RIP])
        return WT_NO_SYSTEM_CALL;
    return registers[REG_RAX] == -EINTR ? WT_SYSTEM_CALL_BLOCKED : WT_SYSTEM_CALL_FINISHED;
}
