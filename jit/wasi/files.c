/* The functions that inspect or change a descriptor, or the file behind it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "frames/support.h"
#include "jit/wasi/blocking.h"
#include "jit/wasi/context.h"
#include "jit/wasi/convert.h"

static wasi_errno fd_close(wt_caller *caller, uint32_t fd)
{
    wasi_call call = wasi_begin(caller);
    if (!wt_wasi_descriptor(&call, fd, 0))
        return call.error;
    return wt_wasi_table_close(&call.wasi->table, fd);
}

static wasi_errno fd_renumber(wt_caller *caller, uint32_t from, uint32_t to)
{
    wasi_call call = wasi_begin(caller);
    if (wt_wasi_descriptor(&call, from, 0) && wt_wasi_descriptor(&call, to, 0))
        wt_wasi_table_renumber(&call.wasi->table, from, to);
    return call.error;
}

/* EBADF is what ends the guest's search for its directories. */
static const char *preopen_name(wasi_call *call, uint32_t fd)
{
    const wasi_descriptor *directory = wt_wasi_descriptor(call, fd, 0);
    if (directory && directory->preopen_name)
        return directory->preopen_name;
    wasi_fail(call, WASI_EBADF);
    return "";
}

static wasi_errno fd_prestat_get(wt_caller *caller, uint32_t fd, wasi_address prestat_at)
{
    wasi_call call = wasi_begin(caller);
    const char *name = preopen_name(&call, fd);
    wasi_prestat *prestat = WASI_OBJECT(&call, wasi_prestat, prestat_at);
    if (!call.error)
        *prestat = (wasi_prestat){.type = WASI_PREOPEN_DIRECTORY, .name_size = strlen(name)};
    return call.error;
}

static wasi_errno fd_prestat_dir_name(wt_caller *caller, uint32_t fd, wasi_address buffer_at,
                                      uint32_t capacity)
{
    wasi_call call = wasi_begin(caller);
    wt_name name = wt_name_of(preopen_name(&call, fd));
    char *buffer = wasi_bytes(&call, buffer_at, capacity);
    if (name.size > capacity)
        wasi_fail(&call, WASI_ENAMETOOLONG);
    if (!call.error)
        memcpy(buffer, name.data, name.size);
    return call.error;
}

static wasi_errno fd_fdstat_get(wt_caller *caller, uint32_t fd, wasi_address fdstat_at)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *descriptor = wt_wasi_descriptor(&call, fd, 0);
    wasi_fdstat *fdstat = WASI_OBJECT(&call, wasi_fdstat, fdstat_at);
    if (call.error)
        return call.error;
    *fdstat = (wasi_fdstat){
        .type = descriptor->type,
        .flags = descriptor->flags,
        .rights = descriptor->rights,
        .inheritable = descriptor->inheritable,
    };
    return WASI_OK;
}

static wasi_errno fd_fdstat_set_flags(wt_caller *caller, uint32_t fd, uint32_t flags)
{
    wasi_call call = wasi_begin(caller);
    wasi_descriptor *descriptor = wt_wasi_descriptor(&call, fd, WASI_RIGHT_SET_FLAGS);
    int host_flags = wt_wasi_to_status_flags(&call, flags);
    if (call.error)
        return call.error;

    /* As on Linux, the flags for syncing stay as they were opened. */
    uint16_t changeable = WASI_FD_NONBLOCK;
    if (!descriptor->borrowed) {
        changeable |= WASI_FD_APPEND;
        WASI_SYSCALL(&call, fcntl(descriptor->host_fd, F_SETFL, host_flags));
    } else if (flags & ~descriptor->flags & WASI_FD_APPEND) {
        wasi_fail(&call, WASI_ENOTSUP);
    }
    if (!call.error)
        descriptor->flags = (descriptor->flags & ~changeable) | (flags & changeable);
    return call.error;
}

static wasi_errno fd_fdstat_set_rights(wt_caller *caller, uint32_t fd, wasi_rights rights,
                                       wasi_rights inheritable)
{
    wasi_call call = wasi_begin(caller);
    wasi_descriptor *descriptor = wt_wasi_descriptor(&call, fd, 0);
    if (call.error)
        return call.error;
    if ((rights & ~descriptor->rights) || (inheritable & ~descriptor->inheritable))
        return WASI_ENOTCAPABLE;
    descriptor->rights = rights;
    descriptor->inheritable = inheritable;
    return WASI_OK;
}

