#include "frames/vector.h"

enum {
    MIN_CAPACITY = 16
};

void *wt_vector_grow(wt_bailout *bailout, void *items, uint32_t count, uint32_t *capacity,
                     size_t needed, size_t item_size)
{
    size_t wanted = WT_MAX(needed + MIN_CAPACITY, (size_t)*capacity * 2);
    void *grown = wanted <= UINT32_MAX
                      ? wt_arena_grow(&bailout->arena, items, count * item_size, wanted * item_size)
                      : NULL;
    if (!grown)
        longjmp(bailout->jump, WT_BAIL_NO_MEMORY);
    *capacity = (uint32_t)wanted;
    return grown;
}
