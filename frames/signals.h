/* Sharing a signal with whoever handled it before us. */
#ifndef WT_FRAMES_SIGNALS_H
#define WT_FRAMES_SIGNALS_H

#include <signal.h>

typedef void wt_signal_handler(int signal, siginfo_t *info, void *ucontext);

/* Installs a handler that runs with all signals blocked, so that no sampler sees the thread
 * while the handler hides or edits its registers. Returns 0 or an errno value. */
int wt_signal_install(int signal, wt_signal_handler *handler, struct sigaction *previous);

/* The same, but system calls that the signal interrupts are restarted where they can be. */
int wt_signal_install_restarting(int signal, wt_signal_handler *handler,
                                 struct sigaction *previous);

/* Hands a fault that is not ours to `previous`, as the kernel would have. Async-signal-safe. */
void wt_signal_forward(struct sigaction *previous, int signal, siginfo_t *info, void *ucontext);

#endif
