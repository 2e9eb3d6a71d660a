/* What the command line tells its user, and the exit statuses that go with it. */
#ifndef PROFILER_CLI_MESSAGES_H
#define PROFILER_CLI_MESSAGES_H

#include <stdio.h>
#include <wasmtrail/error.h>

enum {
    STATUS_UNUSABLE = 1, /* a module or a file cannot be used */
    STATUS_WRONG_CALL = 2,
    STATUS_TIMEOUT = 124,
    STATUS_TRAP = 134,
};

/* Writes one line to standard error. The arguments need not be safe to print. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what went wrong with `subject`, which may be NULL, frees the error and returns the exit
 * status for it. Without an error, it just returns 0. */
int complain(const char *subject, wt_error *error);

/* Closes a stream and complains if any write to it has failed. Returns the exit status. */
int close_output(FILE *stream, const char *name);
int close_stdout(void);

#endif
