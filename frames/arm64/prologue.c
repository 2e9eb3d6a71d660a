#include "frames/prologue.h"

#include "frames/activation.h"
#include "frames/arm64/encode.h"

enum {
    STACK_ALIGNMENT = 16,
    /* By which an ldp or stp of integers can move sp. */
    MAX_PAIR_STEP = 496
};

#define ACTIVATION_FIELD(field) wt_address(X16, offsetof(wt_activation, field))

/* Static TLS lies at the same distance from the thread pointer on every thread. */
static wt_operand thread_field(wt_asm *a, const volatile void *field)
{
    a64_emit(a, A64_READ_THREAD_POINTER | X16);
    return wt_address(X16, (int32_t)((uintptr_t)field - (uintptr_t)__builtin_thread_pointer()));
}

/* Into x16. */
static void load_activation(wt_asm *a)
{
    a64_load(a, true, X16, thread_field(a, &wt_this_thread.activation));
}

void wt_emit_set_owner(wt_asm *a, wt_reg owner)
{
    a64_store(a, true, thread_field(a, &wt_this_thread.owner), owner);
}

static void move_pair(wt_asm *a, uint32_t instruction, wt_reg first, wt_reg second, int32_t offset)
{
    unsigned log = first < V0 ? 3 : 4;
    instruction |= (first < V0 ? A64_STP : A64_STP_Q) | ((uint32_t)(offset >> log) & 0x7f) << 15;
    a64_op(a, instruction | second % 32 << 10, first, SP, 0);
}

static void pop_record(wt_asm *a)
{
    move_pair(a, A64_LOAD_PAIR | A64_PAIR_POST_INDEX, FP, LR, WT_RECORD_BYTES);
}

/* For the start of a range, where no jump is shortened. */
static void jump_to_offset_if(wt_asm *a, wt_condition condition, int32_t offset)
{
    a64_emit(a, A64_B_COND | condition |
                    a64_distance(A64_FIX_CONDITIONAL, offset - (int32_t)wt_asm_offset(a)));
}

static void pad_to(wt_asm *a, uint32_t offset)
{
    assert(wt_asm_offset(a) <= offset);
    memset(a->pos, WT_PADDING_BYTE, offset - wt_asm_offset(a));
    a->pos = a->start + offset;
}

static void patch_site(wt_asm *a)
{
    wt_site_write_nop(a->pos);
    a->pos += WT_PATCH_SITE_BYTES;
}

static void begin_frame(wt_asm *a, wt_entry_check check, uint32_t overflow_range)
{
    if (check.signature) {
        a64_add_immediate(a, A64_CMP_IMMEDIATE, ZR, WT_SIGNATURE_REG, (int32_t)check.signature);
        jump_to_offset_if(a, WT_EQUAL, WT_NORMAL_ENTRY_AT);
        a64_link(a, A64_B, check.mismatch_range);
    }
    if (overflow_range != WT_NO_STACK_CHECK) {
        pad_to(a, A64_OVERFLOW_AT);
        pop_record(a);
        a64_link(a, A64_B, overflow_range);
    }
    pad_to(a, WT_NORMAL_ENTRY_AT);
    move_pair(a, A64_PAIR_PRE_INDEX, FP, LR, -WT_RECORD_BYTES);
    assert(wt_asm_offset(a) == WT_FP_PUSHED_AT);
    a64_offset(a, FP, SP, 0);
    assert(wt_asm_offset(a) == WT_FRAME_BUILT_AT);
    patch_site(a);
}

/* sp is at the frame record. */
static void end_frame(wt_asm *a, uint32_t popped_bytes)
{
    uint32_t bytes = WT_RECORD_BYTES + popped_bytes;
    bool is_far = a64_popping_steps(popped_bytes) > 2;
    patch_site(a);
    uint32_t after_site = wt_asm_offset(a);
    if (is_far)
        wt_a64_load_constant(a, false, X16, bytes);
    if (!popped_bytes) {
        pop_record(a);
    } else {
        move_pair(a, A64_LOAD_PAIR | A64_PAIR_OFFSET, FP, LR, 0);
        if (is_far)
            a64_op(a, A64_ADD | A64_WIDE | A64_UXTX, SP, SP, X16);
        else
            a64_offset(a, SP, SP, bytes);
    }
    assert(wt_asm_offset(a) - after_site ==
           a64_popping_steps(popped_bytes) * A64_INSTRUCTION_BYTES);
    (void)after_site;
    wt_asm_mark_return(a, popped_bytes);
    a64_emit(a, A64_RET);
}

