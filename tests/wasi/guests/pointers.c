/* Gives every pointer of every function a range that the memory does not hold. */
#include "guest.h"

/* wasi-libc's wrappers take a path as a C string, so these need the imports themselves. */
#define IMPORT(name, ...)                                   \
    __attribute__((import_module("wasi_snapshot_preview1"), \
                   import_name(#name))) int __wasi_raw_##name(__VA_ARGS__)
#define PATH const char *, size_t
IMPORT(path_create_directory, int, PATH);
IMPORT(path_filestat_get, int, int, PATH, void *);
IMPORT(path_filestat_set_times, int, int, PATH, int64_t, int64_t, int);
IMPORT(path_link, int, int, PATH, int, PATH);
IMPORT(path_open, int, int, PATH, int, int64_t, int64_t, int, void *);
IMPORT(path_readlink, int, PATH, void *, size_t, void *);
IMPORT(path_remove_directory, int, PATH);
IMPORT(path_rename, int, PATH, int, PATH);
IMPORT(path_symlink, PATH, int, PATH);
IMPORT(path_unlink_file, int, PATH);
IMPORT(proc_raise, int);

static char *memory_end(void)
{
    return (char *)(__builtin_wasm_memory_size(0) * 65536);
}

static void check_paths(int error, const char *path, size_t size)
{
    uint64_t room[8];
    EQUAL(__wasi_raw_path_create_directory(ROOT, path, size), error);
    EQUAL(__wasi_raw_path_filestat_get(ROOT, 0, path, size, room), error);
    EQUAL(__wasi_raw_path_filestat_set_times(ROOT, 0, path, size, 0, 0, 0), error);
    EQUAL(__wasi_raw_path_link(ROOT, 0, path, size, ROOT, "new", 3), error);
    EQUAL(__wasi_raw_path_link(ROOT, 0, "file", 4, ROOT, path, size), error);
    EQUAL(__wasi_raw_path_open(ROOT, 0, path, size, 0, READ, 0, 0, room), error);
    EQUAL(__wasi_raw_path_readlink(ROOT, path, size, room, 8, room), error);
    EQUAL(__wasi_raw_path_remove_directory(ROOT, path, size), error);
    EQUAL(__wasi_raw_path_rename(ROOT, path, size, ROOT, "new", 3), error);
    EQUAL(__wasi_raw_path_rename(ROOT, "file", 4, ROOT, path, size), error);
    EQUAL(__wasi_raw_path_symlink(path, size, ROOT, "new", 3), error);
    EQUAL(__wasi_raw_path_symlink("file", 4, ROOT, path, size), error);
    EQUAL(__wasi_raw_path_unlink_file(ROOT, path, size), error);
}

/* `bad(size)` is an address at which `size` bytes do not fit. Standard input is a socket. */
static void check_results(int fd, void *(*bad)(size_t size))
{
    static uint64_t room[512];
    void *good = room;
    size_t count;
    size_t size;
    OK(args_sizes_get(&count, &size));
    FAILS(FAULT, args_sizes_get(bad(4), good));
    FAILS(FAULT, args_sizes_get(good, bad(4)));
    FAILS(FAULT, args_get(bad(4 * count), good));
    FAILS(FAULT, args_get(good, bad(size)));
    OK(environ_sizes_get(&count, &size));
    FAILS(FAULT, environ_sizes_get(bad(4), good));
    FAILS(FAULT, environ_sizes_get(good, bad(4)));
    FAILS(FAULT, environ_get(bad(4 * count), good));
    FAILS(FAULT, environ_get(good, bad(size)));
    FAILS(FAULT, clock_res_get(0, bad(8)));
    FAILS(FAULT, clock_time_get(0, 0, bad(8)));
    FAILS(FAULT, random_get(bad(9), 9));

    FAILS(FAULT, fd_fdstat_get(fd, bad(24)));
    FAILS(FAULT, fd_filestat_get(fd, bad(64)));
    FAILS(FAULT, fd_prestat_get(ROOT, bad(8)));
    FAILS(FAULT, fd_prestat_dir_name(ROOT, bad(9), 9));
    FAILS(FAULT, fd_readdir(ROOT, bad(99), 99, 0, good));
    FAILS(FAULT, fd_readdir(ROOT, good, 99, 0, bad(4)));
    FAILS(FAULT, fd_seek(fd, 1, __WASI_WHENCE_SET, bad(8)));
    FAILS(FAULT, fd_tell(fd, bad(8)));
    FAILS(FAULT, path_filestat_get(ROOT, 0, "file", bad(64)));
    FAILS(FAULT, path_open(ROOT, 0, "new", __WASI_OFLAGS_CREAT, WRITE, 0, 0, bad(4)));
    FAILS(FAULT, path_readlink(ROOT, "link", bad(9), 9, good));
    FAILS(FAULT, path_readlink(ROOT, "link", good, 9, bad(4)));
    FAILS(FAULT, poll_oneoff(bad(96), good, 2, good));
    FAILS(FAULT, poll_oneoff(good, bad(64), 2, good));
    FAILS(FAULT, poll_oneoff(good, good, 2, bad(4)));
    FAILS(FAULT, sock_accept(0, 0, bad(4)));
    FAILS(FAULT, sock_recv(0, IN(good, 1), 1, 0, good, bad(2)));

    __wasi_iovec_t fine[] = {*IN(good, 9), *IN(good, 9)};
    __wasi_iovec_t second_is_bad[] = {*IN(good, 9), *IN(bad(9), 9)};
    void *transfers[][2] = {{bad(16), good}, {second_is_bad, good}, {fine, bad(4)}};
    for (int i = 0; i < 3; i++) {
        void *iovecs = transfers[i][0];
        void *moved = transfers[i][1];
        FAILS(FAULT, fd_read(fd, iovecs, 2, moved));
        FAILS(FAULT, fd_pread(fd, iovecs, 2, 0, moved));
        FAILS(FAULT, fd_write(fd, iovecs, 2, moved));
        FAILS(FAULT, fd_pwrite(fd, iovecs, 2, 0, moved));
        FAILS(FAULT, sock_recv(0, iovecs, 2, 0, moved, good));
        FAILS(FAULT, sock_send(0, iovecs, 2, 0, moved));
    }
}

static void *one_byte_too_far(size_t size)
{
    return memory_end() - size + 1;
}

static void *wrapping_round(size_t size)
{
    return (void *)(1 - size);
}

CASE(out_of_bounds)
{
    int fd = create("file");
    OK(path_symlink("file", ROOT, "link"));
    check_results(fd, one_byte_too_far);
    check_results(fd, wrapping_round);
    check_paths(__WASI_ERRNO_FAULT, one_byte_too_far(5), 5);
    check_paths(__WASI_ERRNO_FAULT, wrapping_round(5), 5);
    check_paths(__WASI_ERRNO_FAULT, "file", -1);

    /* Counts whose size in bytes is a multiple of 4 GiB. */
    size_t size;
    FAILS(FAULT, fd_write(fd, OUT("x", 1), 1 << 29, &size));
    FAILS(FAULT, poll_oneoff((void *)&size, (void *)&size, 1 << 28, &size));

    __wasi_filesize_t position;
    OK(fd_tell(fd, &position));
    TRUE(position == 0 && filestat(fd).size == 0);
}

CASE(odd_paths)
{
    static char long_path[5000];
    memset(long_path, 'x', sizeof long_path);
    create("file");
    check_paths(__WASI_ERRNO_INVAL, "file\0x", 6);
    check_paths(__WASI_ERRNO_NAMETOOLONG, long_path, 4096);
    check_paths(__WASI_ERRNO_NOENT, "file", 0);
}

CASE(edges_of_memory)
{
    size_t old_pages = __builtin_wasm_memory_grow(0, 80);
    uint8_t *fresh = (uint8_t *)(old_pages * 65536);
    OK(clock_time_get(0, 0, (void *)(memory_end() - 8)));
    OK(random_get((void *)memory_end(), 0));
    OK(fd_filestat_get(ROOT, (void *)(fresh + 1)));
    EQUAL(fresh[1 + 16], __WASI_FILETYPE_DIRECTORY);

    static __wasi_ciovec_t many[1025];
    int fd = create("file");
    size_t size;
    for (int i = 0; i < 1025; i++)
        many[i] = *OUT(fresh, 1);
    FAILS(INVAL, fd_write(fd, many, 1025, &size));
    OK(fd_write(fd, many, 1024, &size));
    EQUAL(size, 1024);
    for (int i = 0; i < 1024; i++)
        many[i] = *OUT(fresh, 4 << 20);
    FAILS(INVAL, fd_write(fd, many, 1024, &size));
}

CASE(raise_is_not_supported)
{
    FAILS(NOSYS, raw_proc_raise(15));
}
