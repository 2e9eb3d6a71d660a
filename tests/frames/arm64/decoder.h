/* What the stepper has to know about an instruction. */
#ifndef WT_TESTS_FRAMES_ARM64_DECODER_H
#define WT_TESTS_FRAMES_ARM64_DECODER_H

#include "tests/frames/stepper.h"

typedef struct meaning {
    flow flow;
    bool is_conditional, is_indirect;
    bool loads_exclusive, stores_exclusive;
    int target_register; /* if it is indirect */
    int32_t distance;    /* otherwise */
} meaning;

/* Only the first call allocates. */
meaning meaning_at(uintptr_t pc);

#endif
