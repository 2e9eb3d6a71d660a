#include "jit/wasi/beneath.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "frames/array.h"
#include "jit/wasi/blocking.h"

enum {
    MAX_LINKS = 40, /* as in Linux */
    FILE_MODE = 0666,
    TO_PASS_THROUGH = O_PATH | O_DIRECTORY | O_CLOEXEC,
};

/* Returns true if `name` is a link that may be followed, and counts it in *links. */
static bool read_link(wasi_call *call, int directory, const char *name, char target[PATH_MAX],
                      unsigned *links)
{
    if (call->error)
        return false;
    ssize_t size = WASI_SYSCALL(call, readlinkat(directory, name, target, PATH_MAX - 1));
    if (call->error == WASI_EINVAL || call->error == WASI_ENOENT)
        call->error = WASI_OK;
    if (size <= 0)
        return false;
    target[size] = '\0';
    if (++*links > MAX_LINKS)
        wasi_fail(call, WASI_ELOOP);
    if (target[0] == '/')
        wasi_fail(call, WASI_EPERM);
    return !call->error;
}

/* The walk
 *
 * The kernel is given one name at a time, always with O_NOFOLLOW, so a name that turns into a link
 * after we have looked at it only fails to open. That leaves "..", which leads somewhere new if
 * the directory is moved while we are in it: it must be the one that we came down from. */

typedef struct identity {
    dev_t device;
    ino_t inode;
} identity;

typedef struct walk {
    wasi_call *call;
    int root;
    int directory;
    identity *ancestors; /* of `directory`, from the root down */
    size_t depth;
    size_t capacity;
    const char *rest; /* of the path */
    char *expansion;  /* holds `rest` once a link has been followed */
    unsigned links;
} walk;

static identity identify(walk *w)
{
    struct stat status = {0};
    WASI_SYSCALL(w->call, fstat(w->directory, &status));
    return (identity){status.st_dev, status.st_ino};
}

static void move_to(walk *w, int directory)
{
    if (w->directory != w->root)
        close(w->directory);
    w->directory = directory;
}

static void enter(walk *w, const char *name)
{
    int next = WASI_SYSCALL(w->call, openat(w->directory, name, TO_PASS_THROUGH | O_NOFOLLOW));
    if (next >= 0)
        move_to(w, next);
}

static void descend(walk *w, const char *name)
{
    if (!wt_array_reserve(w->ancestors, w->capacity, w->depth + 1)) {
        wasi_fail(w->call, WASI_ENOMEM);
        return;
    }
    w->ancestors[w->depth++] = identify(w);
    enter(w, name);
}

static void ascend(walk *w)
{
    if (w->depth == 0) {
        wasi_fail(w->call, WASI_EPERM);
        return;
    }
    identity expected = w->ancestors[--w->depth];
    enter(w, "..");
    identity found = identify(w);
    if (found.device != expected.device || found.inode != expected.inode)
        wasi_fail(w->call, WASI_EPERM);
}

/* If `name` is a link, puts its target before the rest of the path and returns true. */
static bool expand(walk *w, const char *name)
{
    char target[PATH_MAX];
    if (!read_link(w->call, w->directory, name, target, &w->links))
        return false;
    char *expansion;
    if (asprintf(&expansion, "%s%s", target, w->rest) < 0) {
        wasi_fail(w->call, WASI_ENOMEM);
        return false;
    }
    free(w->expansion);
    w->rest = w->expansion = expansion;
    return true;
}

/* Returns false at the end of the path, or on failure. */
static bool take_name(walk *w, char name[NAME_MAX + 1])
{
    w->rest += strspn(w->rest, "/");
    size_t size = strcspn(w->rest, "/");
    if (size > NAME_MAX)
        wasi_fail(w->call, WASI_ENAMETOOLONG);
    if (size == 0 || w->call->error)
        return false;
    memcpy(name, w->rest, size);
    name[size] = '\0';
    w->rest += size;
    return true;
}

