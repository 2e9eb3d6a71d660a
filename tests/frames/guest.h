/* stepping.wat, linked with library.wat and with its host functions. */
#ifndef WT_TESTS_FRAMES_GUEST_H
#define WT_TESTS_FRAMES_GUEST_H

#include "tests/api/harness.h"

typedef struct guest {
    world main;
    wt_module *library;
} guest;

/* The guest must not move until it is closed. */
void open_guest(guest *g, wt_engine_options options);
void open_guest_in(guest *g, wt_engine *engine); /* which the guest then owns */
void close_guest(guest *g);

#endif
