/* The entries of a directory that have been read since it was last rewound.
 *
 * They are kept in the form that fd_readdir returns, and a cookie is an entry's index. Resuming
 * anywhere is then a copy, with no seek on the host, and a cookie survives the 32-bit telldir() of
 * wasi-libc, which the kernel's offsets would not. */
#ifndef WT_JIT_WASI_LISTING_H
#define WT_JIT_WASI_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wasi_listing {
    uint8_t *bytes;
    size_t size;
    size_t byte_capacity;
    size_t *starts; /* of each entry in `bytes` */
    size_t count;
    size_t start_capacity;
    bool complete;
} wasi_listing;

void wt_wasi_listing_free(wasi_listing *listing);

#endif
