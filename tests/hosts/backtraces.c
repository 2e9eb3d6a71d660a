/* A host whose own profiler calls backtrace() on SIGPROF, before, during and after our sampling. */
#include <execinfo.h>
#include <signal.h>
#include <sys/time.h>

#include "guest.h"

enum {
    MAX_FRAMES = 64
};

static volatile sig_atomic_t in_wasm;

static void on_tick(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    /* The sampler's signals come from timer_create() and perf events, and must not get here. */
    REQUIRE(info->si_code == SI_KERNEL);

    wt_place place;
    uintptr_t pc = wt_registers_from_context(ucontext).pc;
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES); // NOLINT(bugprone-signal-handler,cert-sig30-c)
    /* It gets as far as the generated code, which has no unwind tables. */
    if (count > 0 && (uintptr_t)frames[count - 1] == pc && wt_place_at(pc, &place))
        in_wasm++;
}

static int32_t visit(wt_caller *caller, int32_t value)
{
    (void)caller;
    void *frames[MAX_FRAMES];
    REQUIRE(backtrace(frames, MAX_FRAMES) > 0);
    return value;
}

static void expect_ticks(void (*work)(wt_instance *), wt_instance *instance)
{
    in_wasm = 0;
    work(instance);
    REQUIRE(in_wasm > 0);
}

int main(void)
{
    /* The first backtrace() loads libgcc, which a handler must not do. */
    visit(NULL, 0);
    struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    REQUIRE(sigaction(SIGPROF, &action, NULL) == 0);
    struct timeval period = {.tv_usec = 1000};
    REQUIRE(setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL) == 0);

    struct guest guest = guest_open(visit);
    expect_ticks(guest_work, guest.instance);
    expect_ticks(guest_work_sampled, guest.instance);
    expect_ticks(guest_work, guest.instance);
    REQUIRE(setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL) == 0);
    guest_close(guest);
    return 0;
}
