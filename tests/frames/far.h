/* A module too large to write out: its halves are further apart than an ARM64 branch can reach,
 * and some of its functions take more than 4 KiB of stack arguments. */
#ifndef WT_TESTS_FRAMES_FAR_H
#define WT_TESTS_FRAMES_FAR_H

#include "tests/api/harness.h"

enum {
    FAR_BYTES = 129 << 20
};

/* Instantiated. At least FAR_BYTES lie between "leaf" and "backwards". */
world open_far_world(void);

#endif