static int32_t bytes_for(wt_regset regs)
{
    return (__builtin_popcountll(regs & WT_INT_REGS) + 1) / 2 * STACK_ALIGNMENT +
           __builtin_popcountll(regs & WT_FLOAT_REGS) * STACK_ALIGNMENT;
}

static int32_t frame_bytes(const wt_frame_shape *shape)
{
    return (int32_t)wt_align_up(shape->slot_bytes, STACK_ALIGNMENT) + bytes_for(shape->saved);
}

int32_t wt_saved_register_offset(const wt_frame_shape *shape, wt_reg reg)
{
    wt_regset below = shape->saved & (WT_REG_BIT(reg) - 1);
    int32_t from_sp =
        reg < V0 ? __builtin_popcountll(below) * (int32_t)sizeof(uint64_t) : bytes_for(below);
    return from_sp - frame_bytes(shape);
}

/* The first one or two registers of a set, which are moved together. */
static wt_regset first_pair(wt_regset regs)
{
    regs &= regs & WT_INT_REGS ? WT_INT_REGS : WT_FLOAT_REGS;
    wt_regset rest = regs & (regs - 1);
    return regs ^ (rest & (rest - 1));
}

/* A lone integer is paired with the zero register. */
static void move_regs(wt_asm *a, uint32_t how, wt_regset pair, int32_t offset)
{
    wt_reg first = wt_first_reg(pair);
    wt_reg second = wt_last_reg(pair);
    if (first == second && first >= V0)
        a64_access(a, how & A64_LOAD_PAIR ? A64_LDR_FLOAT : A64_STR_FLOAT, 4, first,
                   wt_stack_slot(offset));
    else
        move_pair(a, how, first, first == second ? ZR : second, offset);
}

/* The saved registers lie from sp up. If it can, the move of the lowest pair also moves sp. */
static wt_regset pair_that_moves_sp(const wt_frame_shape *shape)
{
    return frame_bytes(shape) <= MAX_PAIR_STEP ? first_pair(shape->saved) & WT_INT_REGS : 0;
}

static void move_other_regs(wt_asm *a, uint32_t how, const wt_frame_shape *shape)
{
    wt_regset done = pair_that_moves_sp(shape);
    while (done != shape->saved) {
        wt_regset pair = first_pair(shape->saved & ~done);
        move_regs(a, how | A64_PAIR_OFFSET, pair, bytes_for(done));
        done |= pair;
    }
}

static void save_registers(wt_asm *a, const wt_frame_shape *shape)
{
    if (pair_that_moves_sp(shape))
        move_regs(a, A64_PAIR_PRE_INDEX, pair_that_moves_sp(shape), -frame_bytes(shape));
    else if (frame_bytes(shape))
        a64_offset(a, SP, SP, -frame_bytes(shape));
    move_other_regs(a, 0, shape);
}

static void restore_registers(wt_asm *a, const wt_frame_shape *shape)
{
    move_other_regs(a, A64_LOAD_PAIR, shape);
    if (pair_that_moves_sp(shape))
        move_regs(a, A64_LOAD_PAIR | A64_PAIR_POST_INDEX, pair_that_moves_sp(shape),
                  frame_bytes(shape));
    else if (frame_bytes(shape))
        a64_offset(a, SP, FP, 0);
}

/* For frames whose sp has moved since the registers were saved. */
static void reload_registers(wt_asm *a, const wt_frame_shape *shape)
{
    a64_offset(a, SP, FP, -frame_bytes(shape));
    restore_registers(a, shape);
}

void wt_emit_function_prologue(wt_asm *a, wt_entry_check check, uint32_t overflow_range,
                               const wt_frame_shape *shape)
{
    begin_frame(a, check, overflow_range);
    if (overflow_range != WT_NO_STACK_CHECK) {
        wt_reg limit = A64_STACK_LIMIT_REG;
        int64_t bytes = shape->slot_bytes + shape->call_bytes;
        /* Added to the limit, since taken from sp they could wrap. */
        if (bytes > WT_UNCHECKED_FRAME_BYTES)
            a64_offset(a, limit = X16, A64_STACK_LIMIT_REG, bytes);
        a64_op(a, A64_CMP | A64_WIDE, ZR, FP, limit);
        jump_to_offset_if(a, WT_BELOW, A64_OVERFLOW_AT);
    }
    save_registers(a, shape);
}

