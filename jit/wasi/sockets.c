/* The sock_ functions. A guest cannot make a socket: it has one only as a standard stream, or by
 * accepting a connection on such a one. */
#include <sys/socket.h>

#include "jit/wasi/blocking.h"
#include "jit/wasi/transfer.h"

static void require_socket(wasi_call *call, uint32_t fd)
{
    const wasi_descriptor *descriptor = wt_wasi_descriptor(call, fd, 0);
    if (descriptor && !wasi_is_socket(descriptor))
        wasi_fail(call, WASI_ENOTSOCK);
}

static wasi_errno sock_accept(wt_caller *caller, uint32_t fd, uint32_t flags,
                              wasi_address accepted_at)
{
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *listener = wt_wasi_descriptor(&call, fd, WASI_RIGHT_ACCEPT);
    wasi_u32 *accepted = WASI_OBJECT(&call, wasi_u32, accepted_at);
    wasi_require(&call, !(flags & ~WASI_FD_NONBLOCK));
    if (call.error || !wt_wasi_may_take_input(&call, listener))
        return call.error;

    int host_flags = SOCK_CLOEXEC | (flags ? SOCK_NONBLOCK : 0);
    int host_fd;
    do
        host_fd = WASI_SYSCALL(&call, accept4(listener->host_fd, NULL, NULL, host_flags));
    while (wt_wasi_wait_if_blocking(&call, listener, POLLIN));
    if (!call.error)
        wt_wasi_adopt(&call, listener, host_fd, accepted);
    return call.error;
}

static wasi_errno sock_recv(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                            uint32_t flags, wasi_address moved_at, wasi_address result_flags_at)
{
    wasi_call call = wasi_begin(caller);
    require_socket(&call, fd);
    wasi_u16 *result_flags = WASI_OBJECT(&call, wasi_u16, result_flags_at);
    wasi_require(&call, flags <= (WASI_RECV_PEEK | WASI_RECV_WAITALL));
    wasi_transfer transfer = {
        .operation = WASI_RECEIVE,
        .receive_flags =
            (flags & WASI_RECV_PEEK ? MSG_PEEK : 0) | (flags & WASI_RECV_WAITALL ? MSG_WAITALL : 0),
    };
    if (!call.error && !wt_wasi_transfer(&call, &transfer, fd, iovecs_at, count, moved_at))
        *result_flags = transfer.truncated ? WASI_RECV_TRUNCATED : 0;
    return call.error;
}

static wasi_errno sock_send(wt_caller *caller, uint32_t fd, wasi_address iovecs_at, uint32_t count,
                            uint32_t flags, wasi_address moved_at)
{
    wasi_call call = wasi_begin(caller);
    require_socket(&call, fd);
    wasi_require(&call, flags == 0);
    wasi_transfer transfer = {.operation = WASI_WRITE};
    return wt_wasi_transfer(&call, &transfer, fd, iovecs_at, count, moved_at);
}

static wasi_errno sock_shutdown(wt_caller *caller, uint32_t fd, uint32_t how)
{
    static const int host_how[] = {[WASI_SHUT_READ] = SHUT_RD,
                                   [WASI_SHUT_WRITE] = SHUT_WR,
                                   [WASI_SHUT_READ | WASI_SHUT_WRITE] = SHUT_RDWR};
    wasi_call call = wasi_begin(caller);
    const wasi_descriptor *connection = wt_wasi_descriptor(&call, fd, WASI_RIGHT_SHUTDOWN);
    wasi_require(&call, how != 0 && how <= (WASI_SHUT_READ | WASI_SHUT_WRITE));
    WASI_SYSCALL(&call, shutdown(connection->host_fd, host_how[how]));
    return call.error;
}

const wasi_function wt_wasi_socket_functions[] = {
    WASI_FUNCTION(sock_accept, "iii:i"),
    WASI_FUNCTION(sock_recv, "iiiiii:i"),
    WASI_FUNCTION(sock_send, "iiiii:i"),
    WASI_FUNCTION(sock_shutdown, "ii:i"),
    {0},
};
