#include "frames/x64/cpu.h"

#include <sys/platform/x86.h>

/* The C library has asked the CPU already. Under a hypervisor, each CPUID costs a VM exit. */
bool wt_cpu_detect(uint32_t *features)
{
    bool bmi = CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT);
    bool avx2 = CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA);
    *features = (CPU_FEATURE_ACTIVE(AVX) ? WT_X64_AVX : 0) | (avx2 ? WT_X64_AVX2 : 0) |
                (bmi ? WT_X64_BMI : 0);
    return CPU_FEATURE_ACTIVE(SSE4_2) && CPU_FEATURE_ACTIVE(POPCNT);
}
