/* The last word on jumps, alignment and links, once their targets are known. */
#ifndef WT_FRAMES_X64_FIXUPS_H
#define WT_FRAMES_X64_FIXUPS_H

#include "frames/assembler.h"
#include "frames/operand.h"
#include "frames/x64/layout.h"

/* In place of a condition, for padding. */
enum {
    X64_ALIGN = WT_NEVER + 1
};

enum {
    X64_SHORT_JUMP_BYTES = 2,
    X64_ALIGNMENT = 16,
    X64_LONGEST_NOP = 8
};

/* Writes 8 bytes, of which the first `size` are one instruction. */
WT_INLINE void x64_write_nop(uint8_t *at, unsigned size)
{
    static const uint64_t nops[X64_LONGEST_NOP + 1] = {
        0, 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x00441f0f, 0x00441f0f66, 0x00801f0f, 0x00841f0f};
    wt_store64(at, nops[size]);
}

/* `offset` is where the jump ends up. `distance`, from its start, can only shrink. */
WT_INLINE uint8_t wt_jump_size(const wt_asm_jump *jump, uint32_t offset, int32_t distance)
{
    if (wt_unlikely(jump->condition == X64_ALIGN))
        return -offset % X64_ALIGNMENT;
    int32_t from_end = distance - (distance > 0 ? jump->reserved : X64_SHORT_JUMP_BYTES);
    unsigned size = wt_fits_int8(from_end) ? X64_SHORT_JUMP_BYTES : jump->reserved;
    return from_end == 0 ? 0 : size;
}

/* `draft` is its place in the buffer. May overwrite up to 16 bytes. */
WT_INLINE void wt_jump_write(const wt_asm_jump *jump, const uint8_t *draft, uint8_t *at,
                             const uint8_t *target)
{
    (void)draft;
    unsigned size = jump->size;
    if (wt_unlikely(jump->condition == X64_ALIGN)) {
        unsigned first = WT_MIN(size, X64_LONGEST_NOP);
        x64_write_nop(at, first);
        x64_write_nop(at + first, size - first);
        return;
    }
    /* Indexed by size: short and long conditional jumps take 2 and 6 bytes, a long jmp 5. */
    static const struct {
        uint16_t opcode;
        uint8_t condition_shift, opcode_bits;
    } forms[] = {[2] = {0x70, 0, 8}, [5] = {0xe9 - WT_ALWAYS, 0, 8}, [6] = {0x800f, 8, 16}};
    unsigned short_jmp = (size == X64_SHORT_JUMP_BYTES) & (jump->condition == WT_ALWAYS);
    uint64_t opcode = forms[size].opcode + (jump->condition << forms[size].condition_shift) +
                      short_jmp * (0xeb - 0x70 - WT_ALWAYS);
    wt_store64(at, opcode | (uint64_t)(target - (at + size)) << forms[size].opcode_bits);
}

/* That is more than a segment holds. */
#define WT_LINK_REACH INT64_C(0x7ffffff0)

WT_INLINE void wt_link_write(uint8_t *at, const uint8_t *target)
{
    wt_store32(at, (uint32_t)(target - (at + sizeof(uint32_t))));
}

WT_INLINE const uint8_t *wt_link_target(const uint8_t *at)
{
    return at + sizeof(uint32_t) + (int32_t)wt_load32(at);
}

WT_INLINE uint32_t wt_leave_site(const wt_code_range *range)
{
    return range->return_at - WT_EPILOGUE_SITE_BEFORE_RETURN;
}

WT_INLINE void wt_site_write_nop(uint8_t *at)
{
    uint8_t nop[X64_LONGEST_NOP];
    x64_write_nop(nop, WT_PATCH_SITE_BYTES);
    memcpy(at, nop, WT_PATCH_SITE_BYTES);
}

WT_INLINE void wt_site_write_call(uint8_t *at, const uint8_t *target)
{
    *at = 0xe8;
    wt_link_write(at + 1, target);
}

enum {
    WT_THUNK_BYTES = 5
};

WT_INLINE void wt_thunk_write(uint8_t *at, const uint8_t *target)
{
    *at = 0xe9; /* jmp */
    wt_link_write(at + 1, target);
}

#endif
