/* The numbers and layouts of WASI preview1. */
#ifndef WT_JIT_WASI_ABI_H
#define WT_JIT_WASI_ABI_H

#include <assert.h>
#include <stdint.h>

/* An address in the guest's memory, yet to be checked. */
typedef uint32_t wasi_address;

/* For what lies in the guest's memory, where it may be misaligned and may overlap anything. */
#define WASI_LAYOUT __attribute__((packed, may_alias))
typedef uint16_t wasi_u16 __attribute__((aligned(1), may_alias));
typedef uint32_t wasi_u32 __attribute__((aligned(1), may_alias));
typedef uint64_t wasi_u64 __attribute__((aligned(1), may_alias));

/* The errors that POSIX has too, numbered from 1. */
/* clang-format off */
#define WASI_POSIX_ERRORS(X) \
    X(E2BIG) X(EACCES) X(EADDRINUSE) X(EADDRNOTAVAIL) X(EAFNOSUPPORT) X(EAGAIN) X(EALREADY) \
    X(EBADF) X(EBADMSG) X(EBUSY) X(ECANCELED) X(ECHILD) X(ECONNABORTED) X(ECONNREFUSED) \
    X(ECONNRESET) X(EDEADLK) X(EDESTADDRREQ) X(EDOM) X(EDQUOT) X(EEXIST) X(EFAULT) X(EFBIG) \
    X(EHOSTUNREACH) X(EIDRM) X(EILSEQ) X(EINPROGRESS) X(EINTR) X(EINVAL) X(EIO) X(EISCONN) \
    X(EISDIR) X(ELOOP) X(EMFILE) X(EMLINK) X(EMSGSIZE) X(EMULTIHOP) X(ENAMETOOLONG) X(ENETDOWN) \
    X(ENETRESET) X(ENETUNREACH) X(ENFILE) X(ENOBUFS) X(ENODEV) X(ENOENT) X(ENOEXEC) X(ENOLCK) \
    X(ENOLINK) X(ENOMEM) X(ENOMSG) X(ENOPROTOOPT) X(ENOSPC) X(ENOSYS) X(ENOTCONN) X(ENOTDIR) \
    X(ENOTEMPTY) X(ENOTRECOVERABLE) X(ENOTSOCK) X(ENOTSUP) X(ENOTTY) X(ENXIO) X(EOVERFLOW) \
    X(EOWNERDEAD) X(EPERM) X(EPIPE) X(EPROTO) X(EPROTONOSUPPORT) X(EPROTOTYPE) X(ERANGE) X(EROFS) \
    X(ESPIPE) X(ESRCH) X(ESTALE) X(ETIMEDOUT) X(ETXTBSY) X(EXDEV)

typedef enum wasi_errno {
    WASI_OK,
#define AS_ENUM(name) WASI_##name,
    WASI_POSIX_ERRORS(AS_ENUM)
#undef AS_ENUM
    WASI_ENOTCAPABLE,
} wasi_errno;
/* clang-format on */
static_assert(WASI_ENOTCAPABLE == 76, "an error is missing");

typedef uint64_t wasi_rights;
enum {
    WASI_RIGHT_DATASYNC = 1 << 0,
    WASI_RIGHT_READ = 1 << 1,
    WASI_RIGHT_SEEK = 1 << 2,
    WASI_RIGHT_SET_FLAGS = 1 << 3,
    WASI_RIGHT_SYNC = 1 << 4,
    WASI_RIGHT_TELL = 1 << 5,
    WASI_RIGHT_WRITE = 1 << 6,
    WASI_RIGHT_ADVISE = 1 << 7,
    WASI_RIGHT_ALLOCATE = 1 << 8,
    WASI_RIGHT_PATH_CREATE_DIRECTORY = 1 << 9,
    WASI_RIGHT_PATH_CREATE_FILE = 1 << 10,
    WASI_RIGHT_PATH_LINK_SOURCE = 1 << 11,
    WASI_RIGHT_PATH_LINK_TARGET = 1 << 12,
    WASI_RIGHT_PATH_OPEN = 1 << 13,
    WASI_RIGHT_READDIR = 1 << 14,
    WASI_RIGHT_PATH_READLINK = 1 << 15,
    WASI_RIGHT_PATH_RENAME_SOURCE = 1 << 16,
    WASI_RIGHT_PATH_RENAME_TARGET = 1 << 17,
    WASI_RIGHT_PATH_STAT = 1 << 18,
    WASI_RIGHT_PATH_SET_SIZE = 1 << 19,
    WASI_RIGHT_PATH_SET_TIMES = 1 << 20,
    WASI_RIGHT_STAT = 1 << 21,
    WASI_RIGHT_SET_SIZE = 1 << 22,
    WASI_RIGHT_SET_TIMES = 1 << 23,
    WASI_RIGHT_PATH_SYMLINK = 1 << 24,
    WASI_RIGHT_PATH_REMOVE_DIRECTORY = 1 << 25,
    WASI_RIGHT_PATH_UNLINK_FILE = 1 << 26,
    WASI_RIGHT_POLL = 1 << 27,
    WASI_RIGHT_SHUTDOWN = 1 << 28,
    WASI_RIGHT_ACCEPT = 1 << 29,
    WASI_ALL_RIGHTS = (1 << 30) - 1,
};

