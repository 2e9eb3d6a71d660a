/* Compiler hints, and unaligned little-endian access. */
#ifndef WT_FRAMES_SUPPORT_H
#define WT_FRAMES_SUPPORT_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WT_INLINE static inline __attribute__((always_inline))
#define WT_COLD __attribute__((cold, noinline))
#define wt_likely(condition) __builtin_expect(!!(condition), 1)
#define wt_unlikely(condition) __builtin_expect(!!(condition), 0)

#define WT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* `alignment` is a power of two. */
WT_INLINE size_t wt_align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

WT_INLINE bool wt_fits_int8(int64_t value)
{
    return value == (int8_t)value;
}

WT_INLINE bool wt_fits_int32(int64_t value)
{
    return value == (int32_t)value;
}

WT_INLINE uint32_t wt_load32(const void *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

WT_INLINE uint64_t wt_load64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

WT_INLINE void wt_store32(void *to, uint32_t value)
{
    memcpy(to, &value, sizeof value);
}

WT_INLINE void wt_store64(void *to, uint64_t value)
{
    memcpy(to, &value, sizeof value);
}

#endif
