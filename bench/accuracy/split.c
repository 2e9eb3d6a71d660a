/* Usage: split loop|straight MILLISECONDS. Spends 3/4 of the time in heavy_*, and 1/4 in light. */
#include "work.h"

#include <string.h>

#define TEN(x) (x, x, x, x, x, x, x, x, x, x)

NOINLINE uint32_t light(uint32_t x)
{
    return steps(x, 1000);
}

NOINLINE uint32_t heavy_loop(uint32_t x)
{
    return steps(x, 3000);
}

NOINLINE uint32_t heavy_straight(uint32_t x)
{
    TEN(TEN(TEN((STEP(x), STEP(x), STEP(x)))));
    return x;
}

static uint32_t work(char **args, uint64_t duration)
{
    int straight = !strcmp(args[0], "straight");
    uint32_t x = 1;
    for (uint64_t end = cpu_time() + duration; cpu_time() < end;)
        for (int i = 0; i < 1000; i++)
            x = light(straight ? heavy_straight(x) : heavy_loop(x));
    return x;
}
