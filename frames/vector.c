#include "frames/vector.h"

#include <stdlib.h>

enum {
    MIN_CAPACITY = 16,
    REMAPPED_BYTES = 256 << 10 /* realloc moves this many without copying */
};

/* Many arrays are sized for the worst case. realloc would copy, and so touch, all of one. */
void *wt_array_move(void *array, size_t used, size_t size)
{
    if (used > REMAPPED_BYTES)
        return realloc(array, size);
    void *moved = malloc(size);
    if (moved && array) {
        memcpy(moved, array, used);
        free(array);
    }
    return moved;
}

void *wt_vector_grow(wt_bailout *bailout, void *items, uint32_t count, uint32_t *capacity,
                     size_t needed, size_t item_size)
{
    size_t wanted = WT_MAX(needed + MIN_CAPACITY, (size_t)*capacity * 2);
    void *grown =
        wanted <= UINT32_MAX ? wt_array_move(items, count * item_size, wanted * item_size) : NULL;
    if (!grown)
        longjmp(bailout->jump, WT_BAIL_NO_MEMORY);
    *capacity = (uint32_t)wanted;
    return grown;
}
