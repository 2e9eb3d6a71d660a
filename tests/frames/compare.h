/* Judges the asynchronous iterator by the shadow stack. */
#ifndef WT_TESTS_FRAMES_COMPARE_H
#define WT_TESTS_FRAMES_COMPARE_H

#include "tests/frames/shadow.h"

typedef struct difference {
    const char *what;  /* NULL if there is none */
    const char *label; /* of the true frame */
} difference;

/* Walks the stepped thread's stack from `registers`, and gives the first thing that is wrong. */
difference compare_stacks(const shadow *s, const wt_registers *registers);

#endif
