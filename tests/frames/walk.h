/* Runs walk.wat, and describes its stacks. */
#ifndef WT_TESTS_FRAMES_WALK_H
#define WT_TESTS_FRAMES_WALK_H

#include "tests/api/harness.h"

enum {
    WALK_FRAMES = 64
};

typedef struct walk {
    wt_frame frames[WALK_FRAMES];
    size_t count;
    char labels[512]; /* innermost first, each followed by a semicolon */
    bool was_whole;
} walk;

/* Takes all that is left in the iterator. Async-signal-safe. */
void finish_walk(wt_frame_iter *iter, walk *result);

/* host.bottom calls "descend" again until there are this many activations, and then `action`. */
world open_walk(int activations, void (*action)(void));

/* Runs "hang", with a signal every 200 microseconds, until `on_sample` returns false. That is
 * called only when the signal finds the guest in a function. */
void sample_hanging_guest(world *w, bool (*on_sample)(const wt_registers *registers));

#endif
