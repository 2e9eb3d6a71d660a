#include "profiler/sampler/slices.h"

#include "frames/activation.h"
#include "frames/code_segment.h"
#include "frames/context.h"

enum {
    /* In an epilogue, unwind tables may still point at registers that have been popped. */
    RED_ZONE_BYTES = 128
};

/* NULL for a stack whose bounds we do not know, such as a signal handler's. */
static const wt_stack *stack_holding(uintptr_t sp)
{
    for (const wt_activation *call = wt_this_thread.activation; call; call = call->outer)
        if (wt_stack_holds(call->stack, sp))
            return call->stack;
    return wt_stack_holds(&wt_this_thread.stack, sp) ? &wt_this_thread.stack : NULL;
}

/* The main thread's bounds are generous, and its frames end where its arguments begin. */
static uintptr_t top_of(const wt_stack *stack)
{
    extern void *__libc_stack_end;
    uintptr_t arguments = (uintptr_t)__libc_stack_end;
    return wt_stack_holds(stack, arguments) ? arguments : stack->high;
}

/* `exit` is the frame that called this part of the host, or 0. */
static void copy_words(struct wt_slice *slice, uintptr_t exit, size_t budget)
{
    uintptr_t sp = slice->registers.sp;
    const wt_stack *stack = stack_holding(sp);
    slice->count = 0;
    if (!stack || sp >= top_of(stack))
        return;
    uintptr_t end = exit > sp && wt_stack_holds(stack, exit) ? exit : top_of(stack);
    slice->address = wt_align_up(WT_MAX(sp - RED_ZONE_BYTES, stack->low), sizeof sp);
    slice->count = WT_MIN(end - slice->address, budget) / sizeof sp;
    for (size_t i = 0; i < slice->count; i++)
        slice->words[i] = wt_stack_word(slice->address + i * sizeof sp);
}

static wt_registers caller_in_record(uintptr_t record)
{
    return (wt_registers){.pc = wt_stack_word(record + WT_RECORD_CALLER_PC),
                          .sp = record + WT_RECORD_BYTES,
                          .fp = wt_stack_word(record + WT_RECORD_CALLER_FP)};
}

/* For an entry that was interrupted before it published its frame, or after it withdrew it. */
static wt_registers caller_of_unpublished(const wt_registers *registers, wt_code_location at)
{
    uintptr_t record = wt_record_address(registers, at.range, at.offset);
    if (wt_frame_state_at(at.range, at.offset) == WT_FRAME_BUILT)
        return caller_in_record(record);
    return (wt_registers){.pc = wt_unrecorded_caller_pc(registers, record),
                          .sp = record + WT_RECORD_BYTES,
                          .fp = registers->fp};
}

size_t wt_slices_take(struct wt_slice *room, const wt_registers *registers)
{
    wt_code_location at = wt_code_locate(registers->pc);
    struct wt_slice *slice = room;
    /* The slice is open while it has a pc. The next frame of generated code shows where it ends. */
    *slice = (struct wt_slice){.registers = at.range ? (wt_registers){0} : *registers,
                               .was_interrupted = !at.range};
    size_t budget = WT_SLICES_BUDGET;
    wt_frame_iter iter;
    wt_frame_iter_init_async(&iter, registers);
    for (uint32_t depth = 0, taken = 0;; depth++) {
        wt_frame frame = {0};
        bool has_frame = wt_frame_iter_next(&iter, &frame);
        bool is_entry = has_frame && frame.kind == WT_CODE_ENTRY;
        /* The host is about to call such an entry, or has just returned from it. */
        if (is_entry && !frame.fp && slice->registers.pc)
            continue;
        if (slice->registers.pc) {
            slice->depth = depth;
            copy_words(slice, frame.fp, WT_MIN(budget, WT_SLICE_MAX_BYTES));
            budget -= slice->count * sizeof(uintptr_t);
            slice = wt_slice_after(slice);
            if (++taken == WT_MAX_SLICES)
                break;
            *slice = (struct wt_slice){0};
        }
        if (!has_frame)
            break;
        if (is_entry && frame.fp)
            slice->registers = caller_in_record(frame.fp);
        else if (is_entry && depth == 0 && at.range && at.range->kind == WT_CODE_ENTRY)
            slice->registers = caller_of_unpublished(registers, at);
    }
    return (size_t)((char *)slice - (char *)room);
}
