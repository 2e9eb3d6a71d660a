#include "frames/prologue.h"

#include "frames/activation.h"
#include "frames/x64/encode.h"

enum {
    VECTOR_BYTES = 16,
    HOST_STACK_ALIGNMENT = 16
};

#define ACTIVATION_FIELD(reg, field) wt_address(reg, offsetof(wt_activation, field))

/* An instruction whose memory operand is a field of wt_this_thread. Static TLS lies at the same
 * distance from the thread pointer on every thread. */
static void thread_op(wt_asm *a, unsigned opcode, wt_reg reg, const volatile void *field)
{
    uint32_t offset = (uint32_t)((uintptr_t)field - (uintptr_t)__builtin_thread_pointer());
    x64_byte(a, X64_FS_PREFIX);
    x64_op(a, opcode | X64_W, reg, x64_scaled(RSP, 0, (int32_t)offset));
}

static void load_activation(wt_asm *a, wt_reg reg)
{
    thread_op(a, X64_MOV_RM, reg, &wt_this_thread.activation);
}

void wt_emit_set_owner(wt_asm *a, wt_reg owner)
{
    thread_op(a, X64_MOV_MR, owner, &wt_this_thread.owner);
}

static void jump_to_range_if(wt_asm *a, wt_condition condition, uint32_t range, uint32_t entry)
{
    x64_bytes(a, 0x800f | condition << 8, 2);
    wt_asm_add_link(a, range, entry);
}

static void patch_site(wt_asm *a)
{
    wt_site_write_nop(a->pos);
    a->pos += WT_PATCH_SITE_BYTES;
}

static void begin_frame(wt_asm *a, wt_entry_check check)
{
    if (check.signature) {
        x64_bytes(a, 0x3d | (uint64_t)check.signature << 8, 5); /* cmp eax, imm32 */
        jump_to_range_if(a, WT_NOT_EQUAL, check.mismatch_range, WT_NORMAL_ENTRY_AT);
    } else {
        memset(a->pos, WT_PADDING_BYTE, WT_NORMAL_ENTRY_AT);
        a->pos += WT_NORMAL_ENTRY_AT;
    }
    assert(wt_asm_offset(a) == WT_NORMAL_ENTRY_AT);
    x64_push(a, RBP);
    assert(wt_asm_offset(a) == WT_FP_PUSHED_AT);
    x64_load(a, true, RBP, wt_register(RSP));
    assert(wt_asm_offset(a) == WT_FRAME_BUILT_AT);
    patch_site(a);
}

static void end_frame(wt_asm *a, bool sp_is_fp, uint32_t popped_bytes)
{
    uint32_t site = wt_asm_offset(a);
    patch_site(a);
    if (sp_is_fp)
        x64_pop(a, RBP);
    else
        x64_byte(a, X64_LEAVE);
    assert(wt_asm_offset(a) - site == WT_EPILOGUE_SITE_BEFORE_RETURN);
    (void)site;
    wt_asm_mark_return(a, popped_bytes);
    if (popped_bytes)
        x64_bytes(a, 0xc2 | popped_bytes << 8, 3); /* ret imm16 */
    else
        x64_byte(a, X64_RET);
}

/* All that lies between the frame record and the pushed registers. */
static uint32_t fixed_bytes(const wt_frame_shape *shape)
{
    uint32_t bytes = (uint32_t)wt_align_up(shape->slot_bytes, sizeof(uint64_t));
    for (wt_regset left = shape->saved & WT_FLOAT_REGS; left; left &= left - 1)
        bytes += VECTOR_BYTES;
    return bytes;
}

/* Vectors lie above integers, and each kind from its first register down. */
int32_t wt_saved_register_offset(const wt_frame_shape *shape, wt_reg reg)
{
    wt_regset above = shape->saved & WT_REG_SPAN(reg < XMM0 ? RAX : XMM0, reg);
    if (reg < XMM0)
        return -(int32_t)(fixed_bytes(shape) +
                          (unsigned)__builtin_popcount(above) * sizeof(uint64_t));
    return -(int32_t)wt_align_up(shape->slot_bytes, sizeof(uint64_t)) -
           __builtin_popcount(above) * VECTOR_BYTES;
}

static void move_saved(wt_asm *a, unsigned opcode, const wt_frame_shape *shape, wt_regset kind)
{
    for (wt_regset left = shape->saved & kind; left; left &= left - 1)
        x64_op(a, opcode, wt_first_reg(left),
               wt_frame_slot(wt_saved_register_offset(shape, wt_first_reg(left))));
}

static void move_vectors(wt_asm *a, unsigned opcode, const wt_frame_shape *shape)
{
    move_saved(a, opcode, shape, WT_FLOAT_REGS);
}

static void save_registers(wt_asm *a, const wt_frame_shape *shape)
{
    uint32_t bytes = fixed_bytes(shape);
    if (bytes)
        x64_alu_mi(a, X64_SUB, true, wt_register(RSP), (int32_t)bytes);
    move_vectors(a, X64_MOVUPS_MR, shape);
    for (wt_regset left = shape->saved & WT_INT_REGS; left; left &= left - 1)
        x64_push(a, wt_first_reg(left));
}

