/* Times the same work unsampled, under an empty handler on the perf task clock, and under the
 * sampler. They take turns in one process, and the best of each counts. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wasmtrail/profiler.h>

#include "bench/host.h"

enum {
    FRAMES = 32,
    STEPS = 500 * 1000 * 1000,
    ROUNDS = 5
};

static wt_function *work;

static void do_nothing(void)
{
}

static void ignore(int signal)
{
    (void)signal;
}

static double unsampled(void)
{
    wt_value args[] = {{WT_I32, .i32 = FRAMES}, {WT_I32, .i32 = STEPS}}, hash;
    double start = now_seconds();
    check(wt_call(work, args, 2, &hash));
    return now_seconds() - start;
}

static double with_empty_handler(unsigned hz)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = 1000000000 / hz,
                                    .exclude_kernel = true,
                                    .exclude_hv = true};
    signal(SIGUSR1, ignore);
    int fd = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (fd < 0 || fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()}) ||
        fcntl(fd, F_SETSIG, SIGUSR1) || fcntl(fd, F_SETFL, O_ASYNC))
        err(EXIT_FAILURE, "cannot open the perf task clock");
    double seconds = unsampled();
    close(fd);
    return seconds;
}

static double with_sampler(unsigned hz, int fd)
{
    wt_sampler *sampler;
    check(wt_sampler_start(&(wt_sampler_options){.fd = fd, .hz = hz}, &sampler));
    double seconds = unsampled();
    check(wt_sampler_stop(sampler, NULL));
    return seconds;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: timed-sampling descend.wasm HZ");
    unsigned hz = (unsigned)strtoul(argv[2], NULL, 10);
    work = exported(load_descend(argv[1], do_nothing), "work");
    int fd = open("/dev/null", O_WRONLY);
    double plain = INFINITY, empty = INFINITY, sampled = INFINITY;
    for (int i = 0; i < ROUNDS; i++) {
        plain = fmin(plain, unsampled());
        empty = fmin(empty, with_empty_handler(hz));
        sampled = fmin(sampled, with_sampler(hz, fd));
    }
    /* Microseconds for each period that passed. */
    printf("{\"empty\":%f,\"sampler\":%f}\n", (1 - plain / empty) / hz * 1e6,
           (1 - plain / sampled) / hz * 1e6);
    return EXIT_SUCCESS;
}
