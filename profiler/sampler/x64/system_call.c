#include "profiler/sampler/system_call.h"

#include <errno.h>
#include <ucontext.h>

bool wt_was_blocked_in_system_call(const void *ucontext)
{
    /* SYSCALL leaves its return address in rcx. To restart it, the kernel moves rip back. */
    enum {
        SYSCALL_SIZE = 2
    };
    const greg_t *registers = ((const ucontext_t *)ucontext)->uc_mcontext.gregs;
    return registers[REG_RCX] == registers[REG_RIP] + SYSCALL_SIZE ||
           (registers[REG_RCX] == registers[REG_RIP] && registers[REG_RAX] == -EINTR);
}
