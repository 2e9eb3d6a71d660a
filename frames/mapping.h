/* Large buffers that come straight from the kernel: zeroed, and free of cost until touched. */
#ifndef WT_FRAMES_MAPPING_H
#define WT_FRAMES_MAPPING_H

#include <stdbool.h>
#include <stddef.h>

/* Makes a writable mapping, at first NULL and 0, at least `size` bytes long. It may move. Returns
 * false, with no change, if there is no memory. Release it with munmap. */
bool wt_mapping_grow(void **base, size_t *mapped, size_t size);

/* Gives back the pages after the first `size` bytes. */
void wt_mapping_trim(void *base, size_t *mapped, size_t size);

#endif
