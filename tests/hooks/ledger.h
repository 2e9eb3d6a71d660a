/* Hook callbacks that check the balance: on each thread, every leave must match the last enter. */
#ifndef WT_TESTS_HOOKS_LEDGER_H
#define WT_TESTS_HOOKS_LEDGER_H

#include <stdatomic.h>
#include <wasmtrail/hooks.h>

/* For the whole process. */
extern struct ledger {
    atomic_ulong events[WT_CALL_DETACHED + 1]; /* by wt_call_state */
    atomic_long unreleased;                    /* hooks */
    atomic_ulong mistakes;
} ledger;

/* For one hook. They are good for one call that attaches. */
wt_hook_callbacks ledger_callbacks(void);

/* Whether the calling thread has left all that it entered. */
bool ledger_is_settled(void);

#endif
