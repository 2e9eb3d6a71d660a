/* How one thread stops another's call.
 *
 * A store's `call` word names the thread of its outermost call, which writes it with plain stores.
 * A request is a bit in the same word, so the end of the call wipes it out and no later call can
 * see it. The signal only tells the thread to look at the stores that it is running: it carries no
 * pointer that could dangle, and a late one can at most cause an EINTR. */
#ifndef WT_JIT_RUNTIME_INTERRUPT_H
#define WT_JIT_RUNTIME_INTERRUPT_H

#include "jit/runtime/store.h"
#include "jit/runtime/traps.h"

enum {
    WT_STOP_REQUESTED = 1 << 30,
    WT_CALLING_THREAD = WT_STOP_REQUESTED - 1, /* Linux's ids have 22 bits */
};

/* 0 until wt_learn_thread_id() has been called. */
extern _Thread_local pid_t wt_thread_id __attribute__((tls_model("initial-exec")));
WT_COLD pid_t wt_learn_thread_id(void);

/* Both are called while the invocation is linked, so that the handler finds it for as long as a
 * request can be made. The first returns false, and there is nothing to withdraw, if a call further
 * out is in the same store. */
WT_INLINE bool wt_publish_call(wt_store *store)
{
    if (wt_unlikely(atomic_load_explicit(&store->call, memory_order_relaxed) & WT_CALLING_THREAD))
        return false;
    pid_t thread = wt_likely(wt_thread_id) ? wt_thread_id : wt_learn_thread_id();
    atomic_signal_fence(memory_order_release);
    atomic_store_explicit(&store->call, thread, memory_order_relaxed);
    return true;
}

WT_INLINE void wt_withdraw_call(wt_store *store)
{
    atomic_store_explicit(&store->call, 0, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

/* For an invocation that was unwinding, once it is unlinked. */
WT_COLD void wt_settle_interrupt(const wt_invocation *invocation);

#endif
