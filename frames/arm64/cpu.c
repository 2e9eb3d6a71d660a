#include "frames/arm64/cpu.h"

#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

bool wt_cpu_detect(uint32_t *features)
{
    *features = 0;
    return getauxval(AT_HWCAP) & HWCAP_ASIMD;
}

void wt_cpu_publish_code(const uint8_t *code, size_t size)
{
    __builtin___clear_cache((char *)code, (char *)code + size);
    /* That reaches every core's caches, but only this core's pipeline. Where membarrier is
     * forbidden, the others are safe from their next interrupt or system call. */
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0) == 0)
        (void)syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0);
}
