#include "tests/frames/coverage.h"

#include <stdio.h>

#include "frames/activation.h"

typedef enum phase {
    FIRST_INSTRUCTION,
    HALF_BUILT,
    BUILT,
    RETURNING,
    IN_HOST,
    PHASES
} phase;

static const char *const phase_names[PHASES] = {"first", "half-built", "built", "returning",
                                                "in host"};

static struct {
    const char *name;
    wt_code_kind kind;
    wt_exit_reason reason;
    phase impossible;
    unsigned long steps[PHASES];
} codes[] = {
    {"function", WT_CODE_FUNCTION, WT_EXIT_NONE, IN_HOST, {0}},
    {"entry", WT_CODE_ENTRY, WT_EXIT_NONE, IN_HOST, {0}},
    {"fast import", WT_CODE_EXIT, WT_EXIT_IMPORT_JIT, PHASES, {0}},
    {"slow import", WT_CODE_EXIT, WT_EXIT_IMPORT_INTERP, PHASES, {0}},
    {"helper", WT_CODE_EXIT, WT_EXIT_NATIVE, PHASES, {0}},
    {"trap", WT_CODE_TRAP, WT_EXIT_TRAP, RETURNING, {0}},
};

#define EVENTS(X)                                                 \
    X(DIRECT_CALL, "direct calls")                                \
    X(INDIRECT_CALL, "indirect calls")                            \
    X(FOREIGN_CALL, "calls into another instance")                \
    X(STACK_ARGUMENTS, "returns that pop stack arguments")        \
    X(LARGE_FRAME, "steps in a large frame")                      \
    X(LOOP, "backward jumps")                                     \
    X(JUMP_TABLE, "jumps through a table")                        \
    X(DEEP_REENTRY, "steps under three or more entries")          \
    X(CHECK, "traps by a check")                                  \
    X(FAULT, "traps by a fault")                                  \
    X(INTERRUPT, "traps by wt_interrupt()")                       \
    X(HOST_ERROR, "traps from an exit")                           \
    X(MISMATCH, "frames handed to a trap before they were built") \
    X(OVERFLOW, "frames handed to a trap after they were built")  \
    X(UNWIND, "unwindings")                                       \
    X(NESTED_UNWIND, "unwindings to an entry that is not the first")

#define AS_ENUM(name, text) name,
#define AS_TEXT(name, text) text,
enum {
    EVENTS(AS_ENUM) EVENT_COUNT
};
static const char *const event_names[EVENT_COUNT] = {EVENTS(AS_TEXT)};
static unsigned long events[EVENT_COUNT];

static bool is_built(const shadow *s)
{
    return s->registers.fp == frame_record_below(shadow_top(s)->sp_at_call);
}

static phase phase_of(const shadow *s)
{
    if (s->in_host)
        return IN_HOST;
    if (s->move == MOVE_CALL || s->move == MOVE_FORCED_CALL)
        return FIRST_INSTRUCTION;
    if (s->next.flow == FLOW_RETURN)
        return RETURNING;
    return is_built(s) ? BUILT : HALF_BUILT;
}

static void note_call(const shadow *s, const shadow_frame *caller, const shadow_frame *callee)
{
    if (caller->kind == WT_CODE_FUNCTION && callee->kind == WT_CODE_FUNCTION) {
        events[s->last.is_indirect ? INDIRECT_CALL : DIRECT_CALL]++;
        events[FOREIGN_CALL] += caller->code.module != callee->code.module;
    } else if (callee->kind == WT_CODE_TRAP) {
        events[caller->kind == WT_CODE_FUNCTION ? CHECK : HOST_ERROR]++;
    }
}

static void note_function(const shadow *s, const shadow_frame *top)
{
    events[LARGE_FRAME] += top->sp_at_call - s->registers.sp > WT_UNCHECKED_FRAME_BYTES;
    if (s->last.flow == FLOW_JUMP) {
        events[LOOP] += s->registers.pc < s->last.begin;
        events[JUMP_TABLE] += s->last.is_indirect;
    }
    events[STACK_ARGUMENTS] += s->move == MOVE_RETURN && s->registers.sp > s->returned.sp_at_call;
}

void coverage_note(const shadow *s)
{
    const shadow_frame *top = shadow_top(s);
    if (!top || !top->label)
        return;
    for (size_t i = 0; i < WT_COUNT(codes); i++)
        codes[i].steps[phase_of(s)] += codes[i].kind == top->kind && codes[i].reason == top->reason;

    size_t entries = 0;
    for (size_t i = 0; i < s->depth; i++)
        entries += s->frames[i].kind == WT_CODE_ENTRY;
    events[DEEP_REENTRY] += entries >= 3;
    if (top->kind == WT_CODE_FUNCTION)
        note_function(s, top);
    if (s->move == MOVE_CALL && top->kind != WT_CODE_ENTRY)
        note_call(s, top - 1, top);
    else if (s->move == MOVE_FORCED_CALL)
        events[s->is_interrupted ? INTERRUPT : FAULT]++;
    else if (s->move == MOVE_REPLACE)
        events[top->was_built ? OVERFLOW : MISMATCH]++;
    else if (s->move == MOVE_UNWIND)
        events[entries > 1 ? NESTED_UNWIND : UNWIND]++;
}

int coverage_report(void)
{
    int missed = 0;
    printf("# %-12s", "steps in");
    for (phase p = 0; p < PHASES; p++)
        printf("%11s", phase_names[p]);
    for (size_t i = 0; i < WT_COUNT(codes); i++) {
        printf("\n# %-12s", codes[i].name);
        for (phase p = 0; p < PHASES; p++) {
            printf("%11lu", codes[i].steps[p]);
            missed += codes[i].steps[p] == 0 && p != codes[i].impossible;
        }
    }
    printf("\n");
    for (int i = 0; i < EVENT_COUNT; i++) {
        printf("# %8lu %s\n", events[i], event_names[i]);
        missed += events[i] == 0;
    }
    return missed;
}
