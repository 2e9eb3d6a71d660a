#include "tests/frames/coverage.h"

#include <stdio.h>

#include "frames/activation.h"
#include "frames/context.h"
#include "jit/module/module.h"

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
    {"probe", WT_CODE_PROBE, WT_EXIT_NATIVE, PHASES, {0}},
    {"wrapper", WT_CODE_PROBE, WT_EXIT_NONE, IN_HOST, {0}},
    {"trap", WT_CODE_TRAP, WT_EXIT_TRAP, RETURNING, {0}},
};

/* One that names a trait is expected only where the stepper has that. */
#define EVENTS(X)                                                                                  \
    X(DIRECT_CALL, "direct calls", 0)                                                              \
    X(INDIRECT_CALL, "indirect calls", 0)                                                          \
    X(FOREIGN_CALL, "calls into another instance", 0)                                              \
    X(STACK_ARGUMENTS, "returns that pop stack arguments", 0)                                      \
    X(MANY_ARGUMENTS, "returns that pop more than 4 KiB", 0)                                       \
    X(LARGE_FRAME, "steps in a large frame", 0)                                                    \
    X(LOOP, "backward jumps", 0)                                                                   \
    X(JUMP_TABLE, "jumps through a table", 0)                                                      \
    X(DEEP_REENTRY, "steps under three or more entries", 0)                                        \
    X(CHECK, "traps by a check", 0)                                                                \
    X(FAULT, "traps by a fault", 0)                                                                \
    X(INTERRUPT, "traps by wt_interrupt()", 0)                                                     \
    X(HOST_ERROR, "traps from an exit", 0)                                                         \
    X(MISMATCH, "frames handed to a trap before they were built", 0)                               \
    X(OVERFLOW, "frames handed to a trap after they were built", 0)                                \
    X(UNWIND, "unwindings", 0)                                                                     \
    X(NESTED_UNWIND, "unwindings to an entry that is not the first", 0)                            \
    X(PROBED_FUNCTION, "probes called by a function", 0)                                           \
    X(PROBED_EXIT, "probes called by an exit", 0)                                                  \
    X(PROBED_WRAPPER, "probes called by a wrapper", 0)                                             \
    X(PROBE_UNWINDS, "traps from a probe", 0)                                                      \
    X(TURNED_CALL, "calls turned to a wrapper", 0)                                                 \
    X(TURNED_THUNK, "thunks turned to a wrapper", 0)                                               \
    X(POPPING, "steps between restoring fp and popping arguments", TRAIT_GRADUAL_LEAVING)          \
    X(LEFT, "jumps to a trap from a frame that was taken down", TRAIT_GRADUAL_LEAVING)             \
    X(SIGNED_LINK, "steps with a signed address in the link register", TRAIT_SIGNED_RETURNS)       \
    X(SIGNED_RECORD, "steps in an exit's callee with a signed frame record", TRAIT_SIGNED_RETURNS) \
    X(FAR_FORWARDS, "calls forwards through a thunk", TRAIT_THUNKS)                                \
    X(FAR_BACKWARDS, "calls backwards through a thunk", TRAIT_THUNKS)                              \
    X(FAR_EXIT, "exits through a thunk", TRAIT_THUNKS)                                             \
    X(FAR_TRAP, "traps through a thunk", TRAIT_THUNKS)

#define AS_ENUM(name, text, trait) name,
#define AS_ROW(name, text, trait) {text, trait},
enum {
    EVENTS(AS_ENUM) EVENT_COUNT
};
static const struct {
    const char *name;
    unsigned trait;
} event_kinds[EVENT_COUNT] = {EVENTS(AS_ROW)};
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
        events[CHECK] += caller->kind == WT_CODE_FUNCTION;
        events[HOST_ERROR] += caller->kind == WT_CODE_EXIT;
        events[PROBE_UNWINDS] += caller->kind == WT_CODE_PROBE;
    } else if (callee->kind == WT_CODE_PROBE && callee->reason == WT_EXIT_NONE) {
        events[TURNED_CALL]++;
    } else if (callee->kind == WT_CODE_PROBE) {
        events[PROBED_FUNCTION] += caller->kind == WT_CODE_FUNCTION;
        events[PROBED_EXIT] += caller->kind == WT_CODE_EXIT;
        events[PROBED_WRAPPER] += caller->kind == WT_CODE_PROBE;
    }
}

static void note_function(const shadow *s, const shadow_frame *top)
{
    events[LARGE_FRAME] += top->sp_at_call - s->registers.sp > WT_UNCHECKED_FRAME_BYTES;
    if (s->last.flow == FLOW_JUMP) {
        events[LOOP] += s->registers.pc < s->last.begin;
        events[JUMP_TABLE] += s->last.is_indirect;
    }
    if (s->move == MOVE_RETURN) {
        events[STACK_ARGUMENTS] += s->registers.sp > s->returned.sp_at_call;
        events[MANY_ARGUMENTS] += s->registers.sp > s->returned.sp_at_call + 4096;
    }
    if (top->was_built && !is_built(s)) {
        events[POPPING] += s->registers.sp == frame_record_below(top->sp_at_call);
        events[LEFT] += s->next.flow == FLOW_JUMP;
    }
}

/* A signature lies above the bits of an address. */
static bool is_signed(uintptr_t address)
{
    return address >> 48;
}

static void note_host(const shadow *s, const shadow_frame *top)
{
    events[SIGNED_LINK] += is_signed(s->registers.lr);
    /* Only a record that leads to the exit's is surely one: host code need not keep fp. */
    uintptr_t fp = s->registers.fp;
    uintptr_t exit_fp = frame_record_below(top->sp_at_call);
    if (fp >= s->registers.sp && fp < exit_fp && fp % sizeof fp == 0)
        events[SIGNED_RECORD] += wt_stack_word(fp + WT_RECORD_CALLER_FP) == exit_fp &&
                                 is_signed(wt_stack_word(fp + WT_RECORD_CALLER_PC));
}

static void note_replacement(const shadow *s, const shadow_frame *top)
{
    if (s->replaced != WT_CODE_THUNK)
        events[top->was_built ? OVERFLOW : MISMATCH]++;
    else if (top->kind == WT_CODE_PROBE)
        events[TURNED_THUNK]++;
    else if (top->code.module->code.direct_reach)
        return; /* it is not really far */
    else if (top->kind == WT_CODE_FUNCTION)
        events[s->registers.pc > top->call.begin ? FAR_FORWARDS : FAR_BACKWARDS]++;
    else
        events[top->kind == WT_CODE_TRAP ? FAR_TRAP : FAR_EXIT]++;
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
    if (s->in_host)
        note_host(s, top);
    if (s->move == MOVE_CALL && top->kind != WT_CODE_ENTRY)
        note_call(s, top - 1, top);
    else if (s->move == MOVE_FORCED_CALL)
        events[s->is_interrupted ? INTERRUPT : FAULT]++;
    else if (s->move == MOVE_REPLACE)
        note_replacement(s, top);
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
        if (event_kinds[i].trait & ~stepper_traits())
            continue;
        printf("# %8lu %s\n", events[i], event_kinds[i].name);
        missed += events[i] == 0;
    }
    return missed;
}
