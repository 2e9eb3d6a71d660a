#include "jit/wasi/transfer.h"

#include <signal.h>
#include <sys/socket.h>

#include <wasmtrail/error.h>

#include "jit/wasi/blocking.h"
#include "jit/wasi/context.h"

/* What is still to be moved. */
typedef struct buffers {
    struct iovec *next;
    int count;
    size_t size;
} buffers;

static buffers gather(wasi_call *call, wasi_address iovecs_at, uint32_t count)
{
    const wasi_iovec *iovecs = WASI_ARRAY(call, wasi_iovec, iovecs_at, count);
    wasi_require(call, count <= IOV_MAX);
    buffers all = {.next = call->wasi->buffers};
    for (uint32_t i = 0; i < count && !call->error; i++) {
        wasi_iovec iovec = iovecs[i];
        /* The address of an empty buffer means nothing, and some languages leave it wild. */
        if (iovec.size == 0)
            continue;
        all.next[all.count++] =
            (struct iovec){wasi_bytes(call, iovec.data, iovec.size), iovec.size};
        all.size += iovec.size;
    }
    wasi_require(call, all.size <= UINT32_MAX);
    return all;
}

/* `size` is less than left->size. */
static void consume(buffers *left, size_t size)
{
    left->size -= size;
    for (; size >= left->next->iov_len; left->next++, left->count--)
        size -= left->next->iov_len;
    left->next->iov_base = (char *)left->next->iov_base + size;
    left->next->iov_len -= size;
}

static bool is_output(const wasi_transfer *transfer)
{
    return transfer->operation == WASI_WRITE || transfer->operation == WASI_WRITE_AT;
}

static ssize_t receive(wasi_transfer *transfer, int host_fd, const buffers *left)
{
    struct msghdr message = {.msg_iov = left->next, .msg_iovlen = (size_t)left->count};
    ssize_t size = recvmsg(host_fd, &message, transfer->receive_flags);
    transfer->truncated = message.msg_flags & MSG_TRUNC;
    return size;
}

static ssize_t move_some(wasi_transfer *transfer, int host_fd, const buffers *left)
{
    switch (transfer->operation) {
    case WASI_READ:
        return readv(host_fd, left->next, left->count);
    case WASI_READ_AT:
        return preadv(host_fd, left->next, left->count, (off_t)transfer->offset);
    case WASI_RECEIVE:
        return receive(transfer, host_fd, left);
    case WASI_WRITE:
        return writev(host_fd, left->next, left->count);
    case WASI_WRITE_AT:
        return pwritev(host_fd, left->next, left->count, (off_t)transfer->offset);
    }
    __builtin_unreachable();
}

/* Whether the transfer would go on to its last byte if no signal came. */
static bool runs_to_the_end(const wasi_transfer *transfer, const wasi_descriptor *descriptor)
{
    return is_output(transfer) || descriptor->endless ||
           (transfer->receive_flags == MSG_WAITALL && descriptor->type == WASI_STREAM_SOCKET);
}

bool wt_wasi_may_take_input(wasi_call *call, const wasi_descriptor *descriptor)
{
    struct pollfd input = {.fd = descriptor->host_fd, .events = POLLIN};
    if (descriptor->borrowed && (descriptor->flags & WASI_FD_NONBLOCK) &&
        !wt_wasi_wait(call, &input, 1, 0))
        wasi_fail(call, WASI_EAGAIN);
    return !call->error;
}

bool wt_wasi_wait_if_blocking(wasi_call *call, const wasi_descriptor *descriptor, short event)
{
    /* Standard output always blocks. Go makes it non-blocking, yet its runtime aborts if it cannot
     * print at once. */
    bool blocks =
        !(descriptor->flags & WASI_FD_NONBLOCK) || (descriptor->borrowed && event == POLLOUT);
    if (call->error != WASI_EAGAIN || !blocks)
        return false;
    call->error = WASI_OK;
    struct pollfd stream = {.fd = descriptor->host_fd, .events = event};
    return wt_wasi_wait(call, &stream, 1, WASI_FOREVER);
}

static size_t move(wasi_call *call, wasi_transfer *transfer, const wasi_descriptor *descriptor,
                   buffers left)
{
    bool output = is_output(transfer);
    size_t moved = 0;
    while (output || wt_wasi_may_take_input(call, descriptor)) {
        ssize_t size = WASI_SYSCALL(call, move_some(transfer, descriptor->host_fd, &left));
        if (wt_wasi_wait_if_blocking(call, descriptor, output ? POLLOUT : POLLIN))
            continue;
        if (size <= 0)
            break;
        moved += (size_t)size;
        if ((size_t)size == left.size || !runs_to_the_end(transfer, descriptor) ||
            !wt_wasi_may_resume(call))
            break;
        consume(&left, (size_t)size);
        transfer->offset += (size_t)size;
    }
    return moved;
}

/* SIGPIPE goes to the thread that wrote, so it can be held and dropped here without a change to
 * the way that the process handles it. */
static size_t move_without_sigpipe(wasi_call *call, wasi_transfer *transfer,
                                   const wasi_descriptor *descriptor, buffers all)
{
    sigset_t sigpipe;
    sigset_t before;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe, &before);
    size_t moved = move(call, transfer, descriptor, all);
    if (call->error)
        sigtimedwait(&sigpipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return moved;
}

static wasi_rights rights_for(const wasi_transfer *transfer)
{
    bool at_offset = transfer->operation == WASI_READ_AT || transfer->operation == WASI_WRITE_AT;
    return (is_output(transfer) ? WASI_RIGHT_WRITE : WASI_RIGHT_READ) |
           (at_offset ? WASI_RIGHT_SEEK : 0);
}

wasi_errno wt_wasi_transfer(wasi_call *call, wasi_transfer *transfer, uint32_t fd,
                            wasi_address iovecs_at, uint32_t iovec_count, wasi_address moved_at)
{
    const wasi_descriptor *descriptor = wt_wasi_descriptor(call, fd, rights_for(transfer));
    buffers all = gather(call, iovecs_at, iovec_count);
    wasi_u32 *result = WASI_OBJECT(call, wasi_u32, moved_at);
    if (call->error)
        return call->error;

    bool risks_sigpipe = transfer->operation == WASI_WRITE && !call->wasi->host_ignores_sigpipe &&
                         (descriptor->type == WASI_UNKNOWN_TYPE || wasi_is_socket(descriptor));
    size_t moved = risks_sigpipe ? move_without_sigpipe(call, transfer, descriptor, all)
                                 : move(call, transfer, descriptor, all);
    /* Many programs never check a write, and count on SIGPIPE to end `program | head`. */
    if (call->error == WASI_EPIPE && descriptor->borrowed)
        wt_caller_fail(call->caller, wt_error_exit(WT_WASI_BROKEN_PIPE_STATUS));
    if (moved > 0)
        call->error = WASI_OK;
    if (!call->error)
        *result = (uint32_t)moved;
    return call->error;
}
