/* Growable arrays for code that cannot afford to check each step. A failed allocation leaves
 * through a wt_bailout, so whatever holds a vector must be reachable from where that was set. */
#ifndef WT_FRAMES_VECTOR_H
#define WT_FRAMES_VECTOR_H

#include <setjmp.h>

#include "frames/support.h"

typedef struct wt_bailout {
    jmp_buf jump;
} wt_bailout;

/* What setjmp returns. Owners of a bailout may add causes of their own. */
enum {
    WT_BAIL_NO_MEMORY = 1,
    WT_BAIL_TOO_MUCH_CODE,
    WT_BAIL_RANGE_TOO_LARGE,
    WT_BAIL_OTHER
};

/* Zeroed memory is an empty vector. Free `items` when done. */
#define WT_VECTOR(type)           \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Makes room for `extra` more items. Only the first `count` are kept. */
#define wt_vector_reserve(bailout, vector, extra)                                                 \
    (wt_unlikely((size_t)(vector).count + (extra) > (vector).capacity)                            \
         ? (void)((vector).items =                                                                \
                      wt_vector_grow(bailout, (vector).items, (vector).count, &(vector).capacity, \
                                     (size_t)(vector).count + (extra), sizeof *(vector).items))   \
         : (void)0)

/* Gives a pointer to a new, uninitialized last item. */
#define wt_vector_add(bailout, vector) \
    (wt_vector_reserve(bailout, vector, 1), &(vector).items[(vector).count++])

/* As realloc, but only the first `used` bytes are kept. */
void *wt_array_move(void *array, size_t used, size_t size);

WT_COLD void *wt_vector_grow(wt_bailout *bailout, void *items, uint32_t count, uint32_t *capacity,
                             size_t needed, size_t item_size) __attribute__((returns_nonnull));

#endif
