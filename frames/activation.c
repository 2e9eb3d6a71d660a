#include "frames/activation.h"

#include <limits.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MIN_HEADROOM = 64 << 10,
    MAX_HEADROOM = 256 << 10,
    MAX_MAIN_STACK = 1 << 30,
};

_Thread_local wt_thread wt_this_thread __attribute__((tls_model("initial-exec")));

wt_stack wt_stack_between(uintptr_t low, uintptr_t high)
{
    return (wt_stack){low, high, WT_MIN(WT_MAX((high - low) / 4, MIN_HEADROOM), MAX_HEADROOM)};
}

/* For the main thread, pthread_getattr_np would read /proc, which is slow and may be absent. The
 * kernel puts the program's path at the very top of that stack. */
static wt_stack main_stack(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return (wt_stack){0};
    uintptr_t high = getauxval(AT_EXECFN) + PATH_MAX;
    return wt_stack_between(high - WT_MIN(limit.rlim_cur, MAX_MAIN_STACK), high);
}

static wt_stack pthread_stack(void)
{
    void *low = NULL;
    size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    return wt_stack_between((uintptr_t)low, (uintptr_t)low + size);
}

const wt_stack *wt_find_thread_stack(uintptr_t sp)
{
    wt_thread_register();
    if (wt_stack_holds(&wt_this_thread.stack, sp))
        return &wt_this_thread.stack;
    /* In a forked child the ids are equal whichever thread it came from. */
    wt_stack stack = gettid() == getpid() ? main_stack() : (wt_stack){0};
    if (!wt_stack_holds(&stack, sp))
        stack = pthread_stack();
    if (!wt_stack_holds(&stack, sp))
        return NULL;
    wt_this_thread.stack = stack;
    return &wt_this_thread.stack;
}

wt_exit_reason wt_current_exit_reason(void)
{
    const wt_activation *activation = wt_this_thread.activation;
    return activation && activation->exit_fp ? activation->exit_reason : WT_EXIT_NONE;
}