static int open_by_walk(wasi_call *call, int root, const char *path, int flags)
{
    if (path[0] == '\0' || path[0] == '/')
        wasi_fail(call, path[0] ? WASI_EPERM : WASI_ENOENT);
    bool follows_last = !(flags & (O_NOFOLLOW | O_EXCL));
    walk w = {.call = call, .root = root, .directory = root, .rest = path};
    char name[NAME_MAX + 1];
    const char *last = ".";
    while (take_name(&w, name)) {
        bool is_last = w.rest[0] == '\0';
        bool only_slashes_left = !is_last && w.rest[strspn(w.rest, "/")] == '\0';
        if (strcmp(name, ".") == 0)
            continue;
        if (strcmp(name, "..") == 0)
            ascend(&w);
        else if (only_slashes_left && (flags & O_CREAT))
            wasi_fail(call, WASI_EISDIR);
        else if ((!is_last || follows_last) && expand(&w, name))
            continue;
        else if (is_last)
            last = name;
        else
            descend(&w, name);
    }
    int fd = WASI_SYSCALL(call, openat(w.directory, last, flags | O_NOFOLLOW, FILE_MODE));
    move_to(&w, root);
    free(w.ancestors);
    free(w.expansion);
    return fd;
}

int wt_wasi_open_beneath(wasi_call *call, int root, const char *path, int flags)
{
    if (call->error)
        return -1;
    flags |= O_CLOEXEC;
    struct open_how how = {
        .flags = (unsigned)flags,
        .mode = flags & O_CREAT ? FILE_MODE : 0,
        .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS,
    };
    int fd = (int)WASI_SYSCALL(call, syscall(SYS_openat2, root, path, &how, sizeof how));
    switch (call->error) {
    case WASI_EXDEV:
        call->error = WASI_EPERM;
        return -1;
    case WASI_ENOSYS:
    case WASI_EPERM:  /* from a seccomp filter; if it is the file's, the walk will get it too */
    case WASI_EAGAIN: /* the kernel distrusts ".." during a rename, anywhere in the system */
        call->error = WASI_OK;
        return open_by_walk(call, root, path, flags);
    default:
        return fd;
    }
}

/* Entries */

/* Opens the part of the path before the last name. Returns the length of that part. */
static size_t split(wasi_call *call, int root, wasi_purpose purpose, wasi_entry *entry)
{
    char *path = entry->path;
    size_t size = strlen(path);
    size_t end = size;
    while (end > 0 && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && path[start - 1] != '/')
        start--;

    /* No name, "." or "..", or a slash that would be followed: the whole path is the directory. */
    bool is_dots = end - start <= 2 && strspn(path + start, ".") == end - start;
    bool is_whole = is_dots || (end < size && purpose != WASI_TO_EDIT);
    if (is_whole)
        start = size;
    entry->name = is_whole ? "." : path + start;
    entry->directory = root;
    if (is_whole || start > 0) {
        char first = path[start];
        path[start] = '\0';
        entry->directory = wt_wasi_open_beneath(call, root, path, TO_PASS_THROUGH);
        entry->owns_directory = entry->directory >= 0;
        path[start] = first;
    }
    return start;
}

void wt_wasi_find_entry(wasi_call *call, int root, wasi_purpose purpose, wasi_entry *entry)
{
    entry->owns_directory = false;
    char target[PATH_MAX];
    for (unsigned links = 0; !call->error;) {
        size_t start = split(call, root, purpose, entry);
        if (purpose != WASI_TO_FOLLOW ||
            !read_link(call, entry->directory, entry->name, target, &links))
            return;
        wt_wasi_release_entry(entry);
        if (!memccpy(entry->path + start, target, '\0', sizeof entry->path - start))
            wasi_fail(call, WASI_ENAMETOOLONG);
    }
}

void wt_wasi_release_entry(wasi_entry *entry)
{
    if (entry->owns_directory)
        close(entry->directory);
    entry->owns_directory = false;
}
