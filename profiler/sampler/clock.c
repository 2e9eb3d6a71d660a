/* The perf event fires precisely, but is silent whenever it finds the thread in the kernel: asking
 * for more needs privileges. The CPU clock shows how much time it has missed that way. A CPU timer
 * shows where: it fires at each of the kernel's ticks, and if a tick lands in a system call or a
 * page fault, the signal arrives with the stack that caused it. */
#include "profiler/sampler/clock.h"

#include "profiler/sampler/system_call.h"
#include "profiler/support/nanoseconds.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <wasmtrail/error.h>

/* Linux's kinds of clock for a thread's time as the tick accounts it; libc has no names for them.
 */
enum ticks {
    USER_AND_SYSTEM_TICKS = 4,
    USER_TICKS = 5
};

enum {
    EVERY_TICK_NS = WT_MILLISECOND / 2,
    TICK_DELIVERY_NS = 50000,  /* at most; a virtual machine takes about 30,000 */
    SHORTEST_WAIT_NS = 200000, /* for a CPU */
    /* A tick's worth of time in the kernel is hit once on average; this many, 98% of the time. */
    PATIENCE_TICKS = 4,
    MOST_QUEUED_SIGNALS = 16,
};

/* Its address marks the signals of our timers. */
static char timer_mark;

static int open_perf_event(const struct wt_clock *clock)
{
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = (uint64_t)clock->meter.period,
        .disabled = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    int fd = (int)syscall(SYS_perf_event_open, &event, clock->thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return -1;
    struct f_owner_ex owner = {F_OWNER_TID, clock->thread};
    if (fcntl(fd, F_SETOWN_EX, &owner) || fcntl(fd, F_SETSIG, clock->signal)) {
        close(fd);
        return -1;
    }
    return fd;
}

static int create_timer(struct wt_clock *clock)
{
    bool monotonic = clock->kind == WT_CLOCK_MONOTONIC || clock->kind == WT_CLOCK_WALL;
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID,
        .sigev_signo = clock->signal,
        .sigev_value.sival_ptr = &timer_mark,
    };
    event._sigev_un._tid = clock->thread;
    return timer_create(monotonic ? CLOCK_MONOTONIC : clock->source, &event, &clock->timer);
}

