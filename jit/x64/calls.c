/* Table jumps, stack arguments, and the entry. */
#include "frames/prologue.h"
#include "jit/compile/abi.h"
#include "jit/runtime/boxed.h"
#include "jit/x64/emit.h"

void wt_emit_table_jump(wt_asm *a, wt_label table, wt_reg index, wt_reg spare)
{
    x64_load_label(a, WT_SCRATCH_REG, table);
    x64_op(a, X64_MOVSXD, spare, x64_indexed(WT_SCRATCH_REG, index, 2, 0));
    x64_alu_rm(a, X64_ADD, true, spare, wt_register(WT_SCRATCH_REG));
    x64_op(a, X64_GROUP_BRANCH, X64_JMP, wt_register(spare));
}

void wt_emit_grow_stack(wt_asm *a, uint32_t bytes)
{
    if (bytes)
        x64_alu_mi(a, X64_SUB, true, wt_register(RSP), (int32_t)bytes);
}

void wt_emit_push_argument(wt_asm *a, wt_type type, wt_operand value)
{
    if (wt_is_immediate(value)) {
        x64_push_immediate(a, wt_immediate_value(value));
    } else if (wt_is_memory(value)) {
        /* Pushing eight bytes of a four-byte slot would stall behind the store to it. */
        x64_load(a, wt_type_is_wide(type), WT_SCRATCH_REG, value);
        x64_push(a, WT_SCRATCH_REG);
    } else if (wt_type_is_float(type)) {
        wt_emit_grow_stack(a, WT_STACK_VALUE_BYTES);
        wt_emit_store(a, type, wt_stack_slot(0), value);
    } else {
        x64_push(a, wt_operand_tag(value));
    }
}

void wt_emit_pop_result(wt_asm *a, wt_operand to)
{
    x64_op(a, X64_POP_M, 0, to);
}

static wt_operand image_word(wt_reg image, wt_reg reg)
{
    return wt_address(image, (int32_t)(reg * sizeof(uint64_t)));
}

/* Pushes the words from `end` down to `begin`. */
static void push_words(wt_asm *a, wt_reg begin, wt_reg end)
{
    wt_label next = wt_asm_label_here(a);
    wt_label done = wt_asm_new_label(a);
    x64_alu_rm(a, X64_CMP, true, begin, wt_register(end));
    wt_emit_jump_if(a, WT_EQUAL, done);
    x64_alu_mi(a, X64_SUB, true, wt_register(end), sizeof(uint64_t));
    x64_op(a, X64_GROUP_BRANCH, X64_PUSH, wt_address(end, 0));
    wt_emit_jump(a, next);
    wt_asm_bind(a, done);
}

/* Pops words to the addresses that they were pushed from, until sp is `top`. */
static void pop_words(wt_asm *a, wt_reg top, wt_reg distance)
{
    wt_label next = wt_asm_label_here(a);
    wt_label done = wt_asm_new_label(a);
    x64_alu_rm(a, X64_CMP, true, RSP, wt_register(top));
    wt_emit_jump_if(a, WT_EQUAL, done);
    x64_pop(a, RCX);
    x64_store(a, true, x64_indexed(RSP, distance, 0, -(int32_t)sizeof(uint64_t)), RCX);
    wt_emit_jump(a, next);
    wt_asm_bind(a, done);
}

wt_label wt_emit_entry(wt_asm *a)
{
    /* The arguments of a wt_entry. */
    const wt_reg function = RDI, registers = RSI, stack = RDX, stack_words = RCX, signature = R8;
    /* What must outlive the call. */
    const wt_reg image = RBX, top = R12, distance = R13;

    wt_label landing = wt_emit_entry_prologue(a);
    x64_load(a, true, WT_CALLEE_REG, wt_register(function));
    x64_load(a, false, WT_SIGNATURE_REG, wt_register(signature));
    x64_load(a, true, image, wt_register(registers));
    x64_load(a, true, top, wt_register(RSP));
    wt_emit_address_of(a, RCX, wt_element_address(stack, stack_words));
    wt_emit_int_binary(a, WT_SUB, true, distance, wt_register(RCX), wt_register(top));
    push_words(a, stack, RCX);

    for (int bank = 0; bank < 2; bank++) {
        for (unsigned i = 0; i < wt_wasm_convention.reg_counts[bank]; i++) {
            wt_reg reg = wt_wasm_convention.regs[bank][i];
            wt_emit_load(a, bank ? WT_F64 : WT_I64, reg, image_word(image, reg));
        }
    }
    x64_load(a, true, WT_CONTEXT_REG, wt_address(WT_CALLEE_REG, offsetof(wt_function, context)));
    x64_load(a, true, WT_MEMORY_REG, wt_address(WT_CONTEXT_REG, offsetof(wt_context, memory.base)));
    wt_emit_call_pointer(a, wt_address(WT_CALLEE_REG, offsetof(wt_function, checked_entry)));

    wt_emit_store(a, WT_I64, image_word(image, RAX), wt_register(RAX));
    wt_emit_store(a, WT_F64, image_word(image, XMM0), wt_register(XMM0));
    pop_words(a, top, distance);
    return wt_emit_entry_epilogue(a, landing);
}
