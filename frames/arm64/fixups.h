/* The last word on jumps, alignment and links, once their targets are known. The buffer holds the
 * short form of each, without its distance. */
#ifndef WT_FRAMES_ARM64_FIXUPS_H
#define WT_FRAMES_ARM64_FIXUPS_H

#include "frames/arm64/instructions.h"
#include "frames/arm64/layout.h"
#include "frames/assembler.h"

/* In place of a jump's condition. */
typedef enum a64_fixup {
    A64_FIX_JUMP,
    A64_FIX_CONDITIONAL, /* b.cond, cbz and cbnz */
    A64_FIX_BIT_TEST,
    A64_FIX_ADDRESS, /* adr, of a later label. The long form destroys x17. */
    A64_FIX_LITERAL, /* ldr of a vector, likewise. The long form destroys x16 too. */
    A64_FIX_ALIGNMENT,
} a64_fixup;

enum {
    A64_ALIGNMENT = 16
};

typedef struct a64_fixup_form {
    uint8_t long_bytes;
    uint8_t distance_bits, distance_shift; /* in the short form, which counts instructions */
} a64_fixup_form;

WT_INLINE a64_fixup_form a64_form_of(a64_fixup fixup)
{
    static const a64_fixup_form forms[] = {
        [A64_FIX_JUMP] = {4, 26, 0},     [A64_FIX_CONDITIONAL] = {8, 19, 5},
        [A64_FIX_BIT_TEST] = {8, 14, 5}, [A64_FIX_ADDRESS] = {16, 19, 5},
        [A64_FIX_LITERAL] = {20, 19, 5}, [A64_FIX_ALIGNMENT] = {A64_ALIGNMENT - 4, 0, 0}};
    return forms[fixup];
}

WT_INLINE uint32_t a64_distance(a64_fixup fixup, ptrdiff_t bytes)
{
    a64_fixup_form form = a64_form_of(fixup);
    return ((uint32_t)(bytes >> 2) & ((1U << form.distance_bits) - 1)) << form.distance_shift;
}

/* `offset` is where the jump ends up. `distance`, from its start, can only shrink. */
WT_INLINE uint8_t wt_jump_size(const wt_asm_jump *jump, uint32_t offset, int32_t distance)
{
    if (wt_unlikely(jump->condition == A64_FIX_ALIGNMENT))
        return -offset % A64_ALIGNMENT;
    if (distance == jump->reserved && jump->condition < A64_FIX_ADDRESS)
        return 0;
    int32_t reach = 2 << a64_form_of(jump->condition).distance_bits;
    return distance >= -reach && distance < reach ? A64_INSTRUCTION_BYTES : jump->reserved;
}

WT_INLINE uint8_t *a64_write(uint8_t *at, uint32_t instruction)
{
    wt_store32(at, instruction);
    return at + A64_INSTRUCTION_BYTES;
}

WT_INLINE uint8_t *a64_write_far_address(uint8_t *at, wt_reg to, uint32_t distance)
{
    at = a64_write(at, a64_with(A64_ADR, to, 0, 0));
    at = a64_write(at, a64_half(A64_MOVZ, X17, distance, 0));
    at = a64_write(at, a64_half(A64_MOVK, X17, distance, 1));
    return a64_write(at, a64_with(A64_ADD | A64_WIDE, to, to, X17));
}

/* `draft` is its place in the buffer. May overwrite one instruction too many. */
WT_INLINE void wt_jump_write(const wt_asm_jump *jump, const uint8_t *draft, uint8_t *at,
                             const uint8_t *target)
{
    uint32_t instruction = wt_load32(draft);
    a64_fixup fixup = jump->condition;
    if (wt_unlikely(fixup == A64_FIX_ALIGNMENT)) {
        while (at < target)
            at = a64_write(at, A64_NOP);
    } else if (wt_likely(jump->size <= A64_INSTRUCTION_BYTES)) {
        a64_write(at, instruction | a64_distance(fixup, target - at));
    } else if (fixup == A64_FIX_ADDRESS) {
        a64_write_far_address(at, instruction % 32, (uint32_t)(target - at));
    } else if (fixup == A64_FIX_LITERAL) {
        at = a64_write_far_address(at, X16, (uint32_t)(target - at));
        a64_write(at, a64_with(A64_LDR_Q | A64_SCALED_OFFSET, instruction % 32, X16, 0));
    } else {
        instruction ^= instruction >> 24 == A64_B_COND >> 24 ? 1 : A64_IF_NOT_ZERO;
        at = a64_write(at, instruction | a64_distance(fixup, jump->size));
        a64_write(at, A64_B | a64_distance(A64_FIX_JUMP, target - at));
    }
}

#define WT_LINK_REACH (INT64_C(128) << 20)

/* Points a b or a bl. */
WT_INLINE void wt_link_write(uint8_t *at, const uint8_t *target)
{
    a64_write(at, (wt_load32(at) & A64_BL) | a64_distance(A64_FIX_JUMP, target - at));
}

WT_INLINE const uint8_t *wt_link_target(const uint8_t *at)
{
    return at + ((int32_t)(wt_load32(at) << 6) >> 4);
}

/* How many instructions free the frame record and the stack arguments. */
WT_INLINE uint32_t a64_popping_steps(uint32_t popped_bytes)
{
    return 1 + (popped_bytes > 0) + (WT_RECORD_BYTES + popped_bytes >= 4096);
}

WT_INLINE uint32_t wt_leave_site(const wt_code_range *range)
{
    return range->return_at - WT_PATCH_SITE_BYTES -
           a64_popping_steps(range->popped_bytes) * A64_INSTRUCTION_BYTES;
}

WT_INLINE void wt_site_write_nop(uint8_t *at)
{
    a64_write(at, A64_NOP);
}

WT_INLINE void wt_site_write_call(uint8_t *at, const uint8_t *target)
{
    a64_write(at, A64_BL | a64_distance(A64_FIX_JUMP, target - at));
}

enum {
    WT_THUNK_BYTES = 20
};

/* The distance follows as data, so that a patch changes nothing that a thread could be amid. */
WT_INLINE void wt_thunk_write(uint8_t *at, const uint8_t *target)
{
    uint32_t distance = (uint32_t)(target - at);
    at = a64_write(at, A64_ADR | X16);
    at = a64_write(at, A64_LDRSW_LITERAL | X17 | a64_distance(A64_FIX_LITERAL, 12));
    at = a64_write(at, a64_with(A64_ADD | A64_WIDE, X16, X16, X17));
    at = a64_write(at, a64_with(A64_BR, 0, X16, 0));
    a64_write(at, distance);
}

#endif