wt_error *wt_clock_open(struct wt_clock *clock, pthread_t thread, pid_t thread_id,
                        const wt_sampler_options *options)
{
    int64_t period = WT_SECOND / options->hz;
    struct timespec tick = {0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    *clock = (struct wt_clock){
        .meter = {.period = period, .patience = PATIENCE_TICKS * MAX(wt_nanoseconds(tick), period)},
        .dither.period = period,
        .thread = thread_id,
        .signal = options->signal,
        .source = CLOCK_MONOTONIC,
        .perf_fd = -1,
    };
    if (!options->wall) {
        pthread_getcpuclockid(thread, &clock->source);
        clock->perf_fd = open_perf_event(clock);
    }
    if (options->wall)
        clock->kind = WT_CLOCK_WALL;
    else if (clock->perf_fd >= 0)
        clock->kind = WT_CLOCK_PERF;
    else
        clock->kind = options->allow_monotonic_timer ? WT_CLOCK_MONOTONIC : WT_CLOCK_CPU_TIMER;

    if (!create_timer(clock))
        return NULL;
    wt_error *error = wt_error_from_errno(errno, "cannot create the sampling timer");
    if (clock->perf_fd >= 0)
        close(clock->perf_fd);
    return error;
}

static int64_t read_ticks(const struct wt_clock *clock, enum ticks kind)
{
    return wt_clock_now((clockid_t)(~(unsigned)clock->thread << 3 | kind));
}

static int64_t read_kernel_lead(const struct wt_clock *clock)
{
    return read_ticks(clock, USER_AND_SYSTEM_TICKS) - 2 * read_ticks(clock, USER_TICKS);
}

static void set_timer(const struct wt_clock *clock, int64_t nanoseconds)
{
    struct timespec interval = wt_timespec(nanoseconds);
    timer_settime(clock->timer, 0, &(struct itimerspec){interval, interval}, NULL);
}

void wt_clock_zero(struct wt_clock *clock)
{
    clock->meter.origin = clock->dither.began = wt_clock_read(clock);
    if (clock->kind == WT_CLOCK_PERF)
        clock->kernel_lead = read_kernel_lead(clock);
}

/* Real-time signals pile up on a thread that blocks them, and once the queue is full the kernel
 * sends SIGIO, which ends the process. So the event gets an allowance, which each signal renews. */
static bool needs_allowance(const struct wt_clock *clock)
{
    return clock->signal > SIGSYS;
}

void wt_clock_start(const struct wt_clock *clock)
{
    if (clock->kind == WT_CLOCK_PERF) {
        fcntl(clock->perf_fd, F_SETFL, O_ASYNC);
        if (needs_allowance(clock))
            ioctl(clock->perf_fd, PERF_EVENT_IOC_REFRESH, MOST_QUEUED_SIGNALS);
        else
            ioctl(clock->perf_fd, PERF_EVENT_IOC_ENABLE, 0);
    }
    set_timer(clock, clock->kind == WT_CLOCK_PERF ? EVERY_TICK_NS : clock->meter.period);
}

void wt_clock_stop(const struct wt_clock *clock)
{
    if (clock->kind == WT_CLOCK_PERF)
        fcntl(clock->perf_fd, F_SETFL, 0);
}

void wt_clock_close(struct wt_clock *clock)
{
    timer_delete(clock->timer);
    /* Closing is not enough while a child that will exec has a copy of the descriptor. */
    if (clock->kind == WT_CLOCK_PERF)
        ioctl(clock->perf_fd, PERF_EVENT_IOC_DISABLE, 0);
    wt_clock_disown(clock);
}

void wt_clock_disown(struct wt_clock *clock)
{
    if (clock->kind == WT_CLOCK_PERF)
        close(clock->perf_fd);
}

const char *wt_clock_name(const struct wt_clock *clock)
{
    static const char *const names[] = {
        [WT_CLOCK_PERF] = "perf task clock",
        [WT_CLOCK_MONOTONIC] = "monotonic timer with thread CPU clock",
        [WT_CLOCK_CPU_TIMER] = "thread CPU timer",
        [WT_CLOCK_WALL] = "monotonic timer",
    };
    return names[clock->kind];
}

int64_t wt_clock_read(const struct wt_clock *clock)
{
    return wt_clock_now(clock->source);
}

static bool is_from_our_timer(const siginfo_t *info)
{
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &timer_mark;
}

/* POLL_HUP marks the last signal of an allowance. */
static bool is_from_descriptor(const siginfo_t *info)
{
    return info->si_code == POLL_IN || info->si_code == POLL_HUP;
}

bool wt_clock_sent(const struct wt_clock *clock, const siginfo_t *info)
{
    return info->si_signo == clock->signal &&
           (is_from_our_timer(info) || (is_from_descriptor(info) && info->si_fd == clock->perf_fd));
}

/* An event's signal carries nothing but a descriptor's number, which may have been reused. It is
 * the host's only if that descriptor would send it here again. */
bool wt_clock_once_sent(const siginfo_t *info)
{
    if (!is_from_descriptor(info))
        return is_from_our_timer(info);
    struct f_owner_ex owner;
    return fcntl(info->si_fd, F_GETOWN_EX, &owner) != 0 ||
           (owner.type == F_OWNER_TID && owner.pid != gettid()) ||
           fcntl(info->si_fd, F_GETSIG) != info->si_signo ||
           !(fcntl(info->si_fd, F_GETFL) & O_ASYNC);
}

static int64_t time_since_event_was_due(const struct wt_clock *clock, int64_t now)
{
    return now - clock->last_sampled_at - clock->meter.period;
}

/* The event also misses time through our own doing: it slips a little whenever its interval is
 * set, and is lost if it is due while the kernel delivers a tick. Taken for time in a system call,
 * that would pile up and go to the next one that a tick hits, or to none. */
static enum wt_evidence weigh_event(struct wt_clock *clock, wt_registers here, int64_t now)
{
    int64_t period = clock->meter.period, late = time_since_event_was_due(clock, now);
    if (llabs(late) < period / 2)
        clock->missed_user_time = MAX(clock->missed_user_time + late, -period);
    else if (late > 0 && clock->tick_met_event)
        clock->missed_user_time += period;
    clock->last_sampled = here;
    clock->last_sampled_at = now;
    clock->tick_met_event = false;

    if (clock->missed_user_time < period)
        return WT_ONE_PERIOD_HERE;
    clock->missed_user_time -= period;
    return WT_TWO_PERIODS_HERE;
}

static enum wt_evidence weigh_tick(struct wt_clock *clock, wt_registers here, int64_t now)
{
    int64_t lead = read_kernel_lead(clock);
    bool in_kernel = lead > clock->kernel_lead;
    clock->kernel_lead = lead;

    if (!in_kernel && llabs(time_since_event_was_due(clock, now)) < TICK_DELIVERY_NS)
        clock->tick_met_event = true;
    /* Delivering the event's signal is work for the kernel too, but not work that the event
     * misses. A tick that lands there follows that signal at once. */
    bool in_delivery = here.pc == clock->last_sampled.pc && here.sp == clock->last_sampled.sp &&
                       now - clock->last_sampled_at < clock->meter.period;
    return in_kernel && !in_delivery ? WT_KERNEL_TIME_HERE : WT_NO_EVIDENCE;
}

/* Whether the thread had left its CPU before the timer fired, and has only now come back. */
static bool fired_off_cpu(struct wt_clock *clock, int64_t now)
{
    int64_t wall = wt_clock_now(CLOCK_MONOTONIC);
    bool off_cpu = now < clock->cpu_time_when_due && wall - clock->due_at > SHORTEST_WAIT_NS;
    struct itimerspec timer = {0};
    timer_gettime(clock->timer, &timer);
    clock->due_at = wall + wt_nanoseconds(timer.it_value);
    clock->cpu_time_when_due = now + wt_nanoseconds(timer.it_value);
    return off_cpu;
}

static enum wt_evidence weigh_monotonic_signal(struct wt_clock *clock, const void *ucontext,
                                               int64_t now)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    bool has_slept = usage.ru_nvcsw != clock->sleeps;
    clock->sleeps = usage.ru_nvcsw;
    bool has_waited = fired_off_cpu(clock, now);

    enum wt_system_call call = wt_interrupted_system_call(ucontext);
    if (call == WT_SYSTEM_CALL_BLOCKED)
        return WT_ASLEEP_HERE;
    if (call == WT_NO_SYSTEM_CALL)
        return WT_SPENT_HERE;
    if (has_slept)
        return WT_MAYBE_ASLEEP_HERE;
    /* The scheduler likes to take a thread off as a system call ends, however short that was. */
    return has_waited ? WT_NO_EVIDENCE : WT_SPENT_HERE;
}

