/* What the writer and the readers of a recording agree on, beyond profile.proto.
 *
 * A recording is a series of gzip members. Each holds a whole Profile message that refers only to
 * itself and to earlier members, so the first N members, joined, are one valid Profile. The last
 * has the summary. Comments repeat the clock and the summary for people; nothing parses them.
 *
 * Every sample has at least one location, and every location one line. A location's address is
 * the file offset of its instruction, or 0 outside a wasm function; locations may repeat. Notes
 * and native functions have no mapping. All strings have been through wt_printable(), but a reader
 * cannot rely on it. */
#ifndef PROFILER_PPROF_CONVENTIONS_H
#define PROFILER_PPROF_CONVENTIONS_H

#include "profiler/pprof/profile.pb-c.h"

/* A sample's values. The count may exceed 1, and the time is the count times the period. */
enum {
    WT_PPROF_VALUE_COUNT,
    WT_PPROF_VALUE_TIME,
    WT_PPROF_VALUES
};

#define WT_PPROF_TYPE_SAMPLES "samples"
#define WT_PPROF_TYPE_CPU "cpu"
#define WT_PPROF_TYPE_WALL "wall"
#define WT_PPROF_UNIT_COUNT "count"
#define WT_PPROF_UNIT_NANOSECONDS "nanoseconds"

/* Our own labels on a sample, all numeric. The host's are text, and their strings may repeat. */
#define WT_PPROF_LABEL_TIME "time"                     /* nanoseconds since time_nanos */
#define WT_PPROF_LABEL_THREAD "thread"                 /* the kernel's id, or 0 if it was lost */
#define WT_PPROF_LABEL_MACHINE_OFFSET "machine_offset" /* in the innermost generated code */

/* The names of KIND_NOTE functions. Each of these is a whole stack: */
#define WT_PPROF_NOTE_HOST "[host]"                 /* no wasm was on the stack */
#define WT_PPROF_NOTE_DROPPED "[dropped]"           /* the writer fell behind */
#define WT_PPROF_NOTE_SAMPLER "[sampler]"           /* our own walks of deep stacks */
#define WT_PPROF_NOTE_UNATTRIBUTED "[unattributed]" /* no signal had claimed it by the end */
/* These stand where frames are missing: */
#define WT_PPROF_NOTE_UNKNOWN "[unknown]"
#define WT_PPROF_NOTE_NATIVE_OMITTED "[native frames omitted]"
#define WT_PPROF_NOTE_OMITTED_FORMAT "[%u frames omitted]"

#endif
