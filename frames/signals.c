#include "frames/signals.h"

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

int wt_signal_install(int signal, wt_signal_handler *handler, struct sigaction *previous)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    /* Read first: the handler may run on another thread before the installing call returns. */
    if (sigaction(signal, NULL, previous) != 0 || sigaction(signal, &action, NULL) != 0)
        return errno;
    return 0;
}

static void restore_default(int signal)
{
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

void wt_signal_forward(const struct sigaction *previous, int signal, siginfo_t *info,
                       void *ucontext)
{
    bool was_sent = info->si_code <= 0;
    if (previous->sa_handler == SIG_IGN && was_sent)
        return;
    if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN) {
        /* A real fault happens again on return, with its own address and registers. */
        restore_default(signal);
        if (was_sent)
            (void)raise(signal);
        return;
    }

    sigset_t mask;
    sigorset(&mask, &((ucontext_t *)ucontext)->uc_sigmask, &previous->sa_mask);
    if (!(previous->sa_flags & SA_NODEFER))
        sigaddset(&mask, signal);
    if (previous->sa_flags & SA_RESETHAND)
        restore_default(signal);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (previous->sa_flags & SA_SIGINFO)
        previous->sa_sigaction(signal, info, ucontext);
    else
        previous->sa_handler(signal);
}
