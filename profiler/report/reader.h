/* Reads a recording, gzipped or plain, into a profile as its bytes arrive.
 *
 * A recording that is cut short or damaged still gives all that was whole before that point. That
 * is no error: the profile's source then has a `flaw`. */
#ifndef PROFILER_REPORT_READER_H
#define PROFILER_REPORT_READER_H

#include <stdio.h>

#include "profiler/report/profile.h"

struct reader;

/* The caller ends *reader with reader_finish(). One reader at a time may use the profile. */
WT_MUST_USE wt_error *reader_new(struct profile *profile, struct reader **reader);

/* A failure is kept for reader_finish(). Returns false once more bytes would change nothing. */
bool reader_feed(struct reader *reader, const void *bytes, size_t size);

/* Frees the reader. After an error, the profile can only be freed. */
WT_MUST_USE wt_error *reader_finish(struct reader *reader);

/* All three, for the rest of a stream. */
WT_MUST_USE wt_error *read_recording(struct profile *profile, FILE *stream);

#endif
