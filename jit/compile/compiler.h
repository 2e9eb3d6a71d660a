/* The state of the compiler, which validates and emits a function in one pass, with no IR.
 *
 * Three ideas give it good code at that speed:
 *
 *  - The operand stack (stack.h) says where each value is, not just its type. A constant or a
 *    local.get emits nothing, and becomes an operand of the instruction that uses it. An
 *    instruction looks at the next opcode, so as to write straight into a local or to leave a
 *    comparison in the flags.
 *  - Each local has a home (homes.h), a register or a frame slot, chosen after a quick scan
 *    (scan.h) and changed only at the edges of loops. So a merge moves only the block's results.
 *  - Between merges, spare registers keep copies of locals that live in slots. The slot is always
 *    current, so a copy can be forgotten at any time. */
#ifndef WT_JIT_COMPILE_COMPILER_H
#define WT_JIT_COMPILE_COMPILER_H

#include "jit/arch/emit.h"
#include "jit/compile/abi.h"
#include "jit/compile/ranges.h"
#include "jit/compile/scan.h"
#include "jit/module/instruction.h"
#include "jit/runtime/context.h"

/* Only the locals that the function uses are filled in. The others are zero. */
typedef struct wt_local {
    wt_operand home;
    wt_operand copy; /* the register that last held a copy of the slot */
    wt_operand slot; /* 0 until it needs one */
    uint64_t bit;    /* in a set of locals; 0 for those that are too many to track */
    uint64_t tally;  /* of its uses in the code that homes are being chosen for */
    wt_type type;
} wt_local;

/* A local's index plus 1, so that 0 is none. */
typedef uint16_t wt_local_id;

typedef struct wt_stack_value {
    wt_operand where;
    wt_regset held; /* the tags of this value and of the unsettled ones below it */
    wt_type type;
    wt_local_id local; /* whose value it is, if it came from local.get and has not moved */
} wt_stack_value;

/* A stretch of code in which no local changes its home: the function, or a loop in it. */
typedef struct wt_region {
    wt_regset pinned;              /* the registers that are homes */
    wt_regset clean;               /* those whose local has the same value in its slot */
    uint16_t locals[WT_REG_COUNT]; /* whose home each is */
} wt_region;

typedef struct wt_control {
    const wt_signature *type;
    uint32_t base; /* the height of the stack below it */
    uint8_t opcode;
    bool is_polymorphic; /* validation has seen that the rest cannot be reached */
    bool is_targeted;
    bool was_reachable;
    wt_label label, else_label;
    uint32_t region, outer_region; /* at the label, and around the block */
    /* The locals that surely have a value at the label, and at the start. */
    uint64_t assigned, assigned_at_start;
    /* The last way to the label that was made for another region, and for a br_table. */
    uint32_t edge_region, table_source;
    wt_label edge_label, table_label;
    /* If a loop begins with a br_table on a local: that local, and the table's index. */
    wt_local_id state;
    uint32_t state_table;
} wt_control;

/* Code that goes after the epilogue, out of the way. */
typedef struct wt_deferred {
    enum {
        WT_DEFER_TRAP,
        WT_DEFER_EDGE,
        WT_DEFER_FOREIGN_CALL
    } kind;
    uint32_t source;
    wt_label label;
    wt_label next; /* where an edge or a call goes on */
    union {
        wt_trap trap;
        struct {
            uint32_t from_region, to_region;
        };
    };
} wt_deferred;

typedef struct wt_jump_table {
    wt_label label;
    uint32_t first, count; /* in table_targets, where the default follows them */
} wt_jump_table;

typedef struct wt_local_run {
    uint32_t end;
    wt_type type;
} wt_local_run;

