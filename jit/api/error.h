/* What the engine adds to an error after making it. Neither can fail: without memory, the error
 * stays as it was. */
#ifndef WT_JIT_API_ERROR_H
#define WT_JIT_API_ERROR_H

#include <wasmtrail/error.h>

void wt_error_set_feature(wt_error *error, const char *feature);

/* Records the calling thread's stack, unless the error has one from further in. */
void wt_error_capture_backtrace(wt_error *error);

#endif
