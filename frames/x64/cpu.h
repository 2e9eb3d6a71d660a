/* The oldest supported CPU is x86-64-v2. Newer instructions are used where they are present. */
#ifndef WT_FRAMES_X64_CPU_H
#define WT_FRAMES_X64_CPU_H

#include "frames/support.h"

#define WT_BASELINE_CPU "x86-64-v2 (SSE4.2 and POPCNT)"

enum {
    WT_X64_AVX = 1 << 0,
    WT_X64_BMI = 1 << 1,  /* BMI1, BMI2 and LZCNT */
    WT_X64_AVX2 = 1 << 2, /* and FMA */
};

/* Returns false on a CPU older than the baseline. */
bool wt_cpu_detect(uint32_t *features);

/* Instruction caches are coherent. */
WT_INLINE void wt_cpu_publish_code(const uint8_t *code, size_t size)
{
    (void)code;
    (void)size;
}

#endif
