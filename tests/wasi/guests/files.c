/* Cases that need only an empty directory. */
#include <dirent.h>

#include "guest.h"

static long long tell(int fd)
{
    __wasi_filesize_t position;
    OK(fd_tell(fd, &position));
    return position;
}

CASE(read_write_seek)
{
    int fd = create("file");
    size_t size;
    __wasi_ciovec_t pieces[] = {*OUT("abc", 3), *OUT(-1, 0), *OUT("defgh", 5)};
    OK(fd_write(fd, pieces, 3, &size));
    EQUAL(size, 8);
    OK(fd_pwrite(fd, OUT("XY", 2), 1, 1, &size));
    char head[2];
    char tail[9];
    OK(fd_pread(fd, (__wasi_iovec_t[]){*IN(head, 2), *IN(tail, 9)}, 2, 2, &size));
    TRUE(size == 6 && !memcmp(head, "Yd", 2) && !memcmp(tail, "efgh", 4));
    EQUAL(tell(fd), 8);

    __wasi_filesize_t position;
    OK(fd_seek(fd, -3, __WASI_WHENCE_END, &position));
    OK(fd_seek(fd, 1, __WASI_WHENCE_CUR, &position));
    EQUAL(position, 6);
    TRUE(!strcmp(get(fd), "gh"));
    TRUE(!strcmp(get(fd), ""));
    OK(fd_seek(fd, 5LL << 30, __WASI_WHENCE_SET, &position));
    EQUAL(tell(fd), 5LL << 30);
    FAILS(INVAL, fd_seek(fd, -1, __WASI_WHENCE_SET, &position));
    FAILS(INVAL, fd_seek(fd, 0, 3, &position));
    FAILS(INVAL, fd_pread(fd, IN(head, 2), 1, -1, &size));
    OK(fd_write(fd, NULL, 0, &size));
    EQUAL(size, 0);
}

CASE(access_modes)
{
    put(create("file"), "text");
    size_t size;
    char byte;
    __wasi_filesize_t position;
    int fd;
    FAILS(BADF, fd_write(open_with("file", 0, READ, 0), OUT("x", 1), 1, &size));
    FAILS(BADF, fd_read(open_with("file", 0, WRITE, 0), IN(&byte, 1), 1, &size));
    EQUAL(fdstat(open_with("file", 0, WRITE, 0)).fs_rights_base & (READ | WRITE), WRITE);
    FAILS(ISDIR, fd_read(ROOT, IN(&byte, 1), 1, &size));
    FAILS(ISDIR, fd_seek(ROOT, 0, __WASI_WHENCE_CUR, &position));
    FAILS(ISDIR, path_open(ROOT, 0, ".", 0, READ | WRITE, 0, 0, &fd));
    FAILS(NOTDIR, path_open(create("file"), 0, ".", 0, READ, 0, 0, &fd));
    FAILS(INVAL, path_open(ROOT, 0, "new", __WASI_OFLAGS_CREAT | __WASI_OFLAGS_DIRECTORY, READ, 0,
                           0, &fd));
    FAILS(INVAL, path_open(ROOT, 0, "file", 16, READ, 0, 0, &fd));
    FAILS(INVAL, path_open(ROOT, 0, "file", 0, READ, 0, 32, &fd));
    FAILS(INVAL, path_open(ROOT, 2, "file", 0, READ, 0, 0, &fd));
    EQUAL(filestat(open_with("file", __WASI_OFLAGS_TRUNC, WRITE, 0)).size, 0);
}

CASE(flags)
{
    put(create("file"), "one");
    int fd = open_with("file", 0, WRITE, __WASI_FDFLAGS_APPEND | __WASI_FDFLAGS_DSYNC);
    EQUAL(fdstat(fd).fs_flags, __WASI_FDFLAGS_APPEND | __WASI_FDFLAGS_DSYNC);
    put(fd, "two");
    OK(fd_fdstat_set_flags(fd, __WASI_FDFLAGS_NONBLOCK));
    EQUAL(fdstat(fd).fs_flags, __WASI_FDFLAGS_NONBLOCK | __WASI_FDFLAGS_DSYNC);
    __wasi_filesize_t position;
    OK(fd_seek(fd, 0, __WASI_WHENCE_SET, &position));
    put(fd, "O");
    TRUE(!strcmp(get(create("file")), "Onetwo"));
    EQUAL(fdstat(open_with("file", 0, WRITE, __WASI_FDFLAGS_SYNC)).fs_flags, __WASI_FDFLAGS_SYNC);
}

