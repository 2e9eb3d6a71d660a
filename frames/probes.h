/* The probes are what a patch site calls while it is on. They run the hooks (hooks.h), and keep for
 * each thread the calls that have been entered and not yet left. */
#ifndef WT_FRAMES_PROBES_H
#define WT_FRAMES_PROBES_H

#include "frames/activation.h"
#include "frames/code_segment.h"
#include "frames/prologue.h"

/* A probe is a range of kind WT_CODE_PROBE, and an exit that keeps every register. Between these
 * two, its owner may update those that the host preserves. The segment's `probes` is the index of
 * the first of the two. */
void wt_emit_probe_prologue(wt_asm *a, wt_probe probe);
void wt_emit_probe_epilogue(wt_asm *a, uint32_t unwind_range);

/* Where a probe keeps a register that the host does not preserve. */
void *wt_probed_register(uintptr_t probe_fp, wt_reg reg);

#endif
