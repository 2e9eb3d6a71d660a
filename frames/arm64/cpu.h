/* Only the instructions of ARMv8.0 are used, which every ARM64 Linux machine has. */
#ifndef WT_FRAMES_ARM64_CPU_H
#define WT_FRAMES_ARM64_CPU_H

#include "frames/support.h"

#define WT_BASELINE_CPU "ARMv8.0 with Advanced SIMD"

/* Returns false on a CPU older than the baseline. */
bool wt_cpu_detect(uint32_t *features);

/* Makes code that has been written safe to run on every thread. */
void wt_cpu_publish_code(const uint8_t *code, size_t size);

#endif
