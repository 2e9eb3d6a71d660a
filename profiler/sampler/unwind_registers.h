/* What the unwinder must know of registers. Each architecture has its own unwind_registers.c. */
#ifndef PROFILER_SAMPLER_UNWIND_REGISTERS_H
#define PROFILER_SAMPLER_UNWIND_REGISTERS_H

#include <stdint.h>

/* In libunwind's numbering; -1 for one that the architecture lacks. */
extern const struct wt_unwind_registers {
    int pc, sp, fp, lr;
} wt_unwind_registers;

/* A saved return address, less any signature. */
uintptr_t wt_plain_return_address(uintptr_t saved);

#endif
