#include "profiler/sampler/unwind_registers.h"

#include <libunwind.h>

const struct wt_unwind_registers wt_unwind_registers = {
    .pc = UNW_X86_64_RIP, .sp = UNW_X86_64_RSP, .fp = UNW_X86_64_RBP, .lr = -1};

uintptr_t wt_plain_return_address(uintptr_t saved)
{
    return saved;
}
