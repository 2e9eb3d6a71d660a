#include "profiler/sampler/unwind_registers.h"

#include <libunwind.h>

const struct wt_unwind_registers wt_unwind_registers = {
    .pc = UNW_AARCH64_PC, .sp = UNW_AARCH64_SP, .fp = UNW_AARCH64_X29, .lr = UNW_AARCH64_X30};

uintptr_t wt_plain_return_address(uintptr_t saved)
{
    /* XPACLRI, written as the hint that older cores take it for. */
    register uintptr_t lr __asm__("x30") = saved;
    __asm__("hint #7" : "+r"(lr));
    return lr;
}
