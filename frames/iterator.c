/* Both iterators. They differ only in how they find the first frame.
 *
 * The iterator always stands on a frame whose caller it has already read. It reads only between
 * the activation's stack floor and its entry frame, and each frame must lie above the last, so
 * it ends and does not fault, whatever the stack holds. When something does not fit, it goes on
 * with the activation's entry and remembers that the walk was not whole. */
#include "frames/activation.h"
#include "frames/code_segment.h"
#include "frames/context.h"

static void stand_on_entry(wt_frame_iter *iter)
{
    iter->pc = iter->site = iter->activation->entry_pc;
}

static void skip_to_entry(wt_frame_iter *iter)
{
    iter->whole = false;
    stand_on_entry(iter);
}

static bool holds_record(const wt_activation *activation, uintptr_t lowest, uintptr_t fp)
{
    return fp >= lowest && fp % sizeof fp == 0 && fp < activation->entry_fp;
}

static void read_record(wt_frame_iter *iter, uintptr_t fp)
{
    iter->fp = fp;
    iter->caller_fp = wt_stack_word(fp + WT_RECORD_CALLER_FP);
    iter->caller_pc = wt_stack_word(fp + WT_RECORD_CALLER_PC);
}

/* Starts on an activation whose thread is running host code. */
static void stand_on_exit(wt_frame_iter *iter, const wt_activation *activation)
{
    iter->activation = activation;
    if (!activation)
        return;
    uintptr_t fp = activation->exit_fp;
    if (!activation->entry_fp) {
        stand_on_entry(iter);
    } else if (holds_record(activation, activation->stack_floor - WT_EXIT_FRAME_PC, fp)) {
        iter->pc = iter->site = wt_stack_word(fp + WT_EXIT_FRAME_PC);
        read_record(iter, fp);
    } else {
        skip_to_entry(iter);
    }
}

static void stand_on_caller(wt_frame_iter *iter)
{
    iter->pc = iter->caller_pc;
    iter->site = iter->pc - 1;
    if (holds_record(iter->activation, iter->fp + WT_RECORD_BYTES, iter->caller_fp))
        read_record(iter, iter->caller_fp);
    else if (iter->caller_fp == iter->activation->entry_fp)
        iter->fp = iter->caller_fp;
    else
        skip_to_entry(iter);
}

void wt_frame_iter_init(wt_frame_iter *iter)
{
    *iter = (wt_frame_iter){.whole = true};
    stand_on_exit(iter, wt_this_thread.activation);
}

void wt_frame_iter_init_async(wt_frame_iter *iter, const wt_registers *registers)
{
    const wt_activation *activation = wt_this_thread.activation;
    wt_code_location at = wt_code_locate(registers->pc);
    if (!activation || !at.range) {
        wt_frame_iter_init(iter);
        return;
    }

    *iter = (wt_frame_iter){
        .activation = activation, .pc = registers->pc, .site = registers->pc, .whole = true};
    /* An entry is the last frame of its activation, so its registers do not matter. */
    if (at.range->kind == WT_CODE_ENTRY)
        return;
    wt_frame_state state = wt_frame_state_at(at.range, at.offset);
    uintptr_t fp = wt_record_address(registers, at.range, at.offset);
    if (!holds_record(activation, activation->stack_floor, fp))
        skip_to_entry(iter);
    else if (state == WT_FRAME_BUILT)
        read_record(iter, fp);
    else {
        iter->fp = fp;
        iter->caller_fp = registers->fp;
        iter->caller_pc = wt_unrecorded_caller_pc(registers, fp);
    }
}

bool wt_frame_iter_next(wt_frame_iter *iter, wt_frame *frame)
{
    const wt_activation *activation = iter->activation;
    if (!activation)
        return false;

    const wt_code_range *range = wt_code_locate(iter->site).range;
    if (range && range->kind != WT_CODE_ENTRY && iter->fp != activation->entry_fp) {
        *frame = (wt_frame){iter->pc, iter->site, iter->fp, iter->fp, range->kind, range->reason};
        stand_on_caller(iter);
        return true;
    }

    if (!range || range->kind != WT_CODE_ENTRY)
        skip_to_entry(iter);
    uintptr_t fp = activation->entry_fp;
    uintptr_t stack_address = fp ? fp : (uintptr_t)activation;
    *frame = (wt_frame){iter->pc, iter->site, fp, stack_address, WT_CODE_ENTRY, WT_EXIT_NONE};
    stand_on_exit(iter, activation->outer);
    return true;
}

bool wt_frame_iter_was_whole(const wt_frame_iter *iter)
{
    return iter->whole;
}
