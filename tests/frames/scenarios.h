/* Runs of the guests, and what each must do. */
#ifndef WT_TESTS_FRAMES_SCENARIOS_H
#define WT_TESTS_FRAMES_SCENARIOS_H

#include "tests/frames/shadow.h"

enum {
    SCRIPT_LINES = 20
};

typedef struct scenario {
    const char *export;
    int32_t argument, result;
    const char *error; /* the message, in place of a result */
    script_line script[SCRIPT_LINES];
} scenario;

/* Each list ends with an empty scenario. Overflows are to start just above the stack's limit. */
extern const scenario calls[], bodies[], exits[], traps[], overflows[];

extern const scenario tour;

/* The shortest runs with a hooked function, and with a hooked edge. */
extern const scenario one_function, one_edge;

/* Runs of the module in far.h. */
extern const scenario far_calls[], far_overflow;

#endif
