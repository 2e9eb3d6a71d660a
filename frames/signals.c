#include "frames/signals.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

static int install(int signal, wt_signal_handler *handler, int flags, struct sigaction *previous)
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | flags};
    sigfillset(&action.sa_mask);
    /* Read first: the handler may run on another thread before the installing call returns. */
    if (sigaction(signal, NULL, previous) != 0 || sigaction(signal, &action, NULL) != 0)
        return errno;
    return 0;
}

int wt_signal_install(int signal, wt_signal_handler *handler, struct sigaction *previous)
{
    return install(signal, handler, 0, previous);
}

int wt_signal_install_restarting(int signal, wt_signal_handler *handler, struct sigaction *previous)
{
    return install(signal, handler, SA_RESTART, previous);
}

/* A one-shot handler is used up in our copy alone: the signal itself must stay ours. */
static struct sigaction take_action(struct sigaction *previous)
{
    struct sigaction action = *previous;
    if (action.sa_flags & SA_RESETHAND && action.sa_handler != SIG_IGN)
        action.sa_handler = __atomic_exchange_n(&previous->sa_handler, SIG_DFL, __ATOMIC_RELAXED);
    return action;
}

void wt_signal_forward(struct sigaction *previous, int signal, siginfo_t *info, void *ucontext)
{
    struct sigaction action = take_action(previous);
    bool was_sent = info->si_code <= 0;
    if (action.sa_handler == SIG_IGN && was_sent)
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        /* A real fault happens again on return, with its own address and registers. */
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (was_sent)
            (void)raise(signal);
        return;
    }

    sigset_t mask;
    sigorset(&mask, &((ucontext_t *)ucontext)->uc_sigmask, &action.sa_mask);
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&mask, signal);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(signal, info, ucontext);
    else
        action.sa_handler(signal);
}
