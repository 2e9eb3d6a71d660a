#include "tests/hooks/ledger.h"

#include <stdlib.h>

enum {
    MAX_OPEN_CALLS = 1024
};

/* On the heap, so that a sanitizer sees a callback that comes after the release. */
typedef struct account {
    atomic_long open_calls;
} account;

typedef struct open_call {
    const account *account;
    const wt_module *module;
    uint32_t function_index;
} open_call;

struct ledger ledger;

static _Thread_local open_call calls[MAX_OPEN_CALLS];
static _Thread_local size_t depth;

static void enter(void *data, const wt_hook_event *event)
{
    account *own = data;
    own->open_calls++;
    ledger.events[event->state]++;
    if (event->state != WT_CALL_ENTERED || depth == MAX_OPEN_CALLS)
        ledger.mistakes++;
    else
        calls[depth++] = (open_call){own, event->module, event->function_index};
}

static void leave(void *data, const wt_hook_event *event)
{
    account *own = data;
    own->open_calls--;
    ledger.events[event->state]++;
    const open_call *last = depth ? &calls[--depth] : NULL;
    if (!last || last->account != own || last->module != event->module ||
        last->function_index != event->function_index || event->state == WT_CALL_ENTERED)
        ledger.mistakes++;
}

static void release(void *data)
{
    account *own = data;
    ledger.mistakes += own->open_calls != 0;
    ledger.unreleased--;
    free(own);
}

wt_hook_callbacks ledger_callbacks(void)
{
    ledger.unreleased++;
    return (wt_hook_callbacks){enter, leave, release, calloc(1, sizeof(account))};
}

bool ledger_is_settled(void)
{
    return depth == 0;
}
