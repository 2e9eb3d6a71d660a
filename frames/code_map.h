/* The process-wide map from addresses to code segments. */
#ifndef WT_FRAMES_CODE_MAP_H
#define WT_FRAMES_CODE_MAP_H

#include "frames/support.h"

struct wt_code_segment;

/* `begin` is the start of a page. Returns false without memory; remove the span in either case. */
bool wt_code_map_add(struct wt_code_segment *segment, uintptr_t begin, size_t size);

/* Tells the observers first. Call it before unmapping the span. */
void wt_code_map_remove(uintptr_t begin, size_t size);

/* The segment that owns the address's page, or NULL. Async-signal-safe. */
const struct wt_code_segment *wt_code_map_find(uintptr_t address);

#endif
