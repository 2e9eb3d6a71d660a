/* Calls into generated code, and backtraces from its traps. */
#include <stdio.h>

#include "frames/activation.h"
#include "tiny.h"

enum {
    STACK_BYTES = 1 << 20,
    SHOWN_FRAMES = 5
};

typedef uint64_t entry_function(uint64_t n, uintptr_t function);

typedef struct invocation {
    wt_activation activation; /* first, so that a trap can find the rest */
    bool has_trapped;
} invocation;

bool tiny_call(const wt_code_segment *code, uint32_t function, uint64_t n, uint64_t *result)
{
    uintptr_t entry = wt_code_entry(code, ENTRY_RANGE);
    invocation call = {0};
    if (!wt_activation_enter(&call.activation, entry, NULL, STACK_BYTES))
        return false;
    *result = ((entry_function *)entry)(n, wt_code_entry(code, FIRST_FUNCTION_RANGE + function));
    wt_activation_leave(&call.activation);
    return !call.has_trapped;
}

const char *tiny_label(uintptr_t site)
{
    static const char *const stubs[FIRST_PROBE_RANGE] = {"[entry]", "[division by zero]",
                                                         "[stack overflow]", "[unwind]"};
    wt_code_location at = wt_code_locate(site);
    const tiny_function *functions = at.segment->owner;
    uint32_t range = wt_range_index(at);
    if (at.range->kind == WT_CODE_FUNCTION)
        return functions[range - FIRST_FUNCTION_RANGE].name;
    return at.range->kind == WT_CODE_PROBE ? "[probe]" : stubs[range];
}

void tiny_handle_trap(uintptr_t fp)
{
    (void)fp;
    ((invocation *)wt_this_thread.activation)->has_trapped = true;
    wt_frame_iter iter;
    wt_frame frame;
    wt_frame_iter_init(&iter);
    for (int i = 0; i < SHOWN_FRAMES && wt_frame_iter_next(&iter, &frame); i++) {
        printf("  #%d %s", i, tiny_label(frame.site));
        if (frame.kind == WT_CODE_FUNCTION)
            printf(", column %u", wt_source_at(wt_code_locate(frame.site)));
        printf("\n");
    }
}