static wasi_errno fd_filestat_get(wt_caller *caller, uint32_t fd, wasi_address filestat_at)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_STAT);
    wasi_filestat *filestat = WASI_OBJECT(&call, wasi_filestat, filestat_at);
    struct stat status;
    if (WASI_SYSCALL(&call, fstat(file->host_fd, &status)) == 0) {
        *filestat = wt_wasi_from_stat(&status);
        filestat->type = file->type;
    }
    return call.error;
}

static wasi_errno fd_filestat_set_size(wt_caller *caller, uint32_t fd, int64_t size)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_SET_SIZE);
    WASI_SYSCALL(&call, ftruncate(file->host_fd, size));
    return call.error;
}

static wasi_errno fd_filestat_set_times(wt_caller *caller, uint32_t fd, uint64_t atime,
                                        uint64_t mtime, uint32_t flags)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_SET_TIMES);
    struct timespec times[2];
    wt_wasi_to_file_times(&call, atime, mtime, flags, times);
    WASI_SYSCALL(&call, futimens(file->host_fd, times));
    return call.error;
}

static wasi_errno fd_sync(wt_caller *caller, uint32_t fd)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_SYNC);
    WASI_SYSCALL(&call, fsync(file->host_fd));
    return call.error;
}

static wasi_errno fd_datasync(wt_caller *caller, uint32_t fd)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_DATASYNC);
    WASI_SYSCALL(&call, fdatasync(file->host_fd));
    return call.error;
}

/* For the posix_ functions, which return their error. */
static int through_errno(int error)
{
    errno = error;
    return error ? -1 : 0;
}

static wasi_errno fd_advise(wt_caller *caller, uint32_t fd, int64_t offset, int64_t size,
                            uint32_t advice)
{
    static const int host_advice[] = {POSIX_FADV_NORMAL,   POSIX_FADV_SEQUENTIAL,
                                      POSIX_FADV_RANDOM,   POSIX_FADV_WILLNEED,
                                      POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE};
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_ADVISE);
    wasi_require(&call, advice < WT_COUNT(host_advice));
    WASI_SYSCALL(&call,
                 through_errno(posix_fadvise(file->host_fd, offset, size, host_advice[advice])));
    return call.error;
}

/* Some kernels' tmpfs undoes an allocation that a signal interrupts, so that under a sampler a
 * large one would never finish. Each interruption therefore halves the step. */
static int allocate_step(int host_fd, int64_t offset, int64_t *step)
{
    int error = posix_fallocate(host_fd, offset, *step);
    if (error == EINTR && *step > 1)
        *step /= 2;
    return through_errno(error);
}

static wasi_errno fd_allocate(wt_caller *caller, uint32_t fd, int64_t offset, int64_t size)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *file = wt_wasi_descriptor(&call, fd, WASI_RIGHT_ALLOCATE);
    wasi_require(&call, offset >= 0 && size > 0);
    int64_t end;
    if (__builtin_add_overflow(offset, size, &end))
        wasi_fail(&call, WASI_EFBIG);
    for (int64_t step = size; offset < end && wt_wasi_may_resume(&call); offset += step) {
        step = WT_MIN(step, end - offset);
        WASI_SYSCALL(&call, allocate_step(file->host_fd, offset, &step));
    }
    return call.error;
}

const wasi_function wt_wasi_file_functions[] = {
    WASI_FUNCTION(fd_advise, "iIIi:i"),
    WASI_FUNCTION(fd_allocate, "iII:i"),
    WASI_FUNCTION(fd_close, "i:i"),
    WASI_FUNCTION(fd_datasync, "i:i"),
    WASI_FUNCTION(fd_fdstat_get, "ii:i"),
    WASI_FUNCTION(fd_fdstat_set_flags, "ii:i"),
    WASI_FUNCTION(fd_fdstat_set_rights, "iII:i"),
    WASI_FUNCTION(fd_filestat_get, "ii:i"),
    WASI_FUNCTION(fd_filestat_set_size, "iI:i"),
    WASI_FUNCTION(fd_filestat_set_times, "iIIi:i"),
    WASI_FUNCTION(fd_prestat_dir_name, "iii:i"),
    WASI_FUNCTION(fd_prestat_get, "ii:i"),
    WASI_FUNCTION(fd_renumber, "ii:i"),
    WASI_FUNCTION(fd_sync, "i:i"),
    {0},
};
