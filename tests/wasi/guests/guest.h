/* What the guests share. They take the ABI from wasi-libc's header, never from ours. */
#ifndef GUEST_H
#define GUEST_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

enum {
    ROOT = 3,
    SECOND_ROOT = 4,
    MILLISECOND = 1000000
};
#define READ __WASI_RIGHTS_FD_READ
#define WRITE __WASI_RIGHTS_FD_WRITE
#define FOLLOW __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW

static inline void expect_equal(long long found, long long wanted, const char *what, int line)
{
    if (found != wanted) {
        fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, what, found, wanted);
        exit(1);
    }
}

#define EQUAL(found, wanted) expect_equal(found, wanted, #found, __LINE__)
#define TRUE(condition) expect_equal(!!(condition), 1, #condition, __LINE__)
#define FAILS(error, call) expect_equal(__wasi_##call, __WASI_ERRNO_##error, #call, __LINE__)
#define OK(call) expect_equal(__wasi_##call, 0, #call, __LINE__)

/* Defines a case, which runs if the guest's first argument is its name. */
#define CASE(name)                                                     \
    static void case_##name(void);                                     \
    __attribute__((constructor)) static void add_##name(void)          \
    {                                                                  \
        cases[case_count++] = (struct named_case){#name, case_##name}; \
    }                                                                  \
    static void case_##name(void)

static struct named_case {
    const char *name;
    void (*run)(void);
} cases[64];
static int case_count;
static char **arguments;

int main(int argc, char **argv)
{
    arguments = argv;
    for (int i = 0; argc > 1 && i < case_count; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    return 2;
}

#define IN(data, size) (&(__wasi_iovec_t){(uint8_t *)(data), size})
#define OUT(data, size) (&(__wasi_ciovec_t){(const uint8_t *)(data), size})

static inline int open_with(const char *path, int open_flags, __wasi_rights_t rights, int fd_flags)
{
    int fd;
    OK(path_open(ROOT, FOLLOW, path, open_flags, rights, 0, fd_flags, &fd));
    return fd;
}

static inline int create(const char *path)
{
    return open_with(path, __WASI_OFLAGS_CREAT, READ | WRITE, 0);
}

static inline void put(int fd, const char *text)
{
    size_t size;
    OK(fd_write(fd, OUT(text, strlen(text)), 1, &size));
    EQUAL(size, strlen(text));
}

/* What one read gives, until the next call. */
static inline const char *get(int fd)
{
    static char text[256];
    size_t size;
    OK(fd_read(fd, IN(text, sizeof text - 1), 1, &size));
    text[size] = '\0';
    return text;
}

static inline __wasi_fdstat_t fdstat(int fd)
{
    __wasi_fdstat_t status;
    OK(fd_fdstat_get(fd, &status));
    return status;
}

static inline __wasi_filestat_t filestat(int fd)
{
    __wasi_filestat_t status;
    OK(fd_filestat_get(fd, &status));
    return status;
}

static inline __wasi_timestamp_t now(int clock)
{
    __wasi_timestamp_t time;
    OK(clock_time_get(clock, 0, &time));
    return time;
}

#endif
