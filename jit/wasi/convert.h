/* Translates between the host's values and WASI's. */
#ifndef WT_JIT_WASI_CONVERT_H
#define WT_JIT_WASI_CONVERT_H

#include <sys/stat.h>
#include <time.h>

#include "jit/wasi/call.h"

wasi_errno wt_wasi_from_errno(int host_errno);

/* Every socket counts as a stream, since a mode does not tell. */
wasi_filetype wt_wasi_from_mode(mode_t mode);
wasi_filestat wt_wasi_from_stat(const struct stat *status);

uint16_t wt_wasi_from_status_flags(int host_flags);
int wt_wasi_to_status_flags(wasi_call *call, uint32_t fd_flags);

/* Saturates: WASI has no time before 1970 or after 2554. */
uint64_t wt_wasi_from_timespec(struct timespec time);
struct timespec wt_wasi_to_timespec(uint64_t nanoseconds);

/* The argument of utimensat(). */
void wt_wasi_to_file_times(wasi_call *call, uint64_t atime, uint64_t mtime, uint32_t flags,
                           struct timespec times[2]);

clockid_t wt_wasi_to_clock(wasi_call *call, uint32_t clock);

#endif