typedef enum wasi_filetype {
    WASI_UNKNOWN_TYPE, /* also a pipe */
    WASI_BLOCK_DEVICE,
    WASI_CHARACTER_DEVICE,
    WASI_DIRECTORY,
    WASI_REGULAR_FILE,
    WASI_DATAGRAM_SOCKET,
    WASI_STREAM_SOCKET,
    WASI_SYMBOLIC_LINK,
} wasi_filetype;

enum {
    WASI_FD_APPEND = 1 << 0,
    WASI_FD_DSYNC = 1 << 1,
    WASI_FD_NONBLOCK = 1 << 2,
    WASI_FD_RSYNC = 1 << 3,
    WASI_FD_SYNC = 1 << 4,
    WASI_ALL_FD_FLAGS = (1 << 5) - 1,
};

enum {
    WASI_OPEN_CREATE = 1 << 0,
    WASI_OPEN_DIRECTORY = 1 << 1,
    WASI_OPEN_EXCLUSIVE = 1 << 2,
    WASI_OPEN_TRUNCATE = 1 << 3,
    WASI_ALL_OPEN_FLAGS = (1 << 4) - 1,
};

enum {
    WASI_SET_ATIME = 1 << 0,
    WASI_SET_ATIME_NOW = 1 << 1,
    WASI_SET_MTIME = 1 << 2,
    WASI_SET_MTIME_NOW = 1 << 3,
    WASI_ALL_TIME_FLAGS = (1 << 4) - 1,
};

enum {
    WASI_LOOKUP_FOLLOW = 1
};
enum {
    WASI_SEEK_SET,
    WASI_SEEK_CUR,
    WASI_SEEK_END
};
enum {
    WASI_CLOCK_REALTIME,
    WASI_CLOCK_MONOTONIC,
    WASI_CLOCK_PROCESS,
    WASI_CLOCK_THREAD
};
enum {
    WASI_CLOCK_ABSOLUTE = 1
};
enum {
    WASI_EVENT_CLOCK,
    WASI_EVENT_READ,
    WASI_EVENT_WRITE
};
enum {
    WASI_EVENT_HANGUP = 1
};
enum {
    WASI_RECV_PEEK = 1,
    WASI_RECV_WAITALL = 2
};
enum {
    WASI_RECV_TRUNCATED = 1
};
enum {
    WASI_SHUT_READ = 1,
    WASI_SHUT_WRITE = 2
};
enum {
    WASI_PREOPEN_DIRECTORY
};

typedef struct WASI_LAYOUT wasi_iovec {
    wasi_address data;
    uint32_t size;
} wasi_iovec;

typedef struct WASI_LAYOUT wasi_prestat {
    uint8_t type, padding[3];
    uint32_t name_size;
} wasi_prestat;

typedef struct WASI_LAYOUT wasi_dirent {
    uint64_t next_cookie;
    uint64_t inode;
    uint32_t name_size;
    uint8_t type, padding[3];
} wasi_dirent;

typedef struct WASI_LAYOUT wasi_fdstat {
    uint8_t type, padding1;
    uint16_t flags, padding2[2];
    wasi_rights rights;
    wasi_rights inheritable;
} wasi_fdstat;

typedef struct WASI_LAYOUT wasi_filestat {
    uint64_t device;
    uint64_t inode;
    uint8_t type, padding[7];
    uint64_t links;
    uint64_t size;
    uint64_t atime, mtime, ctime;
} wasi_filestat;

typedef struct WASI_LAYOUT wasi_subscription {
    uint64_t user_data;
    uint8_t type, padding1[7];
    uint32_t clock_or_fd, padding2;
    uint64_t timeout;
    uint64_t precision;
    uint16_t clock_flags, padding3[3];
} wasi_subscription;

typedef struct WASI_LAYOUT wasi_event {
    uint64_t user_data;
    uint16_t error;
    uint8_t type, padding1[5];
    uint64_t available;
    uint16_t flags, padding2[3];
} wasi_event;

static_assert(sizeof(wasi_iovec) == 8 && sizeof(wasi_prestat) == 8 && sizeof(wasi_dirent) == 24 &&
                  sizeof(wasi_fdstat) == 24 && sizeof(wasi_filestat) == 64 &&
                  sizeof(wasi_subscription) == 48 && sizeof(wasi_event) == 32,
              "a layout is wrong");

#endif
