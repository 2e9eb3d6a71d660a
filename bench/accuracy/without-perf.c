/* Usage: without-perf COMMAND [ARG...]. Runs it as in a container that blocks perf events. */
#include "tests/sampler/forbid_perf.h"

#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    if (forbid_perf_events())
        execvp(argv[1], argv + 1);
    perror("without-perf");
    return 1;
}
