/* What the commands that read and write files agree on. */
#ifndef PROFILER_CLI_FILES_H
#define PROFILER_CLI_FILES_H

#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_RECORDING "wasmtrail.pb.gz"

/* A path of "-" means standard input or output. */
static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

static inline bool is_same_inode(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether two paths lead to one regular file, by whatever links. */
static inline bool is_same_file(const char *path, const char *other_path)
{
    struct stat a, b;
    return stat(path, &a) == 0 && S_ISREG(a.st_mode) && stat(other_path, &b) == 0 &&
           is_same_inode(&a, &b);
}

#endif
