/* The path_ functions. A guest's path reaches the kernel only through beneath.h. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "frames/support.h"
#include "jit/wasi/beneath.h"
#include "jit/wasi/blocking.h"
#include "jit/wasi/convert.h"
#include "jit/wasi/descriptors.h"

/* A path as the guest passes it. */
typedef struct guest_path {
    uint32_t fd;
    wasi_address at;
    uint32_t size;
} guest_path;

static void copy_text(wasi_call *call, wasi_address at, uint32_t size, char copy[PATH_MAX])
{
    const char *text = wasi_bytes(call, at, size);
    if (size >= PATH_MAX)
        wasi_fail(call, WASI_ENAMETOOLONG);
    copy[0] = '\0';
    if (call->error)
        return;
    memcpy(copy, text, size);
    copy[size] = '\0';
    wasi_require(call, strlen(copy) == size);
}

/* Returns the directory that the path starts from, or NULL if the call has failed. */
static const wasi_descriptor *fetch(wasi_call *call, guest_path path, wasi_rights needed,
                                    char copy[PATH_MAX])
{
    const wasi_descriptor *root = wt_wasi_descriptor(call, path.fd, needed);
    copy_text(call, path.at, path.size, copy);
    return call->error ? NULL : root;
}

static void find(wasi_call *call, guest_path path, wasi_rights needed, wasi_purpose purpose,
                 wasi_entry *entry)
{
    const wasi_descriptor *root = fetch(call, path, needed, entry->path);
    wt_wasi_find_entry(call, root ? root->host_fd : -1, purpose, entry);
}

static bool follows(wasi_call *call, uint32_t lookup_flags)
{
    wasi_require(call, lookup_flags <= WASI_LOOKUP_FOLLOW);
    return lookup_flags;
}

static wasi_purpose lookup_purpose(wasi_call *call, uint32_t lookup_flags)
{
    return follows(call, lookup_flags) ? WASI_TO_FOLLOW : WASI_TO_LOOK_UP;
}

static int to_open_flags(wasi_call *call, uint32_t flags)
{
    bool creates = flags & WASI_OPEN_CREATE;
    bool wants_directory = flags & WASI_OPEN_DIRECTORY;
    /* Given both, older kernels create a file and then fail. */
    wasi_require(call, flags <= WASI_ALL_OPEN_FLAGS && !(creates && wants_directory));
    return (creates ? O_CREAT : 0) | (wants_directory ? O_DIRECTORY : 0) |
           (creates && (flags & WASI_OPEN_EXCLUSIVE) ? O_EXCL : 0) |
           (flags & WASI_OPEN_TRUNCATE ? O_TRUNC : 0);
}

static int to_access_mode(wasi_rights rights)
{
    if (!(rights & WASI_RIGHT_WRITE))
        return O_RDONLY;
    return rights & WASI_RIGHT_READ ? O_RDWR : O_WRONLY;
}

/* The rights asked for choose the access mode and no more, as programs have come to expect: Go
 * opens a directory without the right to truncate, and then truncates files in it. */
static wasi_errno path_open(wt_caller *caller, uint32_t fd, uint32_t lookup_flags,
                            wasi_address path_at, uint32_t path_size, uint32_t open_flags,
                            wasi_rights rights, wasi_rights inheritable, uint32_t fd_flags,
                            wasi_address opened_at)
{
    (void)inheritable;
    wasi_call call = wasi_begin(caller);
    wasi_rights needed = WASI_RIGHT_PATH_OPEN |
                         (open_flags & WASI_OPEN_CREATE ? WASI_RIGHT_PATH_CREATE_FILE : 0) |
                         (open_flags & WASI_OPEN_TRUNCATE ? WASI_RIGHT_PATH_SET_SIZE : 0);
    char path[PATH_MAX];
    const wasi_descriptor *root = fetch(&call, (guest_path){fd, path_at, path_size}, needed, path);
    wasi_u32 *opened = WASI_OBJECT(&call, wasi_u32, opened_at);
    int flags = O_NOCTTY | to_access_mode(rights) | to_open_flags(&call, open_flags);
    flags |= wt_wasi_to_status_flags(&call, fd_flags);
    flags |= follows(&call, lookup_flags) ? 0 : O_NOFOLLOW;
    if (call.error)
        return call.error;
    if (rights & (WASI_RIGHT_READ | WASI_RIGHT_WRITE) & ~root->inheritable)
        return WASI_ENOTCAPABLE;

    int host_fd = wt_wasi_open_beneath(&call, root->host_fd, path, flags);
    if (!call.error)
        wt_wasi_adopt(&call, root, host_fd, opened);
    return call.error;
}

