/* The file that `record` writes. Until it is kept, an earlier recording there is untouched: the new
 * one grows beside it. Then the earlier one becomes FILE.old. Both happen before the guest's entry
 * is called, so a process that is killed leaves what it has recorded where `report` looks. */
#ifndef PROFILER_CLI_DESTINATION_H
#define PROFILER_CLI_DESTINATION_H

#include <wasmtrail/error.h>

struct destination {
    int fd;
    bool is_stdout;    /* it goes where standard output does, and would mix with it */
    bool created;      /* the file is ours */
    bool was_empty;    /* it is someone's empty file, such as mktemp's */
    char *path;        /* of a regular file itself, not of a symbolic link to it */
    char *old_path;    /* where an earlier recording goes, if there is one */
    char *oldest_path; /* where the one that was there has gone, if any */
    char *new_path;    /* meanwhile, the new one */
};

/* The caller keeps or discards the destination and then frees it, even after a failure. */
WT_MUST_USE wt_error *destination_open(struct destination *destination, const char *path);
void destination_free(struct destination *destination);

/* Whether keeping the recording would overwrite or move this file. */
bool destination_displaces(const struct destination *destination, const char *path);

WT_MUST_USE wt_error *destination_write(const struct destination *destination, const void *bytes,
                                        size_t size);

/* Puts the recording in its place. Writing may go on, also on another thread. */
WT_MUST_USE wt_error *destination_keep(struct destination *destination);

/* Only a run that has succeeded may delete the recording before the last. */
void destination_drop_oldest(struct destination *destination);

/* Some file systems only now report a failed write. */
WT_MUST_USE wt_error *destination_close(struct destination *destination);

/* Leaves everything as it was found. */
void destination_discard(struct destination *destination);

#endif