typedef struct wt_compiler {
    wt_asm code;
    wt_reader in;

    /* The operand stack. `values.items[0]` is a sentinel, and `top` stands for its count. */
    wt_stack_value *top, *settled;
    WT_VECTOR(wt_stack_value) values;
    WT_VECTOR(wt_operand) spill_slots[2]; /* for scalars and vectors, by position on the stack */
    wt_condition flags;                   /* that the top value stands for, or WT_NEVER */
    /* Which operand of the coming i32.add is still to be shifted left by `scale`. */
    enum {
        WT_NOT_SCALED,
        WT_SCALED_LEFT,
        WT_SCALED_RIGHT
    } scaled;
    unsigned scale;

    wt_regset temps;  /* the registers that operands and copies may use here */
    wt_regset copies; /* those that hold a copy */
    wt_local_id copy_of[WT_REG_COUNT];
    wt_heap_bases heap_bases;

    WT_VECTOR(wt_local) locals; /* and one more, by which calls are weighed */
    uint32_t local_count;
    bool has_float_locals;
    uint64_t assigned;        /* the locals that surely have a value here */
    uint64_t read_unassigned; /* those that must start as zero */

    WT_VECTOR(wt_control) controls;
    uint32_t newest_loop; /* where in `controls` the last loop began */
    struct {
        wt_local_id local; /* 0 but between a local.set and its br */
        uint32_t value;
    } next_state;
    wt_signature body_type;
    bool is_reachable;

    const wt_module *module;
    const wt_func_type *type;
    bool checks_bounds;
    bool calls_out;
    uint32_t slot_bytes;
    uint32_t call_bytes; /* the most that a call puts on the stack */
    wt_regset saved;
    wt_operand context_slot; /* or 0 */

    WT_VECTOR(wt_local_run) local_runs;
    wt_scan scan;
    uint32_t loops_begun;
    WT_VECTOR(uint32_t) used_locals, candidates;
    WT_VECTOR(wt_region) regions;
    uint32_t region;

    WT_VECTOR(wt_deferred) deferred;
    WT_VECTOR(wt_jump_table) tables;
    WT_VECTOR(wt_label) table_targets;
    WT_VECTOR(wt_control *) table_pads;

    wt_asm prologue; /* written last, when the frame is known */
    wt_failure failure;
} wt_compiler;

/* A compiler keeps its memory from one function to the next. After a failure it can only be
 * destroyed. */
void wt_compiler_init(wt_compiler *c, const wt_module *module);
void wt_compiler_destroy(wt_compiler *c);

/* Adds the function's range to the batch, or leaves through `c->failure`. */
void wt_compile_function(wt_compiler *c, uint32_t index, wt_code_batch *batch);

/* Each opcode's handler starts after the opcode, and reads the immediates. */
#define WT_DECLARE_HANDLER(name, ...) void wt_compile_##name(wt_compiler *c);
WT_OPCODES(WT_DECLARE_HANDLER)
#undef WT_DECLARE_HANDLER

/* Makes room for an instruction's code, and notes where it comes from. */
WT_INLINE void wt_begin_instruction(wt_compiler *c, const uint8_t *opcode)
{
    wt_asm_reserve(&c->code);
    wt_asm_mark_source(&c->code, (uint32_t)(opcode - c->in.file));
}

/* Nearly half of all instructions never emit anything. A prefixed one has already begun. */
#define WT_DEFINE_HANDLER(name, code, text, immediates, handler, ...)                       \
    void wt_compile_##name(wt_compiler *c)                                                  \
    {                                                                                       \
        if ((code) != WT_OP_LOCAL_GET && (code) != WT_OP_I32_CONST && (code) < WT_PREFIXED) \
            wt_begin_instruction(c, c->in.pos - 1);                                         \
        handler(c, ##__VA_ARGS__);                                                          \
    }

#define wt_add_to(c, vector) wt_vector_add(&(c)->failure.bailout, (c)->vector)
#define wt_reserve_in(c, vector, extra) wt_vector_reserve(&(c)->failure.bailout, (c)->vector, extra)

/* The file offset of the instruction being compiled. */
WT_INLINE uint32_t wt_current_source(const wt_compiler *c)
{
    return c->code.last_mark->source;
}

WT_INLINE wt_operand wt_new_slot(wt_compiler *c, wt_type type)
{
    uint32_t size = wt_type_bytes(type);
    c->slot_bytes = (uint32_t)wt_align_up(c->slot_bytes + size, size);
    return wt_frame_slot(-(int32_t)c->slot_bytes);
}

WT_INLINE wt_operand wt_context_field(int32_t offset)
{
    return wt_address(WT_CONTEXT_REG, offset);
}

WT_INLINE wt_label wt_defer(wt_compiler *c, wt_deferred code)
{
    code.source = wt_current_source(c);
    code.label = wt_asm_new_label(&c->code);
    *wt_add_to(c, deferred) = code;
    return code.label;
}

/* Where to jump so that the current instruction traps. */
WT_INLINE wt_label wt_trap_label(wt_compiler *c, wt_trap trap)
{
    return wt_defer(c, (wt_deferred){.kind = WT_DEFER_TRAP, .trap = trap});
}

#endif
