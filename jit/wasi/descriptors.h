/* The guest's descriptors, and the table that numbers them. */
#ifndef WT_JIT_WASI_DESCRIPTORS_H
#define WT_JIT_WASI_DESCRIPTORS_H

#include "jit/wasi/call.h"
#include "jit/wasi/listing.h"

typedef struct wasi_descriptor {
    int host_fd;
    wasi_filetype type;
    /* The host's own stream. It is never closed, and its flags never change: other processes
     * share them. `flags` may then differ from the host's in WASI_FD_NONBLOCK. */
    bool borrowed;
    /* A device like /dev/zero, whose reads fall short only because of a signal. */
    bool endless;
    uint16_t flags;
    wasi_rights rights;
    wasi_rights inheritable; /* the most that a descriptor opened through this one gets */
    char *preopen_name;      /* NULL unless it is a preopened directory */
    wasi_listing listing;
} wasi_descriptor;

typedef struct wasi_table {
    wasi_descriptor **slots; /* NULL where closed */
    size_t count;
    size_t capacity;
    size_t first_free; /* no slot below it is free */
} wasi_table;

/* Gives `host_fd` the lowest free number, and those of `rights` that make sense for it. Unless it
 * is borrowed the table owns it, even on failure. Returns the number, or -1 with errno set. */
int wt_wasi_table_add(wasi_table *table, int host_fd, bool borrowed, wasi_rights rights);
void wt_wasi_table_free(wasi_table *table);

/* Both take open descriptors. Renumbering closes `to`. */
wasi_errno wt_wasi_table_close(wasi_table *table, uint32_t fd);
void wt_wasi_table_renumber(wasi_table *table, uint32_t from, uint32_t to);

/* Fails the call, and returns NULL, unless `fd` is open and has all the rights `needed`. */
wasi_descriptor *wt_wasi_descriptor(wasi_call *call, uint32_t fd, wasi_rights needed);

/* Hands the guest a descriptor that was opened through `parent`, and writes its number to *fd. */
void wt_wasi_adopt(wasi_call *call, const wasi_descriptor *parent, int host_fd, wasi_u32 *fd);

static inline bool wasi_is_socket(const wasi_descriptor *descriptor)
{
    return descriptor->type == WASI_STREAM_SOCKET || descriptor->type == WASI_DATAGRAM_SOCKET;
}

#endif
