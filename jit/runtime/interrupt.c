/* One signal may not be enough: wt_interrupt() cannot unwind from everywhere, a signal that lands
 * just before a blocking call does not end it, and a host function may call back into wasm. So the
 * handler starts a timer, which repeats the signal until the call has returned. */
#include "jit/runtime/interrupt.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "frames/hooks.h"
#include "frames/signals.h"
#include "jit/api/engine.h"
#include "jit/compile/ranges.h"

enum {
    REPEAT_NANOS = 1000 * 1000
};

_Thread_local pid_t wt_thread_id __attribute__((tls_model("initial-exec")));

/* Its address is the value of our signals, which tells them from the host's. */
static char our_mark;

static struct sigaction previous_actions[NSIG];

/* The invocation outside `inner`, or the innermost for NULL. Another JIT's activations are passed
 * over. */
static wt_invocation *next_invocation(const wt_invocation *inner)
{
    wt_activation *activation = inner ? inner->activation.outer : wt_this_thread.activation;
    while (activation && !wt_module_at(wt_code_locate(activation->entry_pc)))
        activation = activation->outer;
    return (wt_invocation *)activation;
}

/* In the child the thread has a new id, and no timers. A request was meant for the parent. */
static void adjust_to_fork(void)
{
    wt_thread_id = gettid();
    for (wt_invocation *invocation = NULL; (invocation = next_invocation(invocation));) {
        invocation->store->call = wt_thread_id;
        invocation->repeater = WT_NO_TIMER;
    }
}

static void watch_forks(void)
{
    (void)pthread_atfork(NULL, NULL, adjust_to_fork);
}

pid_t wt_learn_thread_id(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return wt_thread_id = gettid();
}

/* By bare system calls, as timer_create() is not async-signal-safe. */
static int start_repeater(int signal)
{
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = signal, .sigev_value.sival_ptr = &our_mark};
    event._sigev_un._tid = wt_thread_id; /* glibc has no public name for this field */
    struct itimerspec times = {.it_value.tv_nsec = REPEAT_NANOS,
                               .it_interval.tv_nsec = REPEAT_NANOS};
    int timer = WT_NO_TIMER;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) != 0)
        return WT_NO_TIMER;
    syscall(SYS_timer_settime, timer, 0, &times, NULL);
    return timer;
}

static bool must_stop(const wt_invocation *invocation)
{
    return invocation->store->call == (wt_thread_id | WT_STOP_REQUESTED) && wt_thread_id;
}

/* Stops the outermost call that has been asked to, and so all that is nested in it. */
static void obey_requests(int signal, void *ucontext)
{
    wt_invocation *target = NULL;
    for (wt_invocation *invocation = NULL; (invocation = next_invocation(invocation));)
        if (must_stop(invocation))
            target = invocation;
    if (!target)
        return;

    for (wt_invocation *invocation = NULL; invocation != target;) {
        invocation = next_invocation(invocation);
        invocation->activation.unwinding = true;
    }
    target->is_stop_target = true;
    if (target->repeater == WT_NO_TIMER)
        target->repeater = start_repeater(signal);
    /* Without a timer, at least let the host's next request send another signal. */
    if (target->repeater == WT_NO_TIMER)
        target->store->call = wt_thread_id;
    wt_interrupt(ucontext);
}

static void handle_signal(int signal, siginfo_t *info, void *ucontext)
{
    bool has_value = info->si_code == SI_QUEUE || info->si_code == SI_TIMER;
    if (!has_value || info->si_value.sival_ptr != &our_mark) {
        wt_signal_forward(&previous_actions[signal], signal, info, ucontext);
        return;
    }
    int saved_errno = errno;
    obey_requests(signal, ucontext);
    errno = saved_errno;
}

void wt_settle_interrupt(const wt_invocation *invocation)
{
    if (invocation->repeater != WT_NO_TIMER)
        syscall(SYS_timer_delete, invocation->repeater);
    /* A wt_interrupt() that came too late for this call still stops the one around it. A request to
     * a store concerns no call further out. */
    if (!invocation->error && !invocation->is_stop_target && wt_this_thread.activation)
        wt_this_thread.activation->unwinding = true;
}

/* These two return 0 or an errno value. */
static int install_handler(int signal)
{
    static atomic_bool is_installed[NSIG];
    if (is_installed[signal])
        return 0;
    /* Any lock would do that fork() waits for. */
    wt_hooks_lock();
    int result = 0;
    if (!is_installed[signal])
        result = wt_signal_install(signal, handle_signal, &previous_actions[signal]);
    is_installed[signal] = result == 0;
    wt_hooks_unlock();
    return result;
}

static int send_signal(int signal, pid_t thread)
{
    siginfo_t info = {.si_signo = signal, .si_code = SI_QUEUE};
    info.si_pid = getpid();
    info.si_value.sival_ptr = &our_mark;
    /* A thread that is gone has no call left to stop. */
    if (syscall(SYS_rt_tgsigqueueinfo, info.si_pid, thread, signal, &info) == 0 || errno == ESRCH)
        return 0;
    return errno;
}

wt_error *wt_store_interrupt(wt_store *store)
{
    int signal = store->engine->interrupt_signal;
    int result = install_handler(signal);
    if (result)
        return wt_error_from_errno(result, "cannot handle signal %d", signal);

    pid_t call = atomic_fetch_or(&store->call, WT_STOP_REQUESTED);
    if (!call || call & WT_STOP_REQUESTED)
        return NULL;
    result = send_signal(signal, call);
    if (!result)
        return NULL;
    atomic_fetch_and(&store->call, WT_CALLING_THREAD);
    return wt_error_from_errno(result, "cannot send signal %d", signal);
}
