#include "tests/frames/shadow.h"

#include "jit/module/module.h"
#include "tests/api/harness.h"

static const script_line unknown = {.label = "?"};
static const script_line interruption = {.label = "[trap] interrupted"};
static const script_line late_interruption = {.label = "[trap] unwind"};

/* Probes and wrappers have one label, and only a probe leaves generated code. */
static const char probe_label[] = "[probe]";
static const char wrapper_label[] = "[probe]";

static const wt_code_range *find_range(const wt_code_range *ranges, size_t count, uintptr_t offset)
{
    for (size_t i = 0; i < count; i++)
        if (offset >= ranges[i].begin && offset < ranges[i].data_at)
            return &ranges[i];
    return NULL;
}

static const wt_code_range *find_code(const shadow *s, uintptr_t pc, code_span *span)
{
    *span = (code_span){0};
    for (size_t i = 0; i < SHADOW_MODULES && s->modules[i]; i++) {
        const wt_code_segment *segment = &s->modules[i]->code;
        uintptr_t base = (uintptr_t)segment->base;
        if (pc - base >= segment->size)
            continue;
        const wt_code_range *range =
            find_range(segment->ranges.items, segment->ranges.count, pc - base);
        if (!range)
            range = find_range(segment->islands.items, segment->islands.count, pc - base);
        if (range)
            *span = (code_span){s->modules[i], base + range->begin, base + range->data_at};
        return range;
    }
    return NULL;
}

const shadow_frame *shadow_top(const shadow *s)
{
    return s->depth ? &s->frames[s->depth - 1] : NULL;
}

uint32_t shadow_function_index(const shadow_frame *frame)
{
    wt_function_code code;
    uint32_t index = wt_module_get_info(frame->code.module).imported_functions;
    while (wt_module_function_code(frame->code.module, index, &code) &&
           (uintptr_t)code.machine_code != frame->code.begin)
        index++;
    return index;
}

static void name_frame(shadow_frame *frame, const char *label, code_span code)
{
    static const struct {
        const char *prefix;
        wt_code_kind kind;
        wt_exit_reason reason;
    } meanings[] = {
        {"[thunk]", WT_CODE_THUNK, WT_EXIT_NONE},
        {"[probe]", WT_CODE_PROBE, WT_EXIT_NONE},
        {"[entry]", WT_CODE_ENTRY, WT_EXIT_NONE},
        {"[import fast] ", WT_CODE_EXIT, WT_EXIT_IMPORT_JIT},
        {"[import] ", WT_CODE_EXIT, WT_EXIT_IMPORT_INTERP},
        {"[native] ", WT_CODE_EXIT, WT_EXIT_NATIVE},
        {"[trap] ", WT_CODE_TRAP, WT_EXIT_TRAP},
        {"", WT_CODE_FUNCTION, WT_EXIT_NONE},
    };
    size_t i = 0;
    while (strncmp(label, meanings[i].prefix, strlen(meanings[i].prefix)) != 0)
        i++;
    frame->label = label;
    frame->kind = meanings[i].kind;
    frame->reason = label == probe_label ? WT_EXIT_NATIVE : meanings[i].reason;
    frame->code = code;
}

static bool is_on_stack(const shadow *s, code_span code)
{
    for (size_t i = 0; i < s->depth; i++)
        if (s->frames[i].code.begin == code.begin)
            return true;
    return false;
}

static const script_line *next_line(shadow *s, code_span code)
{
    if (s->script->repeats && is_on_stack(s, code))
        return s->script;
    s->script += s->script->repeats;
    if (s->script->label)
        return s->script++;
    s->lost = "the run goes on after its script";
    return &unknown;
}

/* Scripts leave out probes, and also thunks and wrappers, which stand in for the next line. */
static script_line line_for(shadow *s, const wt_code_range *range, code_span code)
{
    if (range->kind == WT_CODE_THUNK) {
        s->thunks++;
        return (script_line){.label = "[thunk]", .from = s->script->from};
    }
    if (range->kind == WT_CODE_PROBE && range->reason == WT_EXIT_NONE) {
        s->wrappers++;
        return (script_line){.label = wrapper_label, .from = s->script->from};
    }
    if (range->kind == WT_CODE_PROBE) {
        s->probes++;
        return (script_line){.label = probe_label};
    }
    return s->is_interrupted && range->kind == WT_CODE_TRAP ? late_interruption
                                                            : *next_line(s, code);
}

