/* Standard streams, pipes, devices and sockets. */
#include <unistd.h>

#include "guest.h"

enum {
    LARGE = 3000000
};
static uint8_t large[LARGE];

/* In one call, from pieces of unequal sizes. */
static void write_large(int fd)
{
    for (int i = 0; i < LARGE; i++)
        large[i] = i % 251;
    __wasi_ciovec_t pieces[] = {*OUT(large, 65536), *OUT(large + 65536, 1),
                                *OUT(large + 65537, LARGE - 65537)};
    size_t size;
    OK(fd_write(fd, pieces, 3, &size));
    EQUAL(size, LARGE);
}

CASE(write_large)
{
    write_large(1);
}

CASE(write_large_without_blocking)
{
    OK(fd_fdstat_set_flags(1, __WASI_FDFLAGS_NONBLOCK));
    write_large(1);
}

CASE(copy_once)
{
    put(1, "ready\n");
    put(1, get(0));
}

CASE(copy_from_fifo)
{
    put(1, get(open_with("fifo", 0, READ, 0)));
}

CASE(devices_read_whole)
{
    const char *devices[] = {"zero", "urandom"};
    for (int i = 0; i < 2; i++) {
        size_t size;
        OK(fd_read(open_with(devices[i], 0, READ, 0), IN(large, LARGE), 1, &size));
        EQUAL(size, LARGE);
    }
}

CASE(input_without_blocking)
{
    OK(fd_fdstat_set_flags(0, __WASI_FDFLAGS_NONBLOCK));
    EQUAL(fdstat(0).fs_flags, __WASI_FDFLAGS_NONBLOCK);
    size_t size;
    for (int i = 0; i < 2000; i++)
        FAILS(AGAIN, fd_read(0, IN(large, 1), 1, &size));
    OK(fd_fdstat_set_flags(0, 0));
    case_copy_once();
}

CASE(own_fifo)
{
    int reader = open_with("fifo", 0, READ, __WASI_FDFLAGS_NONBLOCK);
    int writer = open_with("fifo", 0, WRITE, __WASI_FDFLAGS_NONBLOCK);
    size_t size;
    FAILS(AGAIN, fd_read(reader, IN(large, 1), 1, &size));
    OK(fd_write(writer, OUT(large, LARGE), 1, &size));
    TRUE(size > 0 && size < LARGE);
    FAILS(AGAIN, fd_write(writer, OUT(large, LARGE), 1, &size));
    OK(fd_close(reader));
    FAILS(PIPE, fd_write(writer, OUT(large, 1), 1, &size));
}

CASE(print_for_ever)
{
    for (;;)
        puts("y");
}

CASE(abuse_stdio)
{
    for (int fd = 0; fd < 3; fd++) {
        OK(fd_fdstat_set_flags(fd, __WASI_FDFLAGS_NONBLOCK));
        FAILS(NOTCAPABLE, fd_filestat_set_size(fd, 0));
        FAILS(NOTCAPABLE, fd_filestat_set_times(fd, 0, 0, __WASI_FSTFLAGS_MTIM));
    }
    FAILS(NOTSUP, fd_fdstat_set_flags(1, __WASI_FDFLAGS_APPEND));
    OK(fd_renumber(create("errors"), 2));
    put(2, "redirected");
    OK(fd_close(0));
    OK(fd_close(1));
    EQUAL(create("input"), 0);
    exit(7);
}

CASE(input_is_no_way_in)
{
    int fd;
    size_t size;
    FAILS(NOTCAPABLE, path_open(0, 0, ".", 0, READ, 0, 0, &fd));
    FAILS(NOTCAPABLE, fd_readdir(0, large, LARGE, 0, &size));
}

CASE(isatty)
{
    printf("%d", isatty(0));
}

/* Standard input is a listening socket, whose client sends "hello" in two pieces. */
CASE(serve)
{
    EQUAL(fdstat(0).fs_filetype, __WASI_FILETYPE_SOCKET_STREAM);
    FAILS(NOTCAPABLE, sock_shutdown(0, __WASI_SDFLAGS_RD));
    int fd;
    OK(fd_fdstat_set_flags(0, __WASI_FDFLAGS_NONBLOCK));
    FAILS(AGAIN, sock_accept(0, 0, &fd));
    OK(fd_fdstat_set_flags(0, 0));
    put(1, "ready\n");
    OK(sock_accept(0, 0, &fd));

    char text[5];
    size_t size;
    __wasi_roflags_t flags;
    OK(sock_recv(fd, IN(text, 1), 1, __WASI_RIFLAGS_RECV_PEEK, &size, &flags));
    OK(sock_recv(fd, IN(text, 5), 1, __WASI_RIFLAGS_RECV_WAITALL, &size, &flags));
    TRUE(size == 5 && flags == 0);
    OK(sock_send(fd, OUT(text, 5), 1, 0, &size));
    FAILS(INVAL, sock_shutdown(fd, 0));
    OK(sock_shutdown(fd, __WASI_SDFLAGS_WR));
    FAILS(PIPE, sock_send(fd, OUT(text, 5), 1, 0, &size));

    FAILS(NOTSOCK, sock_accept(1, 0, &fd));
    FAILS(NOTSOCK, sock_recv(1, IN(text, 5), 1, 0, &size, &flags));
    FAILS(NOTSOCK, sock_send(1, OUT(text, 5), 1, 0, &size));
    FAILS(NOTSOCK, sock_shutdown(1, __WASI_SDFLAGS_WR));
    FAILS(BADF, sock_shutdown(99, __WASI_SDFLAGS_WR));
}

CASE(accept_for_ever)
{
    int fd;
    OK(sock_accept(0, 0, &fd));
}

CASE(datagram_is_cut)
{
    EQUAL(fdstat(0).fs_filetype, __WASI_FILETYPE_SOCKET_DGRAM);
    size_t size;
    __wasi_roflags_t flags;
    OK(sock_recv(0, IN(large, 2), 1, 0, &size, &flags));
    TRUE(size == 2 && flags == __WASI_ROFLAGS_RECV_DATA_TRUNCATED);
}
