#include "jit/wasi/convert.h"

#include <errno.h>
#include <fcntl.h>

enum {
    NANOSECONDS = 1000000000
};

wasi_errno wt_wasi_from_errno(int host_errno)
{
    switch (host_errno) {
#define AS_CASE(name) \
    case name:        \
        return WASI_##name;
        WASI_POSIX_ERRORS(AS_CASE)
#undef AS_CASE
    default:
        return WASI_EIO;
    }
}

wasi_filetype wt_wasi_from_mode(mode_t mode)
{
    switch (mode & S_IFMT) {
    case S_IFBLK:
        return WASI_BLOCK_DEVICE;
    case S_IFCHR:
        return WASI_CHARACTER_DEVICE;
    case S_IFDIR:
        return WASI_DIRECTORY;
    case S_IFREG:
        return WASI_REGULAR_FILE;
    case S_IFSOCK:
        return WASI_STREAM_SOCKET;
    case S_IFLNK:
        return WASI_SYMBOLIC_LINK;
    default:
        return WASI_UNKNOWN_TYPE;
    }
}

wasi_filestat wt_wasi_from_stat(const struct stat *status)
{
    return (wasi_filestat){
        .device = status->st_dev,
        .inode = status->st_ino,
        .type = wt_wasi_from_mode(status->st_mode),
        .links = status->st_nlink,
        .size = (uint64_t)status->st_size,
        .atime = wt_wasi_from_timespec(status->st_atim),
        .mtime = wt_wasi_from_timespec(status->st_mtim),
        .ctime = wt_wasi_from_timespec(status->st_ctim),
    };
}

uint16_t wt_wasi_from_status_flags(int host_flags)
{
    /* O_SYNC is two bits, of which O_DSYNC is one. */
    int sync = host_flags & O_SYNC;
    return (host_flags & O_APPEND ? WASI_FD_APPEND : 0) |
           (host_flags & O_NONBLOCK ? WASI_FD_NONBLOCK : 0) | (sync == O_SYNC ? WASI_FD_SYNC : 0) |
           (sync == O_DSYNC ? WASI_FD_DSYNC : 0);
}

int wt_wasi_to_status_flags(wasi_call *call, uint32_t fd_flags)
{
    wasi_require(call, fd_flags <= WASI_ALL_FD_FLAGS);
    return (fd_flags & WASI_FD_APPEND ? O_APPEND : 0) |
           (fd_flags & WASI_FD_NONBLOCK ? O_NONBLOCK : 0) |
           (fd_flags & (WASI_FD_SYNC | WASI_FD_RSYNC) ? O_SYNC : 0) |
           (fd_flags & WASI_FD_DSYNC ? O_DSYNC : 0);
}

uint64_t wt_wasi_from_timespec(struct timespec time)
{
    if (time.tv_sec < 0)
        return 0;
    uint64_t total;
    if (__builtin_mul_overflow(time.tv_sec, NANOSECONDS, &total) ||
        __builtin_add_overflow(total, time.tv_nsec, &total))
        return UINT64_MAX;
    return total;
}

struct timespec wt_wasi_to_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / NANOSECONDS),
                             (long)(nanoseconds % NANOSECONDS)};
}

static struct timespec to_file_time(wasi_call *call, uint64_t time, bool given, bool now)
{
    wasi_require(call, !(given && now));
    if (given)
        return wt_wasi_to_timespec(time);
    return (struct timespec){.tv_nsec = now ? UTIME_NOW : UTIME_OMIT};
}

void wt_wasi_to_file_times(wasi_call *call, uint64_t atime, uint64_t mtime, uint32_t flags,
                           struct timespec times[2])
{
    wasi_require(call, flags <= WASI_ALL_TIME_FLAGS);
    times[0] = to_file_time(call, atime, flags & WASI_SET_ATIME, flags & WASI_SET_ATIME_NOW);
    times[1] = to_file_time(call, mtime, flags & WASI_SET_MTIME, flags & WASI_SET_MTIME_NOW);
}

clockid_t wt_wasi_to_clock(wasi_call *call, uint32_t clock)
{
    static const clockid_t host_clocks[] = {
        [WASI_CLOCK_REALTIME] = CLOCK_REALTIME,
        [WASI_CLOCK_MONOTONIC] = CLOCK_MONOTONIC,
        [WASI_CLOCK_PROCESS] = CLOCK_PROCESS_CPUTIME_ID,
        [WASI_CLOCK_THREAD] = CLOCK_THREAD_CPUTIME_ID,
    };
    wasi_require(call, clock <= WASI_CLOCK_THREAD);
    return call->error ? CLOCK_MONOTONIC : host_clocks[clock];
}
