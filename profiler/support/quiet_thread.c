#include "profiler/support/quiet_thread.h"

#include <signal.h>

int wt_start_quiet_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *),
                          void *argument)
{
    pthread_attr_t attributes;
    int failure = pthread_attr_init(&attributes);
    if (failure)
        return failure;
    sigset_t all;
    sigfillset(&all);
    failure = pthread_attr_setsigmask_np(&attributes, &all);
    if (!failure)
        failure = pthread_attr_setstacksize(&attributes, stack_size);
    if (!failure)
        failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return failure;
}
