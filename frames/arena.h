/* Memory for one thread's short-lived arrays. Compiling a module of some size would otherwise
 * spend a fifth of its time on page faults, where an arena takes one huge page. */
#ifndef WT_FRAMES_ARENA_H
#define WT_FRAMES_ARENA_H

#include "frames/support.h"

/* Zeroed, it leaves everything to malloc, as it also does with whatever is large or does not fit.
 * The arenas of one pool can take each other's arrays. */
typedef struct wt_arena {
    uint8_t *pool;
    size_t pool_size;
    size_t next, end; /* this one's part of the pool */
} wt_arena;

/* Gives the first of `count` arenas, which is zeroed if there is no memory. */
wt_arena wt_arena_pool_new(unsigned count);
wt_arena wt_arena_in_pool(const wt_arena *first, unsigned index);
void wt_arena_pool_free(wt_arena *first);

/* As realloc, but only the first `used` bytes are kept; and as free. */
void *wt_arena_grow(wt_arena *arena, void *array, size_t used, size_t size);
void wt_arena_free(const wt_arena *arena, void *array);

#endif
