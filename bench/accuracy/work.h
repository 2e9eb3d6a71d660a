/* What the guests share: work of a known cost, the clocks, and main(). */
#ifndef BENCH_ACCURACY_WORK_H
#define BENCH_ACCURACY_WORK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <wasi/api.h>

#define NOINLINE __attribute__((noinline))
#define STEP(x) ((x) = ((x) ^ (x) >> 7) * 0x9e3779b1U)
#define MILLISECOND UINT64_C(1000000)

/* Each step waits for the one before, so the loop around them is free. */
static inline __attribute__((always_inline)) uint32_t steps(uint32_t x, int count)
{
    for (int i = 0; i < count; i++)
        STEP(x);
    return x;
}

static inline uint64_t read_clock(__wasi_clockid_t clock)
{
    __wasi_timestamp_t now;
    if (__wasi_clock_time_get(clock, 1, &now))
        __builtin_trap();
    return now;
}

static inline uint64_t cpu_time(void)
{
    return read_clock(__WASI_CLOCKID_THREAD_CPUTIME_ID);
}

static inline uint64_t wall_time(void)
{
    return read_clock(__WASI_CLOCKID_MONOTONIC);
}

/* Each guest defines this, and returns the result of its work so that none can be left out. */
static uint32_t work(char **args, uint64_t duration);

/* The last argument is the duration in milliseconds. Prints the seconds that really passed. */
int main(int argc, char **argv)
{
    uint64_t cpu = cpu_time(), wall = wall_time();
    uint32_t result = work(argv + 1, strtoul(argv[argc - 1], NULL, 10) * MILLISECOND);
    printf("{\"cpu\": %f, \"wall\": %f, \"result\": %u}\n", (cpu_time() - cpu) / 1e9,
           (wall_time() - wall) / 1e9, result);
    return 0;
}

#endif
