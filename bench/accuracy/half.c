/* Usage: half read|sleep TURN_MICROSECONDS MILLISECONDS. Takes turns at computing and at reading a
 * file or sleeping, and keeps the two equal: in CPU time if it reads, and else in wall time. */
#include "work.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Each read and each computation is long beside the calls of the clock between them. */
static char buffer[1 << 22];
static int file;

NOINLINE uint32_t compute(uint32_t x)
{
    return steps(x, 200000);
}

static void read_until(uint64_t end)
{
    do {
        if (lseek(file, 0, SEEK_SET) || read(file, buffer, sizeof buffer) <= 0)
            abort();
    } while (cpu_time() < end);
}

static uint32_t work(char **args, uint64_t duration)
{
    file = open("/input", O_RDWR | O_CREAT, 0600);
    if (write(file, buffer, sizeof buffer) != sizeof buffer)
        abort();

    int sleeps = !strcmp(args[0], "sleep");
    uint64_t (*now)(void) = sleeps ? wall_time : cpu_time;
    uint64_t turn = strtoul(args[1], NULL, 10) * 1000;
    uint32_t x = 1;
    for (uint64_t begin = now(), at = begin, other = 0; at - begin < duration;) {
        if (sleeps)
            usleep(turn / 1000);
        else
            read_until(at + turn);
        other += now() - at;
        while ((at = now()) - begin < 2 * other)
            x = compute(x);
    }
    return x;
}
