/* Runs the commands of one converted script. */
#ifndef TESTS_SPEC_SCRIPT_H
#define TESTS_SPEC_SCRIPT_H

#include <jansson.h>
#include <wasmtrail/base.h>

/* Only assertions pass or are skipped. Any command can fail, and so can reading the script. */
struct totals {
    long passed, failed, skipped;
    json_t *skipped_by_feature; /* an object of counts */
};

/* Adds to the totals, and prints a line for each failure. With `verbose`, it prints each command's
 * place before running it, which finds a crash, and says what it skips. */
void run_script(wt_engine *engine, const char *path, bool verbose, struct totals *totals);

#endif
