/* Usage: deep FRAMES MILLISECONDS. Computes at the bottom of a recursion. */
#include "work.h"

static uint64_t end;
static volatile uint32_t result = 1;

NOINLINE void compute(void)
{
    while (cpu_time() < end)
        result = steps(result, 1000000);
}

NOINLINE void descend(unsigned long frames)
{
    if (frames > 1)
        descend(frames - 1);
    else
        compute();
    result++;
}

static uint32_t work(char **args, uint64_t duration)
{
    end = cpu_time() + duration;
    descend(strtoul(args[0], NULL, 10));
    return result;
}
