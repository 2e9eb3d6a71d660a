#include "jit/wasi/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/major.h>
#include <sys/socket.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "frames/array.h"
#include "jit/wasi/context.h"
#include "jit/wasi/convert.h"

enum {
    DIRECTORY_RIGHTS = WASI_RIGHT_PATH_CREATE_DIRECTORY | WASI_RIGHT_PATH_CREATE_FILE |
                       WASI_RIGHT_PATH_LINK_SOURCE | WASI_RIGHT_PATH_LINK_TARGET |
                       WASI_RIGHT_PATH_OPEN | WASI_RIGHT_READDIR | WASI_RIGHT_PATH_READLINK |
                       WASI_RIGHT_PATH_RENAME_SOURCE | WASI_RIGHT_PATH_RENAME_TARGET |
                       WASI_RIGHT_PATH_STAT | WASI_RIGHT_PATH_SET_SIZE | WASI_RIGHT_PATH_SET_TIMES |
                       WASI_RIGHT_PATH_SYMLINK | WASI_RIGHT_PATH_REMOVE_DIRECTORY |
                       WASI_RIGHT_PATH_UNLINK_FILE,
    CONTENT_RIGHTS = WASI_RIGHT_READ | WASI_RIGHT_WRITE | WASI_RIGHT_SEEK | WASI_RIGHT_TELL |
                     WASI_RIGHT_ADVISE | WASI_RIGHT_ALLOCATE | WASI_RIGHT_SET_SIZE,
    SOCKET_RIGHTS = WASI_RIGHT_SHUTDOWN | WASI_RIGHT_ACCEPT,
};

static bool is_endless(const struct stat *status)
{
    enum {
        ZERO = 5,
        FULL = 7,
        RANDOM = 8,
        URANDOM = 9
    };
    unsigned device = minor(status->st_rdev);
    return S_ISCHR(status->st_mode) && major(status->st_rdev) == MEM_MAJOR &&
           (device == ZERO || device == FULL || device == RANDOM || device == URANDOM);
}

