#include "profiler/sampler/stack.h"

#include "frames/support.h"

/* The depth is not known until the walk ends, so the outer frames go round in a circle. */
static uint32_t slot_of(uint32_t depth)
{
    return depth < WT_STACK_INNER ? depth
                                  : WT_STACK_INNER + (depth - WT_STACK_INNER) % WT_STACK_OUTER;
}

static void append_labels(struct wt_raw_stack *stack)
{
    wt_sample_label labels[WT_SAMPLER_MAX_LABELS];
    stack->label_count = (uint8_t)wt_current_labels(labels, WT_COUNT(labels));
    char *text = (char *)&stack->sites[stack->kept];
    for (size_t i = 0; i < stack->label_count; i++) {
        text = stpcpy(text, labels[i].key) + 1;
        text = stpcpy(text, labels[i].value) + 1;
    }
    stack->size = (uint32_t)wt_align_up((size_t)(text - (char *)stack), sizeof(uintptr_t));
}

void wt_raw_stack_labels(const struct wt_raw_stack *stack, wt_sample_label *labels)
{
    const char *text = (const char *)&stack->sites[stack->kept];
    for (size_t i = 0; i < stack->label_count; i++) {
        labels[i].key = text;
        labels[i].value = text + strlen(text) + 1;
        text = labels[i].value + strlen(labels[i].value) + 1;
    }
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
    append_labels(stack);
    stack->slices_at = stack->size;
    return true;
}

void wt_raw_stack_add_slices(struct wt_raw_stack *stack, const wt_registers *registers)
{
    stack->size += (uint32_t)wt_slices_take((void *)((char *)stack + stack->slices_at), registers);
}

const struct wt_slice *wt_raw_stack_slice(const struct wt_raw_stack *stack,
                                          const struct wt_slice *previous)
{
    const char *bytes = (const char *)stack;
    const void *next = previous ? (const char *)wt_slice_after(previous) : bytes + stack->slices_at;
    return next != bytes + stack->size ? next : NULL;
}

uintptr_t wt_raw_stack_site(const struct wt_raw_stack *stack, uint32_t index)
{
    return stack->sites[slot_of(index < WT_STACK_INNER ? index : index + stack->omitted)];
}
