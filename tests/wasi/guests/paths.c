/* Reads lines "OPERATION:PATH:OTHER", and answers each with an error's number, or with "=" and
 * what it found. test_paths.py does the same natively. An OPERATION that starts with "l" does not
 * follow a link at the end of PATH. */
#include "guest.h"

static char found[4200];

static int describe(const __wasi_filestat_t *status)
{
    if (status->filetype == __WASI_FILETYPE_DIRECTORY)
        sprintf(found, "directory");
    else
        sprintf(found, "%s %llu %llu",
                status->filetype == __WASI_FILETYPE_SYMBOLIC_LINK ? "link" : "file", status->size,
                status->nlink);
    return 0;
}

static int try_open(int lookup, const char *path, int flags, __wasi_rights_t rights)
{
    int fd;
    int error = __wasi_path_open(ROOT, lookup, path, flags, rights, 0, 0, &fd);
    if (error)
        return error;
    __wasi_filestat_t status = filestat(fd);
    OK(fd_close(fd));
    return describe(&status);
}

static int perform(const char *operation, const char *path, const char *other)
{
    int lookup = operation[0] == 'l' ? 0 : FOLLOW;
    operation += !lookup;
#define IS(name) (strcmp(operation, name) == 0)
    if (IS("open"))
        return try_open(lookup, path, 0, READ);
    if (IS("opendir"))
        return try_open(lookup, path, __WASI_OFLAGS_DIRECTORY, READ);
    if (IS("create"))
        return try_open(lookup, path, __WASI_OFLAGS_CREAT | __WASI_OFLAGS_TRUNC, WRITE);
    if (IS("createnew"))
        return try_open(lookup, path, __WASI_OFLAGS_CREAT | __WASI_OFLAGS_EXCL, WRITE);
    if (IS("stat")) {
        __wasi_filestat_t status;
        int error = __wasi_path_filestat_get(ROOT, lookup, path, &status);
        return error ? error : describe(&status);
    }
    if (IS("touch"))
        return __wasi_path_filestat_set_times(ROOT, lookup, path, 0, 0, __WASI_FSTFLAGS_MTIM);
    if (IS("readlink")) {
        size_t size;
        return __wasi_path_readlink(ROOT, path, (uint8_t *)found, sizeof found, &size);
    }
    if (IS("mkdir"))
        return __wasi_path_create_directory(ROOT, path);
    if (IS("rmdir"))
        return __wasi_path_remove_directory(ROOT, path);
    if (IS("unlink"))
        return __wasi_path_unlink_file(ROOT, path);
    if (IS("symlink"))
        return __wasi_path_symlink(other, ROOT, path);
    if (IS("rename"))
        return __wasi_path_rename(ROOT, path, ROOT, other);
    TRUE(IS("hardlink"));
    return __wasi_path_link(ROOT, lookup, path, ROOT, other);
}

CASE(obey)
{
    char *line = NULL;
    size_t capacity;
    while (getline(&line, &capacity, stdin) > 0) {
        char *rest = line;
        const char *operation = strsep(&rest, ":");
        const char *path = strsep(&rest, ":");
        memset(found, 0, sizeof found);
        int error = perform(operation, path, strsep(&rest, "\n"));
        if (error)
            printf("%d\n", error);
        else
            printf("=%s\n", found);
    }
}