CASE(rights_only_shrink)
{
    int fd = create("file");
    size_t size;
    OK(fd_fdstat_set_rights(fd, READ, 0));
    FAILS(BADF, fd_write(fd, OUT("x", 1), 1, &size));
    FAILS(NOTCAPABLE, fd_sync(fd));
    FAILS(NOTCAPABLE, fd_fdstat_set_rights(fd, READ | WRITE, 0));

    __wasi_fdstat_t root = fdstat(ROOT);
    __wasi_rights_t lost = WRITE | __WASI_RIGHTS_PATH_FILESTAT_SET_SIZE;
    OK(fd_fdstat_set_rights(ROOT, root.fs_rights_base & ~lost, root.fs_rights_inheriting & ~lost));
    int directories[] = {ROOT, open_with(".", __WASI_OFLAGS_DIRECTORY, READ, 0)};
    for (int i = 0; i < 2; i++) {
        FAILS(NOTCAPABLE, path_open(directories[i], 0, "file", 0, WRITE, 0, 0, &fd));
        FAILS(NOTCAPABLE,
              path_open(directories[i], 0, "file", __WASI_OFLAGS_TRUNC, READ, 0, 0, &fd));
        OK(path_open(directories[i], 0, "file", 0, READ, 0, 0, &fd));
    }
}

CASE(sizes)
{
    int fd = create("file");
    OK(fd_allocate(fd, 10, 1234567));
    EQUAL(filestat(fd).size, 1234577);
    OK(fd_allocate(fd, 0, 10));
    EQUAL(filestat(fd).size, 1234577);
    FAILS(INVAL, fd_allocate(fd, 0, 0));
    FAILS(FBIG, fd_allocate(fd, INT64_MAX, INT64_MAX));
    OK(fd_filestat_set_size(fd, 7));
    EQUAL(filestat(fd).size, 7);
    OK(fd_advise(fd, 0, 7, __WASI_ADVICE_NOREUSE));
    FAILS(INVAL, fd_advise(fd, 0, 7, 6));
    OK(fd_sync(fd));
    OK(fd_datasync(fd));
}

CASE(times)
{
    int fd = create("file");
    const __wasi_timestamp_t early = 1000000000000000000;
    const __wasi_timestamp_t late = 1500000000000000000;
    OK(fd_filestat_set_times(fd, early, late, __WASI_FSTFLAGS_ATIM | __WASI_FSTFLAGS_MTIM));
    TRUE(filestat(fd).atim == early && filestat(fd).mtim == late);
    OK(path_filestat_set_times(ROOT, 0, "file", 0, 0, __WASI_FSTFLAGS_ATIM_NOW));
    TRUE(filestat(fd).atim > late && filestat(fd).mtim == late);
    FAILS(INVAL, fd_filestat_set_times(fd, 0, 0, __WASI_FSTFLAGS_MTIM | __WASI_FSTFLAGS_MTIM_NOW));
    FAILS(INVAL, fd_filestat_set_times(fd, 0, 0, 16));
}

CASE(numbering)
{
    int first = create("first");
    int second = create("second");
    EQUAL(first, ROOT + 1);
    put(second, "12345");
    FAILS(BADF, fd_renumber(second, second + 1));
    OK(fd_renumber(second, second));
    OK(fd_renumber(second, first));
    EQUAL(filestat(first).size, 5);
    FAILS(BADF, fd_close(second));
    FAILS(BADF, fd_close(-1));
    EQUAL(create("third"), second);

    __wasi_prestat_t prestat;
    FAILS(BADF, fd_prestat_get(first, &prestat));
    OK(fd_renumber(ROOT, first));
    FAILS(BADF, fd_prestat_get(ROOT, &prestat));
    OK(fd_prestat_get(first, &prestat));
}

/* Directories */

enum {
    FILES = 700
};

static void name_file(char name[256], int number)
{
    sprintf(name, "%0*d", 3 + number % 200, number);
}

