/* Threads of our own, which must never take a signal that is meant for the host. */
#ifndef PROFILER_SUPPORT_QUIET_THREAD_H
#define PROFILER_SUPPORT_QUIET_THREAD_H

#include <pthread.h>

/* Like pthread_create(), with all signals blocked in the new thread. */
int wt_start_quiet_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *),
                          void *argument);

#endif
