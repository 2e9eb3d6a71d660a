#include "profiler/sampler/stack.h"

/* The depth is not known until the walk ends, so the outer frames go round in a circle. */
static uint32_t slot_of(uint32_t depth)
{
    return depth < WT_STACK_INNER ? depth
                                  : WT_STACK_INNER + (depth - WT_STACK_INNER) % WT_STACK_OUTER;
}

bool wt_raw_stack_take(struct wt_raw_stack *stack, const wt_registers *registers, uint32_t limit)
{
    wt_frame_iter iter;
    wt_frame_iter_init_async(&iter, registers);
    uint32_t depth = 0;
    for (wt_frame frame; wt_frame_iter_next(&iter, &frame); depth++) {
        if (depth == limit)
            return false;
        stack->sites[slot_of(depth)] = frame.site;
    }
    stack->kept = depth < WT_STACK_MAX ? depth : WT_STACK_MAX;
    stack->omitted = depth - stack->kept;
    stack->whole = wt_frame_iter_was_whole(&iter);
    return true;
}

uintptr_t wt_raw_stack_site(const struct wt_raw_stack *stack, uint32_t index)
{
    return stack->sites[slot_of(index < WT_STACK_INNER ? index : index + stack->omitted)];
}
