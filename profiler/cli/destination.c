#include "profiler/cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "profiler/cli/files.h"

static wt_error *unwritable(void)
{
    return wt_error_from_errno(errno, "cannot write the recording");
}

/* Whether what is written to `fd` would end up inside the file. Devices keep nothing. */
static bool receives(const struct stat *file, int fd)
{
    struct stat other;
    return !S_ISCHR(file->st_mode) && fstat(fd, &other) == 0 && is_same_inode(file, &other);
}

/* Never truncates. Standard output is not opened anew, which would lose its position. */
static int open_file(struct destination *destination, const char *path)
{
    struct stat file;
    destination->is_stdout =
        is_standard_stream(path) || (stat(path, &file) == 0 && receives(&file, STDOUT_FILENO));
    if (destination->is_stdout)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0 && errno == ENOENT) {
        fd = open(path, O_WRONLY | O_CLOEXEC | O_CREAT, DEFFILEMODE);
        destination->created = fd >= 0;
    }
    return fd;
}

/* The new recording is as private as the earlier one was. */
static wt_error *write_beside(struct destination *destination, mode_t mode)
{
    char *old_path, *new_path;
    if (asprintf(&old_path, "%s.old", destination->path) < 0)
        return wt_error_no_memory();
    destination->old_path = old_path;
    if (asprintf(&new_path, "%s.XXXXXX", destination->path) < 0)
        return wt_error_no_memory();

    close(destination->fd);
    destination->fd = mkostemp(new_path, O_CLOEXEC);
    if (destination->fd < 0) {
        wt_error *error = wt_error_from_errno(errno, "cannot write beside the earlier recording");
        free(new_path);
        return error;
    }
    destination->new_path = new_path;
    fchmod(destination->fd, mode & DEFFILEMODE);
    return NULL;
}

wt_error *destination_open(struct destination *destination, const char *path)
{
    *destination = (struct destination){0};
    destination->fd = open_file(destination, path);
    struct stat file, link;
    if (destination->fd < 0 || fstat(destination->fd, &file) != 0)
        return unwritable();
    if (isatty(destination->fd))
        return wt_error_new(WT_ERROR_SYSTEM, "is a terminal, and a recording is binary");
    if (receives(&file, STDERR_FILENO))
        return wt_error_new(WT_ERROR_SYSTEM,
                            "is also standard error, which would garble the recording");

    /* Standard output, a pipe or a device holds no earlier recording. */
    if (!S_ISREG(file.st_mode) || destination->is_stdout)
        return NULL;
    destination->was_empty = file.st_size == 0 && !destination->created;
    if (destination->was_empty)
        return NULL;
    bool is_link = lstat(path, &link) == 0 && S_ISLNK(link.st_mode);
    destination->path = is_link ? realpath(path, NULL) : strdup(path);
    if (!destination->path)
        return unwritable();
    return destination->created ? NULL : write_beside(destination, file.st_mode);
}

bool destination_displaces(const struct destination *destination, const char *path)
{
    return destination->old_path &&
           (is_same_file(path, destination->path) || is_same_file(path, destination->old_path));
}

wt_error *destination_write(const struct destination *destination, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(destination->fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return unwritable();
        done += written > 0 ? (size_t)written : 0;
    }
    return NULL;
}

/* Returns false and sets errno if there is a FILE.old that cannot be moved. */
static bool set_oldest_aside(struct destination *destination)
{
    struct stat file;
    char *path;
    if (lstat(destination->old_path, &file) != 0)
        return true;
    if (asprintf(&path, "%s.XXXXXX", destination->old_path) < 0)
        return false;
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0 && close(fd) == 0 && rename(destination->old_path, path) == 0) {
        destination->oldest_path = path;
        return true;
    }
    int failure = errno;
    if (fd >= 0)
        unlink(path);
    free(path);
    errno = failure;
    return false;
}

wt_error *destination_keep(struct destination *destination)
{
    if (!destination->new_path)
        return NULL;
    const char *old_path = destination->old_path;
    if (!set_oldest_aside(destination) ||
        (rename(destination->path, old_path) != 0 && errno != ENOENT))
        return wt_error_from_errno(errno, "cannot keep the earlier recording as %s", old_path);
    if (rename(destination->new_path, destination->path) != 0)
        return wt_error_from_errno(errno, "cannot replace the earlier recording, which is at %s",
                                   old_path);
    return NULL;
}

void destination_drop_oldest(struct destination *destination)
{
    if (destination->oldest_path && unlink(destination->oldest_path) == 0) {
        free(destination->oldest_path);
        destination->oldest_path = NULL;
    }
}

wt_error *destination_close(struct destination *destination)
{
    int fd = destination->fd;
    destination->fd = -1;
    return close(fd) == 0 ? NULL : unwritable();
}

void destination_discard(struct destination *destination)
{
    if (destination->oldest_path && access(destination->old_path, F_OK) != 0)
        (void)rename(destination->oldest_path, destination->old_path);
    if (destination->new_path)
        unlink(destination->new_path);
    else if (destination->created && destination->path)
        unlink(destination->path);
    else if (destination->was_empty)
        (void)!ftruncate(destination->fd, 0);
}

void destination_free(struct destination *destination)
{
    if (destination->fd >= 0)
        close(destination->fd);
    free(destination->path);
    free(destination->old_path);
    free(destination->oldest_path);
    free(destination->new_path);
}
