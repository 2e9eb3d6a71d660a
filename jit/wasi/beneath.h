/* Keeps the guest's paths beneath the directory that they start from. */
#ifndef WT_JIT_WASI_BENEATH_H
#define WT_JIT_WASI_BENEATH_H

#include <limits.h>

#include "jit/wasi/call.h"

/* The one function that confines paths: openat(), except that it fails the call with EPERM if
 * the path is absolute, or if it or a link in it would leave `root` even for a step. The caller
 * closes the result, which is -1 if the call has failed, now or earlier. */
int wt_wasi_open_beneath(wasi_call *call, int root, const char *path, int flags);

/* A path as the other *at() system calls may safely be given it: a directory beneath the root, and
 * one name in it, never "..". They must be told not to follow that name. */
typedef struct wasi_entry {
    int directory;
    bool owns_directory;
    const char *name;
    char path[PATH_MAX];
} wasi_entry;

typedef enum wasi_purpose {
    /* To create, remove or rename the entry. The name keeps its trailing slashes: for these calls
     * they only demand a directory, whereas any other call would follow a link for them. */
    WASI_TO_EDIT,
    WASI_TO_LOOK_UP,
    WASI_TO_FOLLOW, /* looks up what a link at the end of the path leads to */
} wasi_purpose;

/* Fills in the rest of `entry` from entry->path. Release it even if the call has failed. */
void wt_wasi_find_entry(wasi_call *call, int root, wasi_purpose purpose, wasi_entry *entry);
void wt_wasi_release_entry(wasi_entry *entry);

#endif