static shadow_frame *push(shadow *s)
{
    if (s->depth == SHADOW_FRAMES) {
        s->lost = "the stack is too deep for the shadow";
        s->depth--;
    }
    shadow_frame *frame = &s->frames[s->depth++];
    *frame = (shadow_frame){.call = s->next, .sp_at_call = s->registers.sp};
    return frame;
}

static shadow_frame *push_code(shadow *s, const script_line *line, code_span code)
{
    const shadow_frame *caller = shadow_top(s);
    shadow_frame *frame = push(s);
    name_frame(frame, line->label, code);
    bool is_from_function = caller && caller->label && caller->kind == WT_CODE_FUNCTION;
    if (is_from_function && line->from)
        frame->call_offset =
            find_instruction(caller->code.module, shadow_function_index(caller), line->from);
    if (is_from_function && !frame->call_offset && line != &interruption &&
        line->label != probe_label)
        s->lost = "the script names no instruction of the caller";
    return frame;
}

static shadow_move follow_jump(shadow *s, const wt_code_range *range, code_span code)
{
    if (s->next.flow != FLOW_JUMP || s->depth == 0) {
        s->lost = "control reached other code without a call, jump or return";
        return MOVE_NONE;
    }
    if (range->kind != WT_CODE_ENTRY) {
        s->replaced = shadow_top(s)->kind;
        name_frame(&s->frames[s->depth - 1], line_for(s, range, code).label, code);
        return MOVE_REPLACE;
    }
    while (s->depth > 1 && s->frames[s->depth - 1].code.begin != code.begin) {
        if (!s->frames[--s->depth].label)
            s->lost = "unwinding skipped host code";
    }
    return MOVE_UNWIND;
}

/* `s` is still at the step before. */
static shadow_move follow(shadow *s, const wt_registers *now, const wt_code_range *range,
                          code_span code)
{
    const shadow_frame *top = shadow_top(s);
    if (s->next.flow == FLOW_RETURN && top && now->pc == top->call.end &&
        now->sp >= top->sp_at_call) {
        s->returned = s->frames[--s->depth];
        return MOVE_RETURN;
    }
    if (s->next.flow == FLOW_RETURN && !s->in_host)
        s->lost = "generated code returned to somewhere other than its caller";
    if (s->next.flow == FLOW_CALL && now->pc == (uintptr_t)wt_call)
        push(s);
    if (!range)
        return MOVE_NONE;
    if (s->next.flow == FLOW_CALL) {
        script_line line = line_for(s, range, code);
        push_code(s, &line, code);
        return MOVE_CALL;
    }
    if (!top || top->code.begin != code.begin)
        return follow_jump(s, range, code);
    return s->in_host ? MOVE_HOST_RETURN : MOVE_NONE;
}

static void arrive(shadow *s, const wt_registers *registers, code_span code, shadow_move move)
{
    s->move = move;
    s->registers = *registers;
    s->last = s->next;
    s->next = decode_instruction(registers->pc);
    s->in_host = !code.module;
    if (s->depth) {
        shadow_frame *top = &s->frames[s->depth - 1];
        top->was_built |= registers->fp == frame_record_below(top->sp_at_call);
    }
}

void shadow_step(shadow *s, const wt_registers *registers)
{
    code_span code;
    const wt_code_range *range = find_code(s, registers->pc, &code);
    arrive(s, registers, code, follow(s, registers, range, code));
}

void shadow_forced_call(shadow *s, const wt_registers *registers)
{
    code_span code;
    if (!find_code(s, registers->pc, &code))
        s->lost = "a signal handler sent the thread outside generated code";
    push_code(s, s->is_interrupted ? &interruption : next_line(s, code), code)->is_forced = true;
    arrive(s, registers, code, MOVE_FORCED_CALL);
}
