/* A Profile message can be far larger than what it adds up to, and protobuf-c unpacks only whole
 * messages. But any run of a message's fields is itself a message, so we unpack it in runs. */
#ifndef PROFILER_REPORT_FIELDS_H
#define PROFILER_REPORT_FIELDS_H

#include "profiler/report/recording.h"

/* Adds all the whole fields at the start of `bytes` to the recording, and gives their size. */
WT_MUST_USE wt_error *add_whole_fields(struct recording *recording, const uint8_t *bytes,
                                       size_t size, size_t *used);

#endif
