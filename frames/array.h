/* Growing an array on the heap, for code that has no bailout and so cannot use vector.h. */
#ifndef WT_FRAMES_ARRAY_H
#define WT_FRAMES_ARRAY_H

#include <stdlib.h>
#include <string.h>

/* Returns the array with room for `needed` items, of which the new ones are zero. Returns NULL
 * without memory, and the array is then as it was. */
static inline void *wt_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity)
        return items;
    size_t larger = needed + needed / 2 + 16;
    char *moved = reallocarray(items, larger, item_size);
    if (moved) {
        memset(moved + *capacity * item_size, 0, (larger - *capacity) * item_size);
        *capacity = larger;
    }
    return moved;
}

/* The same for a typed array, in place. Gives false without memory. */
#define wt_array_reserve(items, capacity, needed)                                               \
    ({                                                                                          \
        void *grown_ = wt_array_grow(items, &(capacity), needed, sizeof(__typeof__(*(items)))); \
        if (grown_)                                                                             \
            (items) = grown_;                                                                   \
        grown_ != NULL;                                                                         \
    })

#endif
