#include "profiler/sampler/handler.h"

#include "frames/signals.h"
#include "profiler/sampler/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <wasmtrail/error.h>

/* The host's handlers that ours has displaced, the latest first. Each is listed once, for good. */
static struct displaced {
    struct sigaction action;
    struct displaced *_Atomic earlier;
} * _Atomic displaced[NSIG];

/* The signal that this thread last passed to the host, the frame that did it, and to whom. */
static _Thread_local struct passing {
    const siginfo_t *info;
    uintptr_t frame;
    struct displaced *to;
} passing __attribute__((tls_model("initial-exec")));

static void pass_to_host(int signal, siginfo_t *info, void *ucontext)
{
    struct passing outer = passing;
    struct passing here = {info, (uintptr_t)__builtin_frame_address(0), displaced[signal]};
    /* A handler that was installed between two samplers may pass the signal back, for the one
     * before it. A flag would not do to notice that, since a handler need not return. */
    if (outer.info == info && here.frame < outer.frame)
        here.to = outer.to->earlier;
    /* The default action would end the process, perhaps over a late signal of our own. */
    if (!here.to || here.to->action.sa_handler == SIG_DFL || here.to->action.sa_handler == SIG_IGN)
        return;
    passing = here;
    wt_signal_forward(&here.to->action, signal, info, ucontext);
    passing = outer;
}

static void on_signal(int signal, siginfo_t *info, void *ucontext)
{
    int saved_errno = errno;
    struct wt_sampled_thread *thread = wt_thread_borrow_data();
    bool is_due = thread && wt_clock_sent(&thread->clock, info);
    if (is_due)
        wt_sampled_thread_take_sample(thread, info, ucontext);
    wt_thread_return_data();
    if (!is_due && !wt_clock_once_sent(info))
        pass_to_host(signal, info, ucontext);
    errno = saved_errno;
}

/* The kernel or libc has a use for each of the others. */
static bool is_spare(int signal)
{
    return signal == SIGPROF || signal == SIGVTALRM || signal == SIGALRM || signal == SIGURG ||
           signal == SIGUSR1 || signal == SIGUSR2 || (signal >= SIGRTMIN && signal <= SIGRTMAX);
}

static bool list_first(int signal, const struct sigaction *action)
{
    struct displaced *_Atomic *place = &displaced[signal];
    while (*place && (*place)->action.sa_handler != action->sa_handler)
        place = &(*place)->earlier;
    struct displaced *entry = *place ? *place : calloc(1, sizeof *entry);
    if (!entry)
        return false;
    entry->action = *action;
    if (entry != displaced[signal]) {
        *place = entry->earlier;
        entry->earlier = displaced[signal];
        displaced[signal] = entry;
    }
    return true;
}

wt_error *wt_install_sample_handler(int signal)
{
    if (!is_spare(signal))
        return wt_error_new(WT_ERROR_ARGUMENT, "cannot sample with signal %d", signal);
    bool was_used = displaced[signal];
    struct sigaction current = {0};
    sigaction(signal, NULL, &current);
    if (current.sa_sigaction != on_signal && !list_first(signal, &current))
        return wt_error_no_memory();
    /* Each sampler leaves real-time signals queued on a thread that blocks them, and a full queue
     * is fatal. Ignoring the signal is the one way to empty another thread's. */
    if (was_used && signal >= SIGRTMIN)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    /* Even if it is in place: a host that has put it back with signal() has lost its flags. */
    int failure = wt_signal_install_restarting(signal, on_signal, &current);
    return failure ? wt_error_from_errno(failure, "cannot handle signal %d", signal) : NULL;
}
