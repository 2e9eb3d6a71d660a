/* The stepping test's guest with hooks on, which report to the ledger. */
#ifndef WT_TESTS_FRAMES_HOOKED_H
#define WT_TESTS_FRAMES_HOOKED_H

#include "tests/frames/guest.h"

typedef enum hooking {
    HOOKED_MODULES,
    HOOKED_EDGES, /* every one that has a direct call, so most go through wrappers */
    HOOKED_EDGES_THROUGH_THUNKS,
    HOOKINGS
} hooking;

/* One at a time. Closing checks that every hook was balanced and released. */
void open_hooked_guest(guest *g, hooking how);
void close_hooked_guest(guest *g);

#endif