static void fill_root(void)
{
    for (int i = 0; i < FILES; i++) {
        char name[256];
        name_file(name, i);
        OK(fd_close(create(name)));
    }
}

/* Lists the root, using at most `most` entries of each buffer, and deleting files if asked. */
static void list_root(size_t capacity, int most, bool deletes)
{
    static uint8_t buffer[100000];
    bool seen[FILES] = {0};
    int files = 0;
    int dots = 0;
    __wasi_dircookie_t cookie = 0;
    for (size_t used = 1; used > 0;) {
        OK(fd_readdir(ROOT, buffer, capacity, cookie, &used));
        size_t offset = 0;
        for (int taken = 0; taken < most && offset < used; taken++) {
            __wasi_dirent_t entry;
            memcpy(&entry, buffer + offset, sizeof entry);
            offset += sizeof entry;
            if (offset > used || offset + entry.d_namlen > used) {
                EQUAL(used, capacity);
                break;
            }
            char name[256] = "";
            memcpy(name, buffer + offset, entry.d_namlen);
            offset += entry.d_namlen;
            cookie = entry.d_next;
            if (name[0] == '.') {
                EQUAL(entry.d_type, __WASI_FILETYPE_DIRECTORY);
                dots++;
                continue;
            }
            __wasi_filestat_t status;
            OK(path_filestat_get(ROOT, 0, name, &status));
            TRUE(entry.d_type == __WASI_FILETYPE_REGULAR_FILE && entry.d_ino == status.ino);
            TRUE(!seen[atoi(name)]);
            seen[atoi(name)] = true;
            files++;
            if (deletes)
                OK(path_unlink_file(ROOT, name));
        }
    }
    EQUAL(files, FILES);
    EQUAL(dots, 2);
}

CASE(listing)
{
    fill_root();
    list_root(24 + 202, FILES, false);
    list_root(4096, FILES, false);
    list_root(4096, 1, false);
    list_root(100000, FILES, false);
    list_root(1000, FILES, true);

    uint8_t buffer[100];
    size_t used;
    OK(fd_readdir(ROOT, buffer, sizeof buffer, 0, &used));
    EQUAL(used, 24 + 1 + 24 + 2);
    OK(fd_readdir(ROOT, buffer, 5, 0, &used));
    EQUAL(used, 5);
    OK(fd_readdir(ROOT, buffer, sizeof buffer, -1, &used));
    EQUAL(used, 0);
    FAILS(NOTDIR, fd_readdir(create("file"), buffer, sizeof buffer, 0, &used));
}

CASE(seekdir_returns_to_an_entry)
{
    fill_root();
    DIR *directory = opendir("/");
    for (int i = 0; i < FILES / 2; i++)
        TRUE(readdir(directory));
    long mark = telldir(directory);
    char *name = strdup(readdir(directory)->d_name);
    while (readdir(directory))
        continue;
    seekdir(directory, mark);
    TRUE(!strcmp(readdir(directory)->d_name, name));
}

CASE(readlink_cuts_without_a_terminator)
{
    OK(path_symlink("target", ROOT, "link"));
    char buffer[] = "########";
    size_t used;
    OK(path_readlink(ROOT, "link", (uint8_t *)buffer, 3, &used));
    TRUE(used == 3 && !strcmp(buffer, "tar#####"));
    OK(path_readlink(ROOT, "link", (uint8_t *)buffer, 8, &used));
    TRUE(used == 6 && !strcmp(buffer, "target##"));
}

CASE(two_preopens)
{
    __wasi_prestat_t prestat;
    char name[] = "#########";
    OK(fd_prestat_get(SECOND_ROOT, &prestat));
    EQUAL(prestat.u.dir.pr_name_len, 7);
    FAILS(NAMETOOLONG, fd_prestat_dir_name(SECOND_ROOT, (uint8_t *)name, 6));
    OK(fd_prestat_dir_name(SECOND_ROOT, (uint8_t *)name, 9));
    TRUE(!strcmp(name, "/second##"));
    FAILS(BADF, fd_prestat_get(SECOND_ROOT + 1, &prestat));

    int fd = create("file");
    EQUAL(rename("/file", "/second/moved"), 0);
    OK(path_link(SECOND_ROOT, 0, "moved", ROOT, "linked"));
    EQUAL(filestat(fd).nlink, 2);
}
