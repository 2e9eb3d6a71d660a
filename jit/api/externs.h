#ifndef WT_JIT_API_EXTERNS_H
#define WT_JIT_API_EXTERNS_H

#include "jit/runtime/store.h"

/* NULL for a null handle or an unknown kind. */
const wt_store *wt_extern_store(wt_extern item);

void wt_host_externs_free(wt_host_extern *list);

#endif
