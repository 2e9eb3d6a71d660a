#include "profiler/sampler/handler.h"

#include "frames/signals.h"
#include "profiler/sampler/thread.h"

#include <errno.h>
#include <wasmtrail/error.h>

static struct sigaction host_actions[NSIG];

/* The signal that this thread last passed to the host, and the frame that did it. */
static _Thread_local struct passing {
    const siginfo_t *info;
    uintptr_t frame;
} passing __attribute__((tls_model("initial-exec")));

static void pass_to_host(int signal, siginfo_t *info, void *ucontext)
{
    struct sigaction *action = &host_actions[signal];
    /* The default action would end the process, perhaps over a late signal of our own. */
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN)
        return;
    /* A handler that was installed between two samplers may pass the signal back to us. A flag
     * would not do to notice that, since a handler need not return. */
    struct passing outer = passing, here = {info, (uintptr_t)__builtin_frame_address(0)};
    if (outer.info == info && here.frame < outer.frame)
        return;
    passing = here;
    wt_signal_forward(action, signal, info, ucontext);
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

wt_error *wt_install_sample_handler(int signal)
{
    if (!is_spare(signal))
        return wt_error_new(WT_ERROR_ARGUMENT, "cannot sample with signal %d", signal);
    struct sigaction current;
    if (sigaction(signal, NULL, &current) == 0 && current.sa_sigaction == on_signal)
        return NULL;
    int failure = wt_signal_install_restarting(signal, on_signal, &host_actions[signal]);
    return failure ? wt_error_from_errno(failure, "cannot handle signal %d", signal) : NULL;
}
