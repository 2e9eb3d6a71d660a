#include "frames/probes.h"

#include <stdlib.h>

#include "frames/context.h"
#include "frames/hooks.h"

typedef struct entered {
    wt_code_hook *hook;
    uintptr_t fp;
    uint32_t range;
} entered;

/* An activation's calls that have been entered, innermost last. */
struct wt_entered_calls {
    size_t count, capacity;
    entered calls[];
};

static void leave_innermost(wt_activation *activation, uintptr_t probe_fp, wt_leaving why)
{
    entered call = activation->entered->calls[--activation->entered->count];
    call.hook->leave(call.hook, &(wt_hooked_frame){call.range, call.fp, probe_fp}, why);
    wt_code_hook_put(call.hook);
}

static const entered *innermost(const wt_activation *activation)
{
    const struct wt_entered_calls *list = activation->entered;
    return list && list->count ? &list->calls[list->count - 1] : NULL;
}

/* A detached hook's frame may have returned past a site that was off, so nothing more can be said
 * of it. Gives the innermost call that remains. */
static const entered *leave_detached(wt_activation *activation)
{
    while (innermost(activation) && innermost(activation)->hook->is_detached)
        leave_innermost(activation, 0, WT_LEAVING_DETACHED);
    return innermost(activation);
}

/* Without memory the call goes unreported, both ways. */
static bool note_entered(wt_code_hook *hook, void *data)
{
    enum {
        FIRST_CAPACITY = 32
    };
    const wt_hooked_frame *frame = data;
    wt_activation *activation = wt_this_thread.activation;
    struct wt_entered_calls *list = activation->entered;
    if (!list || list->count == list->capacity) {
        size_t count = list ? list->count : 0;
        size_t capacity = WT_MAX(2 * count, FIRST_CAPACITY);
        list = realloc(list, sizeof *list + capacity * sizeof(entered));
        if (!list)
            return false;
        *list = (struct wt_entered_calls){count, capacity};
        activation->entered = list;
    }
    list->calls[list->count++] = (entered){hook, frame->fp, frame->range};
    return true;
}

/* An address in the call that made the frame, or that made its wrapper's. */
static uintptr_t call_site_of(uintptr_t fp)
{
    uintptr_t site = wt_stack_word(fp + WT_RECORD_CALLER_PC) - 1;
    if (wt_code_locate(site).range->kind == WT_CODE_PROBE)
        return wt_stack_word(wt_stack_word(fp + WT_RECORD_CALLER_FP) + WT_RECORD_CALLER_PC) - 1;
    return site;
}

static void on_enter(uintptr_t probe_fp)
{
    wt_activation *activation = wt_this_thread.activation;
    wt_code_location at = wt_code_locate(wt_stack_word(probe_fp + WT_RECORD_CALLER_PC));
    wt_hooked_frame frame = {wt_range_index(at), wt_stack_word(probe_fp + WT_RECORD_CALLER_FP),
                             probe_fp};
    uintptr_t call_offset = call_site_of(frame.fp) - (uintptr_t)at.segment->base;
    size_t next = leave_detached(activation) ? activation->entered->count : 0;
    wt_hooks_find(at.segment, frame.range, (uint32_t)WT_MIN(call_offset, UINT32_MAX), note_entered,
                  &frame);
    for (; activation->entered && next < activation->entered->count; next++)
        activation->entered->calls[next].hook->enter(activation->entered->calls[next].hook, &frame);
}

static void on_leave(uintptr_t probe_fp)
{
    wt_activation *activation = wt_this_thread.activation;
    uintptr_t fp = wt_stack_word(probe_fp + WT_RECORD_CALLER_FP);
    for (const entered *call; (call = leave_detached(activation)) && call->fp == fp;)
        leave_innermost(activation, probe_fp, WT_LEAVING_RETURNED);
}

void wt_probes_end_activation(wt_activation *activation)
{
    while (leave_detached(activation))
        leave_innermost(activation, 0, WT_LEAVING_UNWOUND);
    free(activation->entered);
}

static const wt_frame_shape shape = {.slot_bytes = WT_EXIT_SLOT_BYTES,
                                     .saved = WT_PROBE_SAVED_REGS};

void wt_emit_probe_prologue(wt_asm *a, wt_probe probe)
{
    wt_emit_exit_prologue(a, (wt_entry_check){0}, WT_EXIT_NATIVE, &shape);
    wt_emit_call_with_fp(a, probe == WT_ENTER_PROBE ? on_enter : on_leave);
}

void wt_emit_probe_epilogue(wt_asm *a, uint32_t unwind_range)
{
    wt_emit_exit_epilogue(a, unwind_range, &shape);
}

void *wt_probed_register(uintptr_t probe_fp, wt_reg reg)
{
    return (void *)(probe_fp + (uintptr_t)(intptr_t)wt_saved_register_offset(&shape, reg));
}
