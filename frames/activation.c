#include "frames/activation.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum {
    MAX_STACK_USE = 8 << 20,
    /* Below the limit go unchecked frames, stack arguments, host functions and signal frames. */
    MIN_HEADROOM = 64 << 10,
    MAX_HEADROOM = 256 << 10,
    MAX_MAIN_STACK = 1 << 30,
};

_Thread_local wt_thread wt_this_thread __attribute__((tls_model("initial-exec")));

/* For the main thread, pthread_getattr_np would read /proc, which is slow and may be absent. The
 * kernel puts the program's path at the very top of that stack. */
static bool find_main_stack(wt_thread *thread, uintptr_t sp)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return false;
    thread->stack_high = getauxval(AT_EXECFN) + PATH_MAX;
    thread->stack_low = thread->stack_high - WT_MIN(limit.rlim_cur, MAX_MAIN_STACK);
    return sp > thread->stack_low && sp < thread->stack_high;
}

WT_COLD static bool find_stack(wt_thread *thread, uintptr_t sp)
{
    if (find_main_stack(thread, sp))
        return true;
    void *low = NULL;
    size_t size = 0;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
    }
    thread->stack_low = (uintptr_t)low;
    thread->stack_high = thread->stack_low + size;
    return sp > thread->stack_low && sp < thread->stack_high;
}

bool wt_activation_enter(wt_activation *activation, uintptr_t entry_pc)
{
    wt_thread *thread = &wt_this_thread;
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0);
    if (wt_unlikely(sp <= thread->stack_low || sp >= thread->stack_high) && !find_stack(thread, sp))
        return false;

    wt_activation *outer = thread->activation;
    *activation =
        (wt_activation){.entry_pc = entry_pc, .outer = outer, .outer_owner = thread->owner};
    if (outer) {
        activation->stack_floor = outer->stack_floor;
        activation->stack_limit = outer->stack_limit;
    } else {
        size_t room = WT_MIN(sp - thread->stack_low, MAX_STACK_USE);
        activation->stack_floor = sp - room;
        activation->stack_limit = sp - room + WT_MIN(WT_MAX(room / 4, MIN_HEADROOM), MAX_HEADROOM);
    }
    thread->stack_limit = activation->stack_limit;
    atomic_signal_fence(memory_order_release);
    thread->activation = activation;
    return true;
}

void wt_activation_leave(wt_activation *activation)
{
    wt_this_thread.activation = activation->outer;
    wt_this_thread.owner = activation->outer_owner;
    if (activation->outer)
        wt_this_thread.stack_limit = activation->outer->stack_limit;
    atomic_signal_fence(memory_order_seq_cst);
}

wt_exit_reason wt_current_exit_reason(void)
{
    const wt_activation *activation = wt_this_thread.activation;
    return activation && activation->exit_fp ? activation->exit_reason : WT_EXIT_NONE;
}
