/* Counts the states in which the stepping test has judged a stack, so that it cannot pass by
 * missing one. All is read from the shadow, and none of it depends on particular instructions. */
#ifndef WT_TESTS_FRAMES_COVERAGE_H
#define WT_TESTS_FRAMES_COVERAGE_H

#include "tests/frames/shadow.h"

void coverage_note(const shadow *s);

/* Prints the number of steps in each state as TAP comments, and gives how many have none. */
int coverage_report(void);

#endif