static bool is_stream_socket(int host_fd)
{
    int type = 0;
    socklen_t size = sizeof type;
    return getsockopt(host_fd, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

static wasi_rights senseless_rights(const wasi_descriptor *descriptor, int access_mode)
{
    wasi_rights rights = descriptor->type == WASI_DIRECTORY ? CONTENT_RIGHTS : DIRECTORY_RIGHTS;
    if (!wasi_is_socket(descriptor))
        rights |= SOCKET_RIGHTS;
    if (access_mode == O_RDONLY)
        rights |= WASI_RIGHT_WRITE;
    if (access_mode == O_WRONLY)
        rights |= WASI_RIGHT_READ;
    /* This is how a guest tells a terminal. */
    if (descriptor->type == WASI_CHARACTER_DEVICE && isatty(descriptor->host_fd))
        rights |= WASI_RIGHT_SEEK | WASI_RIGHT_TELL;
    return rights;
}

/* Returns NULL with errno set on failure. */
static wasi_descriptor *describe(int host_fd, bool borrowed, wasi_rights rights)
{
    struct stat status;
    int host_flags = fcntl(host_fd, F_GETFL);
    if (host_flags < 0 || TEMP_FAILURE_RETRY(fstat(host_fd, &status)) < 0)
        return NULL;
    wasi_descriptor *descriptor = malloc(sizeof *descriptor);
    if (!descriptor)
        return NULL;
    *descriptor = (wasi_descriptor){
        .host_fd = host_fd,
        .type = wt_wasi_from_mode(status.st_mode),
        .borrowed = borrowed,
        .endless = is_endless(&status),
        /* Programs expect their standard streams to block, whatever our parent left them as. */
        .flags = wt_wasi_from_status_flags(borrowed ? host_flags & ~O_NONBLOCK : host_flags),
    };
    if (wasi_is_socket(descriptor) && !is_stream_socket(host_fd))
        descriptor->type = WASI_DATAGRAM_SOCKET;
    descriptor->rights = rights & ~senseless_rights(descriptor, host_flags & O_ACCMODE);
    if (descriptor->rights & (WASI_RIGHT_PATH_OPEN | WASI_RIGHT_ACCEPT))
        descriptor->inheritable = WASI_ALL_RIGHTS;
    return descriptor;
}

int wt_wasi_table_add(wasi_table *table, int host_fd, bool borrowed, wasi_rights rights)
{
    size_t fd = table->first_free;
    while (fd < table->count && table->slots[fd])
        fd++;
    wasi_descriptor *descriptor = NULL;
    if (wt_array_reserve(table->slots, table->capacity, fd + 1))
        descriptor = describe(host_fd, borrowed, rights);
    if (!descriptor) {
        int cause = errno;
        if (!borrowed)
            close(host_fd);
        errno = cause;
        return -1;
    }
    table->slots[fd] = descriptor;
    table->first_free = fd + 1;
    if (fd == table->count)
        table->count++;
    return (int)fd;
}

static wasi_descriptor *take(wasi_table *table, uint32_t fd)
{
    wasi_descriptor *descriptor = table->slots[fd];
    table->slots[fd] = NULL;
    if (fd < table->first_free)
        table->first_free = fd;
    return descriptor;
}

/* A network file system may report a failed write only now. */
static wasi_errno release(wasi_descriptor *descriptor)
{
    if (!descriptor)
        return WASI_OK;
    wasi_errno error = WASI_OK;
    /* Linux has closed the descriptor even after EINTR. */
    if (!descriptor->borrowed && close(descriptor->host_fd) < 0 && errno != EINTR)
        error = wt_wasi_from_errno(errno);
    wt_wasi_listing_free(&descriptor->listing);
    free(descriptor->preopen_name);
    free(descriptor);
    return error;
}

void wt_wasi_table_free(wasi_table *table)
{
    for (size_t fd = 0; fd < table->count; fd++)
        release(table->slots[fd]);
    free(table->slots);
}

wasi_errno wt_wasi_table_close(wasi_table *table, uint32_t fd)
{
    return release(take(table, fd));
}

void wt_wasi_table_renumber(wasi_table *table, uint32_t from, uint32_t to)
{
    wasi_descriptor *moved = take(table, from);
    release(table->slots[to]);
    table->slots[to] = moved;
}

/* What POSIX would say where it has a word for it, since that is what programs handle. */
static wasi_errno refusal(const wasi_descriptor *descriptor, wasi_rights missing)
{
    bool is_directory = descriptor->type == WASI_DIRECTORY;
    if (!is_directory && (missing & DIRECTORY_RIGHTS))
        return WASI_ENOTDIR;
    if (!wasi_is_socket(descriptor) && (missing & SOCKET_RIGHTS))
        return WASI_ENOTSOCK;
    if (missing & WASI_RIGHT_WRITE)
        return WASI_EBADF;
    if (is_directory && (missing & CONTENT_RIGHTS))
        return WASI_EISDIR;
    return missing & WASI_RIGHT_READ ? WASI_EBADF : WASI_ENOTCAPABLE;
}

wasi_descriptor *wt_wasi_descriptor(wasi_call *call, uint32_t fd, wasi_rights needed)
{
    const wasi_table *table = &call->wasi->table;
    wasi_descriptor *descriptor = fd < table->count ? table->slots[fd] : NULL;
    if (descriptor && !(needed & ~descriptor->rights))
        return descriptor;
    wasi_fail(call, descriptor ? refusal(descriptor, needed & ~descriptor->rights) : WASI_EBADF);
    return NULL;
}

void wt_wasi_adopt(wasi_call *call, const wasi_descriptor *parent, int host_fd, wasi_u32 *fd)
{
    wasi_table *table = &call->wasi->table;
    int added = wt_wasi_table_add(table, host_fd, false, parent->inheritable);
    if (added < 0) {
        wasi_fail(call, wt_wasi_from_errno(errno));
        return;
    }
    table->slots[added]->inheritable &= parent->inheritable;
    *fd = (uint32_t)added;
}
