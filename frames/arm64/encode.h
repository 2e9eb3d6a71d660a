/* The ARM64 encoder. Any offset or immediate will do: what an instruction cannot hold goes through
 * x17, so no other operand may be there. */
#ifndef WT_FRAMES_ARM64_ENCODE_H
#define WT_FRAMES_ARM64_ENCODE_H

#include "frames/arm64/cpu.h"
#include "frames/arm64/fixups.h"

WT_INLINE uint32_t a64_width(bool wide)
{
    return wide ? A64_WIDE : 0;
}

WT_INLINE void a64_emit(wt_asm *a, uint32_t instruction)
{
    a->pos = a64_write(a->pos, instruction);
}

WT_INLINE void a64_op(wt_asm *a, uint32_t instruction, wt_reg d, wt_reg n, wt_reg m)
{
    a64_emit(a, a64_with(instruction, d, n, m));
}

WT_INLINE void a64_move(wt_asm *a, bool wide, wt_reg to, wt_reg from)
{
    a64_op(a, A64_ORR | a64_width(wide), to, ZR, from);
}

/* The bits to flip in a logical instruction so that it takes `value` in place of a register, or 0
 * if it cannot. */
uint32_t wt_a64_bit_pattern(bool wide, uint64_t value);

/* Leaves the flags alone. Unless `wide`, the high half of `value` must be zero. */
void wt_a64_load_constant(wt_asm *a, bool wide, wt_reg to, uint64_t value);

/* For A64_ADD_IMMEDIATE and A64_CMP_IMMEDIATE, with their width. Register 31 is sp, but for the
 * target of a comparison. */
void wt_a64_add_large(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg from, int64_t value);

WT_INLINE void a64_add_immediate(wt_asm *a, uint32_t instruction, wt_reg to, wt_reg from,
                                 int64_t value)
{
    if (wt_unlikely(value <= -4096 || value >= 4096))
        wt_a64_add_large(a, instruction, to, from, value);
    else if (value < 0)
        a64_op(a, (instruction ^ A64_SUBTRACT) | (uint32_t)-value << 10, to, from, 0);
    else
        a64_op(a, instruction | (uint32_t)value << 10, to, from, 0);
}

WT_INLINE void a64_offset(wt_asm *a, wt_reg to, wt_reg from, int64_t bytes)
{
    a64_add_immediate(a, A64_ADD_IMMEDIATE | A64_WIDE, to, from, bytes);
}

/* Loads and stores. `log` is that of the size in bytes. */

WT_INLINE uint32_t a64_sized(uint32_t instruction, unsigned log)
{
    return log == 4 ? instruction | A64_STR_Q : instruction | log << 30;
}

WT_INLINE bool a64_is_scalable(int32_t offset, unsigned log)
{
    return (offset & ~(0xfff << log)) == 0;
}

/* Gives the same address in a form that the access can hold. */
wt_operand wt_a64_reach(wt_asm *a, wt_operand address, unsigned log);

WT_INLINE void a64_access(wt_asm *a, uint32_t instruction, unsigned log, wt_reg reg,
                          wt_operand address)
{
    int32_t offset = wt_immediate_value(address);
    if (wt_unlikely(!a64_is_scalable(offset, log) && (offset < -256 || offset > 255))) {
        address = wt_a64_reach(a, address, log);
        offset = wt_immediate_value(address);
    }
    instruction = a64_sized(instruction, log);
    if (address & A64_INDEXED)
        instruction |= A64_REGISTER_OFFSET | (address & A64_SCALED ? 1 << 12 : 0);
    else if (a64_is_scalable(offset, log))
        instruction |= A64_SCALED_OFFSET | (uint32_t)offset >> log << 10;
    else
        instruction |= ((uint32_t)offset & 0x1ff) << 12;
    a64_op(a, instruction, reg, a64_base(address), a64_index(address));
}

WT_INLINE void a64_load(wt_asm *a, bool wide, wt_reg to, wt_operand address)
{
    a64_access(a, A64_LDR, 2 + wide, to, address);
}

WT_INLINE void a64_store(wt_asm *a, bool wide, wt_operand address, wt_reg from)
{
    a64_access(a, A64_STR, 2 + wide, from, address);
}

/* A store that first moves sp down, or a load that then moves it up. */
WT_INLINE void a64_access_moving_sp(wt_asm *a, uint32_t instruction, unsigned log, wt_reg reg,
                                    int32_t bytes)
{
    instruction = a64_sized(instruction, log) | (bytes < 0 ? A64_PRE_INDEX : A64_POST_INDEX);
    a64_op(a, instruction | ((uint32_t)bytes & 0x1ff) << 12, reg, SP, 0);
}

WT_INLINE void a64_refer_to(wt_asm *a, a64_fixup fixup, uint32_t instruction, wt_label label)
{
    unsigned size = a64_form_of(fixup).long_bytes;
    /* So that what lies at the end cannot be taken for a comparison. */
    wt_store32(a->pos + size - A64_INSTRUCTION_BYTES, A64_NOP);
    wt_store32(a->pos, instruction);
    wt_asm_add_jump(a, fixup, label, size);
}

WT_INLINE void a64_jump_if(wt_asm *a, wt_condition condition, wt_label target)
{
    a64_refer_to(a, A64_FIX_CONDITIONAL, A64_B_COND | condition, target);
}

/* If the last instruction tested for zero, or tested one bit, the jump takes its place. */
bool wt_a64_merge_jump(wt_asm *a, wt_condition condition, wt_label target);

WT_INLINE void a64_link(wt_asm *a, uint32_t instruction, uint32_t range)
{
    wt_store32(a->pos, instruction);
    wt_asm_add_link(a, range, WT_NORMAL_ENTRY_AT);
}

/* Portable code uses the emitters from here on. */

/* The flags must have been set since the last label, and are lost. */
WT_INLINE void wt_emit_jump_if(wt_asm *a, wt_condition condition, wt_label target)
{
    if (condition == WT_ALWAYS)
        a64_refer_to(a, A64_FIX_JUMP, A64_B, target);
    else if (wt_likely(condition != WT_NEVER) && !wt_a64_merge_jump(a, condition, target))
        a64_jump_if(a, condition, target);
}

WT_INLINE void wt_emit_jump(wt_asm *a, wt_label target)
{
    wt_emit_jump_if(a, WT_ALWAYS, target);
}

/* Pads to 16 bytes with NOPs. `next` is to be bound next. */
WT_INLINE void wt_emit_alignment(wt_asm *a, wt_label next)
{
    a64_refer_to(a, A64_FIX_ALIGNMENT, A64_NOP, next);
}

WT_INLINE void wt_emit_call_range(wt_asm *a, uint32_t range)
{
    a64_link(a, A64_BL, range);
}

#endif
