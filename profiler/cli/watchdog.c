/* One signal may not be enough: wt_interrupt() cannot unwind from everywhere, and a signal that
 * lands just before a blocking call does not end it. So the first one starts a timer, which
 * signals the guest's thread again and again until watchdog_stop(). */
#include "profiler/cli/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#include <wasmtrail/store.h>

#include "profiler/support/nanoseconds.h"

enum {
    REPEAT_NANOS = WT_MILLISECOND,
    /* A second request this long after the first comes from someone who has lost patience. A
     * quicker one is an echo: timeout(1) signals its child and then the whole group. */
    PATIENCE_NANOS = WT_SECOND,
};

static const int requests[] = {SIGINT, SIGTERM, SIGHUP};

/* The handlers may run on any thread. */
static timer_t timer;
static atomic_bool watching, fired;
static atomic_int request;
static _Atomic int64_t request_time;

static void arm_timer(int64_t delay)
{
    struct itimerspec times = {.it_value = wt_timespec(delay),
                               .it_interval = wt_timespec(REPEAT_NANOS)};
    timer_settime(timer, 0, &times, NULL);
}

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void interrupt_guest(void *context)
{
    if (watching) {
        fired = true;
        wt_interrupt(context);
    }
}

static void on_request(int number, siginfo_t *info, void *context)
{
    (void)info;
    int saved_errno = errno;
    int64_t now = wt_clock_now(CLOCK_MONOTONIC);
    if (!request) {
        request_time = now;
        request = number;
    } else if (now - request_time >= PATIENCE_NANOS) {
        die_of(number);
    }
    if (watching)
        arm_timer(REPEAT_NANOS);
    interrupt_guest(context);
    errno = saved_errno;
}

/* One from kill() or from an alarm() before exec is a request like the others. */
static void on_alarm(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER)
        interrupt_guest(context);
    else
        on_request(number, info, context);
}

/* Without SA_RESTART, a blocked import wakes up. With every signal blocked, the sampler never
 * walks a stack while wt_interrupt() is redirecting it. */
static void handle(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

wt_error *watchdog_start(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = gettid(); /* glibc has no public name for this field */
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        return wt_error_from_errno(errno, "cannot create a timer");
    watching = true;

    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    handle(SIGALRM, on_alarm);
    pthread_sigmask(SIG_UNBLOCK, &alarm_only, NULL);

    /* What nohup or a shell's & has set to be ignored stays ignored. */
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        struct sigaction inherited;
        if (sigaction(requests[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            handle(requests[i], on_request);
    }
    return NULL;
}

void watchdog_set_timeout(double seconds)
{
    /* A delay of zero would disarm the timer. */
    arm_timer((int64_t)(seconds * WT_SECOND) + 1);
    if (fired)
        arm_timer(REPEAT_NANOS);
}

void watchdog_stop(void)
{
    if (atomic_exchange(&watching, false))
        timer_delete(timer);
}

bool watchdog_has_fired(void)
{
    return fired;
}

int watchdog_signal(void)
{
    return request;
}

void watchdog_deliver_signal(void)
{
    if (request)
        die_of(request);
}