void wt_emit_function_epilogue(wt_asm *a, const wt_frame_shape *shape)
{
    restore_registers(a, shape);
    end_frame(a, shape->popped_bytes);
}

void wt_emit_exit_prologue(wt_asm *a, wt_entry_check check, wt_exit_reason reason,
                           const wt_frame_shape *shape)
{
    assert(shape->slot_bytes >= WT_EXIT_SLOT_BYTES);
    begin_frame(a, check, WT_NO_STACK_CHECK);
    save_registers(a, shape);
    a64_emit(a, A64_ADR | X16);
    a64_store(a, true, wt_frame_slot(WT_EXIT_FRAME_PC), X16);
    load_activation(a);
    wt_a64_load_constant(a, false, X17, reason);
    a64_store(a, false, ACTIVATION_FIELD(exit_reason), X17);
    /* Last, since it makes the rest visible. */
    a64_store(a, true, ACTIVATION_FIELD(exit_fp), FP);
}

void wt_emit_call_with_fp(wt_asm *a, void (*function)(uintptr_t fp))
{
    a64_move(a, true, X0, FP);
    wt_a64_load_constant(a, true, X16, (uintptr_t)function);
    a64_op(a, A64_BLR, 0, X16, 0);
}

/* Leaves the activation in x16. */
static void clear_exit(wt_asm *a)
{
    _Static_assert(WT_EXIT_NONE == 0, "it is stored from the zero register");
    load_activation(a);
    a64_store(a, true, ACTIVATION_FIELD(exit_fp), ZR);
    a64_store(a, false, ACTIVATION_FIELD(exit_reason), ZR);
}

void wt_emit_exit_epilogue(wt_asm *a, uint32_t unwind_range, const wt_frame_shape *shape)
{
    wt_label unwind = wt_asm_new_label(a);
    clear_exit(a);
    reload_registers(a, shape);
    a64_access(a, A64_LDR, 0, X16, ACTIVATION_FIELD(unwinding));
    a64_refer_to(a, A64_FIX_CONDITIONAL, A64_CBZ | A64_IF_NOT_ZERO | X16, unwind);
    end_frame(a, shape->popped_bytes);
    wt_asm_bind(a, unwind);
    wt_emit_call_range(a, unwind_range);
}

/* The stack is whole up to the jump, and after it the pc is in the entry, where the iterators
 * ignore fp and sp. So no instruction is caught between two stacks. */
void wt_emit_unwind(wt_asm *a)
{
    clear_exit(a);
    a64_load(a, true, X16, ACTIVATION_FIELD(unwind_pc));
    a64_op(a, A64_BR, 0, X16, 0);
    wt_asm_mark_return(a, 0);
}

static const wt_frame_shape entry_shape = {.saved = WT_HOST_SAVED_REGS};

wt_label wt_emit_entry_prologue(wt_asm *a)
{
    wt_label landing = wt_asm_new_label(a);
    begin_frame(a, (wt_entry_check){0}, WT_NO_STACK_CHECK);
    save_registers(a, &entry_shape);
    a64_refer_to(a, A64_FIX_ADDRESS, A64_ADR | X15, landing);
    load_activation(a);
    a64_load(a, true, A64_STACK_LIMIT_REG, ACTIVATION_FIELD(stack_limit));
    a64_store(a, true, ACTIVATION_FIELD(unwind_pc), X15);
    a64_store(a, true, ACTIVATION_FIELD(entry_fp), FP);
    return landing;
}

void wt_emit_entry_epilogue(wt_asm *a, wt_label landing)
{
    wt_asm_bind(a, landing);
    load_activation(a);
    a64_load(a, true, FP, ACTIVATION_FIELD(entry_fp));
    a64_store(a, true, ACTIVATION_FIELD(entry_fp), ZR);
    reload_registers(a, &entry_shape);
    end_frame(a, 0);
}
