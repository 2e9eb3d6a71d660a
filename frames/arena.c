#include "frames/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "frames/mapping.h"

enum {
    ARENA_BYTES = WT_HUGE_PAGE_BYTES,
    /* Larger arrays are mostly sized for the worst case, and never touched. */
    MAX_ARRAY_BYTES = ARENA_BYTES / 8,
    ALIGNMENT = 64
};

wt_arena wt_arena_pool_new(unsigned count)
{
    void *pool = NULL;
    size_t size = 0;
    if (!wt_mapping_grow(&pool, &size, (size_t)count * ARENA_BYTES))
        return (wt_arena){0};
    return (wt_arena){pool, size, 0, ARENA_BYTES};
}

wt_arena wt_arena_in_pool(const wt_arena *first, unsigned index)
{
    size_t begin = (size_t)index * ARENA_BYTES;
    return (wt_arena){first->pool, first->pool_size, begin,
                      first->pool ? begin + ARENA_BYTES : begin};
}

void wt_arena_pool_free(wt_arena *first)
{
    if (first->pool)
        munmap(first->pool, first->pool_size);
}

static bool is_pooled(const wt_arena *arena, const void *array)
{
    return (uintptr_t)array - (uintptr_t)arena->pool < arena->pool_size;
}

void *wt_arena_grow(wt_arena *arena, void *array, size_t used, size_t size)
{
    /* For a small array realloc would copy, and so touch, the part that was never used. */
    if (used > MAX_ARRAY_BYTES && !is_pooled(arena, array))
        return realloc(array, size);
    bool fits = size <= MAX_ARRAY_BYTES && size < arena->end - arena->next;
    void *grown = fits ? arena->pool + arena->next : malloc(size);
    arena->next += fits ? wt_align_up(size, ALIGNMENT) : 0;
    if (grown && array) {
        memcpy(grown, array, used);
        wt_arena_free(arena, array);
    }
    return grown;
}

void wt_arena_free(const wt_arena *arena, void *array)
{
    if (!is_pooled(arena, array))
        free(array);
}
