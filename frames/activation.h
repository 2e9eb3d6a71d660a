/* An activation is one entry from the host into generated code. It lives in the host's frame,
 * and a thread's activations are linked from the innermost outwards. */
#ifndef WT_FRAMES_ACTIVATION_H
#define WT_FRAMES_ACTIVATION_H

#include <stdatomic.h>
#include <wasmtrail/frames.h>

#include "frames/support.h"
#include "frames/threads.h"

/* A thread's stack, or a fiber's. */
typedef struct wt_stack {
    uintptr_t low, high;
    size_t headroom; /* for unchecked frames, stack arguments, host functions and signal frames */
} wt_stack;

wt_stack wt_stack_between(uintptr_t low, uintptr_t high);

WT_INLINE bool wt_stack_holds(const wt_stack *stack, uintptr_t address)
{
    return address > stack->low && address < stack->high;
}

/* The calling thread's own stack if `sp` is on it, and otherwise NULL. Registers the thread. */
WT_COLD const wt_stack *wt_find_thread_stack(uintptr_t sp);

/* Generated code and signal handlers on the same thread use the volatile fields. */
typedef struct wt_activation {
    volatile uintptr_t exit_fp;    /* the innermost exit frame, or 0 */
    volatile uint32_t exit_reason; /* wt_exit_reason */
    volatile bool unwinding;       /* makes the exit epilogue unwind instead of returning */
    volatile uintptr_t entry_fp;   /* 0 until the entry has its frame, and when it is done */
    volatile uintptr_t unwind_pc;  /* where in the entry an unwinding lands */
    uintptr_t entry_pc;
    uintptr_t stack_limit; /* no frame may begin below this */
    uintptr_t stack_floor; /* the lowest address that is surely stack */
    const wt_stack *stack;
    struct wt_activation *outer;
    void *outer_owner;
    struct wt_entered_calls *entered; /* see probes.h */
} wt_activation;

typedef struct wt_thread {
    wt_activation *volatile activation;
    uintptr_t stack_limit; /* the activation's, one load away for prologues */
    wt_stack stack;        /* empty until the thread first enters generated code on it */
    /* Whose code is running: see wt_emit_set_owner(). NULL outside generated code. In an entry it
     * may still be that of the activation outside. */
    void *volatile owner;
} wt_thread;

/* Static TLS: generated code and signal handlers reach it without a call. */
extern _Thread_local wt_thread wt_this_thread __attribute__((tls_model("initial-exec")));

/* A prologue may skip its stack check if it calls nothing, or leave its frame out of it, so long
 * as the frame is at most this large. */
enum {
    WT_UNCHECKED_FRAME_BYTES = 4096
};

/* Links an activation that is about to call the entry at `entry_pc`, and may use `stack_bytes`
 * (at most PTRDIFF_MAX) of stack, within what is left to the activation outside. `fiber` is the
 * caller's stack, or NULL for that of the activation outside or of the thread. Returns false, and
 * links nothing, if the caller is on none of them, since nothing then says where its stack ends. */
WT_INLINE bool wt_activation_enter(wt_activation *activation, uintptr_t entry_pc,
                                   const wt_stack *fiber, size_t stack_bytes)
{
    wt_thread *thread = &wt_this_thread;
    wt_activation *outer = thread->activation;
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0);
    const wt_stack *stack = wt_unlikely(outer) ? outer->stack : &thread->stack;
    if (fiber) {
        stack = fiber;
        wt_thread_register();
    }
    if (wt_unlikely(!wt_stack_holds(stack, sp))) {
        stack = fiber ? NULL : wt_find_thread_stack(sp);
        if (!stack)
            return false;
    }

    bool shares_stack = wt_unlikely(outer) && outer->stack->low == stack->low;
    uintptr_t lowest = shares_stack ? outer->stack_limit : stack->low + stack->headroom;
    uintptr_t limit = sp - (uintptr_t)WT_MIN((ptrdiff_t)(sp - lowest), (ptrdiff_t)stack_bytes);
    /* Field by field, as an initializer would clear the whole struct first. */
    activation->exit_fp = 0;
    activation->exit_reason = WT_EXIT_NONE;
    activation->unwinding = false;
    activation->entry_fp = 0;
    activation->entry_pc = entry_pc;
    activation->stack_limit = limit;
    activation->stack_floor = limit - stack->headroom;
    activation->stack = stack;
    activation->outer = outer;
    activation->outer_owner = thread->owner;
    activation->entered = NULL;
    thread->stack_limit = limit;
    atomic_signal_fence(memory_order_release);
    thread->activation = activation;
    return true;
}

/* Leaves the hooks that are still entered: see probes.h. */
WT_COLD void wt_probes_end_activation(wt_activation *activation);

WT_INLINE void wt_activation_leave(wt_activation *activation)
{
    if (wt_unlikely(activation->entered))
        wt_probes_end_activation(activation);
    wt_this_thread.activation = activation->outer;
    wt_this_thread.owner = activation->outer_owner;
    if (wt_unlikely(activation->outer))
        wt_this_thread.stack_limit = activation->outer->stack_limit;
    atomic_signal_fence(memory_order_seq_cst);
}

#endif
