#ifndef WT_JIT_WASI_ARRAY_H
#define WT_JIT_WASI_ARRAY_H

#include <stdlib.h>

/* Makes room for `needed` elements in the heap array `items`, which has room for `capacity`.
 * Gives false, and changes nothing, if there is no memory. */
#define WASI_RESERVE(items, capacity, needed)                                 \
    ({                                                                        \
        size_t needed_ = (needed);                                            \
        if (needed_ > (capacity)) {                                           \
            void *grown_ = reallocarray(items, 2 * needed_, sizeof *(items)); \
            if (grown_) {                                                     \
                (items) = grown_;                                             \
                (capacity) = 2 * needed_;                                     \
            }                                                                 \
        }                                                                     \
        needed_ <= (capacity);                                                \
    })

#endif