static wasi_errno path_filestat_get(wt_caller *caller, uint32_t fd, uint32_t lookup_flags,
                                    wasi_address path_at, uint32_t path_size,
                                    wasi_address filestat_at)
{
    wasi_call call = wasi_begin(caller);
    wasi_filestat *filestat = WASI_OBJECT(&call, wasi_filestat, filestat_at);
    wasi_entry entry;
    find(&call, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_STAT,
         lookup_purpose(&call, lookup_flags), &entry);
    struct stat status;
    if (WASI_SYSCALL(&call, fstatat(entry.directory, entry.name, &status, AT_SYMLINK_NOFOLLOW)) ==
        0)
        *filestat = wt_wasi_from_stat(&status);
    wt_wasi_release_entry(&entry);
    return call.error;
}

static wasi_errno path_filestat_set_times(wt_caller *caller, uint32_t fd, uint32_t lookup_flags,
                                          wasi_address path_at, uint32_t path_size, uint64_t atime,
                                          uint64_t mtime, uint32_t time_flags)
{
    wasi_call call = wasi_begin(caller);
    struct timespec times[2];
    wt_wasi_to_file_times(&call, atime, mtime, time_flags, times);
    wasi_entry entry;
    find(&call, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_SET_TIMES,
         lookup_purpose(&call, lookup_flags), &entry);
    WASI_SYSCALL(&call, utimensat(entry.directory, entry.name, times, AT_SYMLINK_NOFOLLOW));
    wt_wasi_release_entry(&entry);
    return call.error;
}

static wasi_errno path_create_directory(wt_caller *caller, uint32_t fd, wasi_address path_at,
                                        uint32_t path_size)
{
    wasi_call call = wasi_begin(caller);
    wasi_entry entry;
    find(&call, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_CREATE_DIRECTORY,
         WASI_TO_EDIT, &entry);
    WASI_SYSCALL(&call, mkdirat(entry.directory, entry.name, ACCESSPERMS));
    wt_wasi_release_entry(&entry);
    return call.error;
}

static wasi_errno remove_entry(wt_caller *caller, guest_path path, wasi_rights needed, int flags)
{
    wasi_call call = wasi_begin(caller);
    wasi_entry entry;
    find(&call, path, needed, WASI_TO_EDIT, &entry);
    WASI_SYSCALL(&call, unlinkat(entry.directory, entry.name, flags));
    wt_wasi_release_entry(&entry);
    return call.error;
}

static wasi_errno path_remove_directory(wt_caller *caller, uint32_t fd, wasi_address path_at,
                                        uint32_t path_size)
{
    return remove_entry(caller, (guest_path){fd, path_at, path_size},
                        WASI_RIGHT_PATH_REMOVE_DIRECTORY, AT_REMOVEDIR);
}

static wasi_errno path_unlink_file(wt_caller *caller, uint32_t fd, wasi_address path_at,
                                   uint32_t path_size)
{
    return remove_entry(caller, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_UNLINK_FILE,
                        0);
}