/* Setting a timer restarts its period, so it is done just after it has fired. */
static void vary_interval(struct wt_clock *clock, const siginfo_t *info, int64_t now)
{
    bool from_tick = info->si_code == SI_TIMER &&
                     (clock->kind == WT_CLOCK_PERF || clock->kind == WT_CLOCK_CPU_TIMER);
    if (from_tick || !wt_dither_advance(&clock->dither, now))
        return;
    int64_t interval = wt_dither_interval(&clock->dither);
    if (clock->kind == WT_CLOCK_PERF)
        ioctl(clock->perf_fd, PERF_EVENT_IOC_PERIOD, &interval);
    else
        set_timer(clock, interval);
}

uint64_t wt_clock_charge(struct wt_clock *clock, const siginfo_t *info, const void *ucontext,
                         int64_t now)
{
    int64_t dithered = wt_dither_time(&clock->dither, now);
    enum wt_evidence evidence = WT_SPENT_HERE;
    if (clock->kind == WT_CLOCK_PERF && info->si_code == SI_TIMER)
        evidence = weigh_tick(clock, wt_registers_from_context(ucontext), dithered);
    else if (clock->kind == WT_CLOCK_PERF)
        evidence = weigh_event(clock, wt_registers_from_context(ucontext), dithered);
    else if (clock->kind == WT_CLOCK_MONOTONIC)
        evidence = weigh_monotonic_signal(clock, ucontext, now);
    if (is_from_descriptor(info) && needs_allowance(clock))
        ioctl(clock->perf_fd, PERF_EVENT_IOC_REFRESH, 1);
    vary_interval(clock, info, now);
    return wt_meter_charge(&clock->meter, evidence, dithered);
}

uint64_t wt_clock_charge_rest(struct wt_clock *clock, int64_t now)
{
    /* Like time in the kernel, this leaves out a last period for which no signal was due yet. */
    return wt_meter_charge(&clock->meter, WT_KERNEL_TIME_HERE, now);
}
