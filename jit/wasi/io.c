/* The functions that read, write and seek. */
#include <unistd.h>

#include "jit/wasi/blocking.h"
#include "jit/wasi/transfer.h"

static wasi_errno transfer(wt_caller *caller, wasi_operation operation, uint32_t fd,
                           wasi_address iovecs_at, uint32_t count, uint64_t offset,
                           wasi_address moved_at)
{
    wasi_call call = wasi_begin(caller);
    wasi_transfer what = {.operation = operation, .offset = offset};
    return wt_wasi_transfer(&call, &what, fd, iovecs_at, count, moved_at);
}

static wasi_errno fd_read(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                          wasi_address moved_at)
{
    return transfer(caller, WASI_READ, fd, iovecs_at, count, 0, moved_at);
}

static wasi_errno fd_pread(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                           uint64_t offset, wasi_address moved_at)
{
    return transfer(caller, WASI_READ_AT, fd, iovecs_at, count, offset, moved_at);
}

static wasi_errno fd_write(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                           wasi_address moved_at)
{
    return transfer(caller, WASI_WRITE, fd, iovecs_at, count, 0, moved_at);
}

static wasi_errno fd_pwrite(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                            uint64_t offset, wasi_address moved_at)
{
    return transfer(caller, WASI_WRITE_AT, fd, iovecs_at, count, offset, moved_at);
}

static wasi_errno fd_seek(wt_caller *caller, uint32_t fd, int64_t offset, uint32_t whence,
                          wasi_address position_at)
{
    static const int host_whence[] = {
        [WASI_SEEK_SET] = SEEK_SET, [WASI_SEEK_CUR] = SEEK_CUR, [WASI_SEEK_END] = SEEK_END};
    wasi_call call = wasi_begin(caller);
    bool stays = whence == WASI_SEEK_CUR && offset == 0;
    const wasi_descriptor *file =
        wt_wasi_descriptor(&call, fd, stays ? WASI_RIGHT_TELL : WASI_RIGHT_SEEK);
    wasi_u64 *position = WASI_OBJECT(&call, wasi_u64, position_at);
    wasi_require(&call, whence <= WASI_SEEK_END);
    off_t reached = WASI_SYSCALL(&call, lseek(file->host_fd, offset, host_whence[whence]));
    if (!call.error)
        *position = (uint64_t)reached;
    return call.error;
}

static wasi_errno fd_tell(wt_caller *caller, uint32_t fd, wasi_address position_at)
{
    return fd_seek(caller, fd, 0, WASI_SEEK_CUR, position_at);
}

const wasi_function wt_wasi_io_functions[] = {
    WASI_FUNCTION(fd_pread, "iiiIi:i"),
    WASI_FUNCTION(fd_pwrite, "iiiIi:i"),
    WASI_FUNCTION(fd_read, "iiii:i"),
    WASI_FUNCTION(fd_seek, "iIii:i"),
    WASI_FUNCTION(fd_tell, "ii:i"),
    WASI_FUNCTION(fd_write, "iiii:i"),
    {0},
};