static wasi_errno path_rename(wt_caller *caller, uint32_t from_fd, wasi_address from_at,
                              uint32_t from_size, uint32_t to_fd, wasi_address to_at,
                              uint32_t to_size)
{
    wasi_call call = wasi_begin(caller);
    wasi_entry from;
    wasi_entry to;
    find(&call, (guest_path){from_fd, from_at, from_size}, WASI_RIGHT_PATH_RENAME_SOURCE,
         WASI_TO_EDIT, &from);
    find(&call, (guest_path){to_fd, to_at, to_size}, WASI_RIGHT_PATH_RENAME_TARGET, WASI_TO_EDIT,
         &to);
    WASI_SYSCALL(&call, renameat(from.directory, from.name, to.directory, to.name));
    wt_wasi_release_entry(&from);
    wt_wasi_release_entry(&to);
    return call.error;
}

static wasi_errno path_link(wt_caller *caller, uint32_t from_fd, uint32_t lookup_flags,
                            wasi_address from_at, uint32_t from_size, uint32_t to_fd,
                            wasi_address to_at, uint32_t to_size)
{
    wasi_call call = wasi_begin(caller);
    wasi_entry from;
    wasi_entry to;
    find(&call, (guest_path){from_fd, from_at, from_size}, WASI_RIGHT_PATH_LINK_SOURCE,
         lookup_purpose(&call, lookup_flags), &from);
    find(&call, (guest_path){to_fd, to_at, to_size}, WASI_RIGHT_PATH_LINK_TARGET, WASI_TO_EDIT,
         &to);
    WASI_SYSCALL(&call, linkat(from.directory, from.name, to.directory, to.name, 0));
    wt_wasi_release_entry(&from);
    wt_wasi_release_entry(&to);
    return call.error;
}

static wasi_errno path_symlink(wt_caller *caller, wasi_address target_at, uint32_t target_size,
                               uint32_t fd, wasi_address path_at, uint32_t path_size)
{
    wasi_call call = wasi_begin(caller);
    char target[PATH_MAX];
    copy_text(&call, target_at, target_size, target);
    /* The guest could not follow such a link, and on the host it would mean another file. */
    if (target[0] == '/')
        wasi_fail(&call, WASI_EPERM);
    wasi_entry entry;
    find(&call, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_SYMLINK, WASI_TO_EDIT,
         &entry);
    WASI_SYSCALL(&call, symlinkat(target, entry.directory, entry.name));
    wt_wasi_release_entry(&entry);
    return call.error;
}

static wasi_errno path_readlink(wt_caller *caller, uint32_t fd, wasi_address path_at,
                                uint32_t path_size, wasi_address buffer_at, uint32_t capacity,
                                wasi_address used_at)
{
    wasi_call call = wasi_begin(caller);
    char *buffer = wasi_bytes(&call, buffer_at, capacity);
    wasi_u32 *used = WASI_OBJECT(&call, wasi_u32, used_at);
    wasi_entry entry;
    find(&call, (guest_path){fd, path_at, path_size}, WASI_RIGHT_PATH_READLINK, WASI_TO_LOOK_UP,
         &entry);
    ssize_t size = WASI_SYSCALL(
        &call, readlinkat(entry.directory, entry.name, buffer, WT_MIN(capacity, PATH_MAX)));
    if (!call.error)
        *used = (uint32_t)size;
    wt_wasi_release_entry(&entry);
    return call.error;
}

const wasi_function wt_wasi_path_functions[] = {
    WASI_FUNCTION(path_create_directory, "iii:i"),
    WASI_FUNCTION(path_filestat_get, "iiiii:i"),
    WASI_FUNCTION(path_filestat_set_times, "iiiiIIi:i"),
    WASI_FUNCTION(path_link, "iiiiiii:i"),
    WASI_FUNCTION(path_open, "iiiiiIIii:i"),
    WASI_FUNCTION(path_readlink, "iiiiii:i"),
    WASI_FUNCTION(path_remove_directory, "iii:i"),
    WASI_FUNCTION(path_rename, "iiiiii:i"),
    WASI_FUNCTION(path_symlink, "iiiii:i"),
    WASI_FUNCTION(path_unlink_file, "iii:i"),
    {0},
};
