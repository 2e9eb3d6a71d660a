/* Growing an array on the heap. */
#ifndef PROFILER_REPORT_ARRAY_H
#define PROFILER_REPORT_ARRAY_H

#include <stdlib.h>
#include <string.h>

/* Returns the array with room for `needed` items, of which the new ones are zero. Returns NULL
 * without memory, and the array is then as it was. */
static inline void *array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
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

#endif
