#include "profiler/pprof/string_cache.h"

#include "profiler/symbols/printable.h"

#include <libiberty/hashtab.h>
#include <stdio.h>
#include <string.h>

int64_t wt_string_cache_index(struct wt_string_cache *cache, struct wt_stream *stream,
                              const char *text)
{
    struct wt_cached_string *slot = &cache->slots[htab_hash_string(text) % WT_STRING_CACHE_SLOTS];
    if (!slot->index || strcmp(slot->text, text) != 0) {
        snprintf(slot->text, sizeof slot->text, "%s", text);
        slot->index =
            wt_stream_add_owned_string(stream, wt_printable((wt_name){text, strlen(text)}));
    }
    return slot->index;
}
