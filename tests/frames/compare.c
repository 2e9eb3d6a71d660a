#include "tests/frames/compare.h"

#include "tests/api/harness.h"

static bool is_within(uintptr_t address, uintptr_t begin, uintptr_t end)
{
    return address >= begin && address < end;
}

static const char *compare_function(const shadow_frame *truth, const shadow_frame *callee,
                                    const wt_place *place)
{
    wt_function_code code;
    if (!wt_module_function_code(place->module, place->function_index, &code) ||
        (uintptr_t)code.machine_code != truth->code.begin)
        return "function index";
    if (callee && callee->call_offset
            ? place->offset != callee->call_offset
            : !is_within(place->offset, code.body_offset, code.end_offset))
        return "byte offset";
    return NULL;
}

static const char *compare_identity(const shadow_frame *truth, const shadow_frame *callee,
                                    const wt_frame *frame)
{
    wt_place place;
    if (!is_within(frame->site, truth->code.begin, truth->code.end))
        return "code";
    if (!wt_place_at(frame->site, &place) || place.module != truth->code.module)
        return "module";
    if (frame->kind != truth->kind || place.kind != truth->kind)
        return "kind";
    if (frame->exit_reason != truth->reason || place.exit_reason != truth->reason)
        return "exit reason";
    if (strcmp(label_of(&place), truth->label) != 0)
        return "label";
    if (place.machine_offset != frame->site - truth->code.begin)
        return "machine offset";
    return truth->kind == WT_CODE_FUNCTION ? compare_function(truth, callee, &place) : NULL;
}

/* An exit whose host function is running says only which exit it is, not where it will resume. */
static const char *compare_position(const shadow *s, const shadow_frame *truth,
                                    const shadow_frame *callee, const wt_frame *frame)
{
    if (callee && !is_within(frame->site, callee->call.begin, callee->call.end))
        return "site";
    if (callee && !callee->is_forced && frame->pc != callee->call.end)
        return "return address";
    bool is_running = truth == shadow_top(s) && !s->in_host;
    if (is_running && (frame->pc != s->registers.pc || frame->site != s->registers.pc))
        return "pc";

    /* A running entry that has not published its frame, or is done with it, stands for its
     * activation, which lies in the frame of wt_call(). */
    if (is_running && truth->kind == WT_CODE_ENTRY && frame->fp == 0)
        return is_within(frame->stack_address, truth->sp_at_call, truth[-1].sp_at_call)
                   ? NULL
                   : "stack address";
    uintptr_t record = frame_record_below(truth->sp_at_call);
    if (frame->fp != record)
        return "fp";
    return is_within(frame->stack_address, record, truth->sp_at_call) ? NULL : "stack address";
}

static bool exit_reason_is_right(const shadow *s, bool in_early_entry)
{
    wt_exit_reason reason = wt_current_exit_reason();
    const shadow_frame *top = shadow_top(s);
    if (top && !top->label)
        top = s->depth > 1 && !in_early_entry ? top - 1 : NULL;
    wt_exit_reason truth = top ? top->reason : WT_EXIT_NONE;
    /* Within the exit's own code it may be either. */
    return reason == truth || (!s->in_host && reason == WT_EXIT_NONE);
}

difference compare_stacks(const shadow *s, const wt_registers *registers)
{
    wt_frame_iter iter;
    wt_frame frame;
    wt_frame_iter_init_async(&iter, registers);
    bool has_frame = wt_frame_iter_next(&iter, &frame);
    uintptr_t below = 0;

    /* The last instructions of wt_call() before its entry, and the first after, count as that. */
    const shadow_frame *top = shadow_top(s);
    bool in_early_entry = has_frame && frame.kind == WT_CODE_ENTRY && top && !top->label;
    if (in_early_entry) {
        if (!is_within(below = frame.stack_address, s->registers.sp, top->sp_at_call))
            return (difference){"stack address", "wt_call"};
        has_frame = wt_frame_iter_next(&iter, &frame);
    }

    for (size_t i = s->depth; i--;) {
        const shadow_frame *truth = &s->frames[i];
        if (!truth->label)
            continue;
        if (!has_frame)
            return (difference){"missing frame", truth->label};
        const shadow_frame *callee = truth != top && truth[1].label ? &truth[1] : NULL;
        const char *what = compare_identity(truth, callee, &frame);
        if (!what)
            what = compare_position(s, truth, callee, &frame);
        if (!what && frame.stack_address <= below)
            what = "order of stack addresses";
        if (what)
            return (difference){what, truth->label};
        below = frame.stack_address;
        has_frame = wt_frame_iter_next(&iter, &frame);
    }
    if (has_frame)
        return (difference){"extra frame", "the end"};
    if (!wt_frame_iter_was_whole(&iter))
        return (difference){"not whole", "the end"};
    return (difference){exit_reason_is_right(s, in_early_entry) ? NULL : "current exit reason",
                        "the thread"};
}