/* For frames whose sp has moved since the registers were pushed. */
static void reload_registers(wt_asm *a, const wt_frame_shape *shape)
{
    move_saved(a, X64_MOV_RM | X64_W, shape, WT_INT_REGS);
    move_vectors(a, X64_MOVUPS_RM, shape);
}

void wt_emit_function_prologue(wt_asm *a, wt_entry_check check, uint32_t overflow_range,
                               const wt_frame_shape *shape)
{
    begin_frame(a, check);
    if (overflow_range != WT_NO_STACK_CHECK) {
        uint32_t bytes = shape->slot_bytes + shape->call_bytes;
        if (bytes <= WT_UNCHECKED_FRAME_BYTES) {
            thread_op(a, X64_CMP << 3 | 3, RSP, &wt_this_thread.stack_limit);
        } else {
            /* Added to the limit, since taken from sp they could wrap. */
            thread_op(a, X64_MOV_RM, RAX, &wt_this_thread.stack_limit);
            x64_alu_mi(a, X64_ADD, true, wt_register(RAX), (int32_t)bytes);
            x64_alu_rm(a, X64_CMP, true, RSP, wt_register(RAX));
        }
        jump_to_range_if(a, WT_BELOW, overflow_range, WT_FRAME_BUILT_AT);
    }
    save_registers(a, shape);
}

void wt_emit_function_epilogue(wt_asm *a, const wt_frame_shape *shape)
{
    for (wt_regset left = shape->saved & WT_INT_REGS; left; left ^= WT_REG_BIT(wt_last_reg(left)))
        x64_pop(a, wt_last_reg(left));
    move_vectors(a, X64_MOVUPS_RM, shape);
    end_frame(a, fixed_bytes(shape) == 0, shape->popped_bytes);
}

void wt_emit_exit_prologue(wt_asm *a, wt_entry_check check, wt_exit_reason reason,
                           const wt_frame_shape *shape)
{
    assert(shape->slot_bytes >= WT_EXIT_SLOT_BYTES);
    begin_frame(a, check);
    save_registers(a, shape);
    x64_alu_mi(a, X64_AND, true, wt_register(RSP), -HOST_STACK_ALIGNMENT);
    x64_load_label(a, RAX, wt_asm_label_here(a));
    x64_store(a, true, wt_frame_slot(WT_EXIT_FRAME_PC), RAX);
    load_activation(a, RAX);
    x64_store_immediate(a, false, ACTIVATION_FIELD(RAX, exit_reason), reason);
    /* Last, since it makes the rest visible. */
    x64_store(a, true, ACTIVATION_FIELD(RAX, exit_fp), RBP);
}

void wt_emit_call_with_fp(wt_asm *a, void (*function)(uintptr_t fp))
{
    x64_load(a, true, RDI, wt_register(RBP));
    x64_load_constant(a, RAX, (uintptr_t)function);
    x64_op(a, X64_GROUP_BRANCH, X64_CALL, wt_register(RAX));
}

/* Leaves the activation in r11. */
static void clear_exit(wt_asm *a)
{
    load_activation(a, R11);
    x64_store_immediate(a, true, ACTIVATION_FIELD(R11, exit_fp), 0);
    x64_store_immediate(a, false, ACTIVATION_FIELD(R11, exit_reason), WT_EXIT_NONE);
}

void wt_emit_exit_epilogue(wt_asm *a, uint32_t unwind_range, const wt_frame_shape *shape)
{
    wt_label unwind = wt_asm_new_label(a);
    clear_exit(a);
    x64_op(a, X64_GROUP_ALU8, X64_CMP, ACTIVATION_FIELD(R11, unwinding));
    x64_byte(a, false);
    reload_registers(a, shape);
    wt_emit_jump_if(a, WT_NOT_EQUAL, unwind);
    end_frame(a, false, shape->popped_bytes);
    wt_asm_bind(a, unwind);
    wt_emit_call_range(a, unwind_range);
}

/* The stack is whole up to the jump, and after it the pc is in the entry, where the iterators
 * ignore fp and sp. So no instruction is caught between two stacks. */
void wt_emit_unwind(wt_asm *a)
{
    clear_exit(a);
    x64_op(a, X64_GROUP_BRANCH, X64_JMP, ACTIVATION_FIELD(R11, unwind_pc));
    wt_asm_mark_return(a, 0);
}

static const wt_frame_shape entry_shape = {.saved = WT_HOST_SAVED_REGS};

wt_label wt_emit_entry_prologue(wt_asm *a)
{
    wt_label landing = wt_asm_new_label(a);
    begin_frame(a, (wt_entry_check){0});
    save_registers(a, &entry_shape);
    load_activation(a, R11);
    x64_load_label(a, RAX, landing);
    x64_store(a, true, ACTIVATION_FIELD(R11, unwind_pc), RAX);
    x64_store(a, true, ACTIVATION_FIELD(R11, entry_fp), RBP);
    return landing;
}

void wt_emit_entry_epilogue(wt_asm *a, wt_label landing)
{
    wt_asm_bind(a, landing);
    load_activation(a, R11);
    x64_load(a, true, RBP, ACTIVATION_FIELD(R11, entry_fp));
    x64_store_immediate(a, true, ACTIVATION_FIELD(R11, entry_fp), 0);
    reload_registers(a, &entry_shape);
    end_frame(a, false, 0);
}
