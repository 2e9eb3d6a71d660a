/* The facts about ARM64 frames on which the emitters and the iterators agree.
 *
 *        offset                                     stack
 *     0  cmp w8, signature                          stack arguments
 *        b.eq 28; b mismatch                        return address    fp + 8
 *    20  ldp fp, lr, [sp], #16                      caller's fp       fp
 *        b overflow                                 slots             an exit's own pc comes first
 *    28  stp fp, lr, [sp, #-16]!                    saved registers
 *    32  mov fp, sp
 *    36  nop (patch site)
 *        cmp sp, limit; b.lo 20
 *        ...
 *        nop (patch site)
 *        ldp fp, lr, [sp], #16   or, with stack arguments, ldp and then add sp
 *        ret                     return_at
 *
 * So whatever leaves for another range has no frame, and may go through a thunk. The return
 * address is never signed, even if the host signs its own. Nothing is kept below sp. */
#ifndef WT_FRAMES_ARM64_LAYOUT_H
#define WT_FRAMES_ARM64_LAYOUT_H

/* The benchmark also builds with 0, to see what the sites cost. Hooks do not work then. */
#ifndef WT_PATCH_SITE_BYTES
#define WT_PATCH_SITE_BYTES 4
#endif

enum {
    A64_INSTRUCTION_BYTES = 4,
    A64_OVERFLOW_AT = 20,
    WT_NORMAL_ENTRY_AT = 28,
    WT_FP_PUSHED_AT = 32,
    WT_FRAME_BUILT_AT = 36,

    WT_RECORD_CALLER_FP = 0,
    WT_RECORD_CALLER_PC = 8,
    WT_RECORD_BYTES = 16,
    WT_EXIT_FRAME_PC = -8,
    WT_EXIT_SLOT_BYTES = 8,

    WT_ENTRY_ALIGNMENT = 16,
    WT_PADDING_BYTE = 0, /* udf */
    WT_MAX_BATCH_BYTES = 96 << 20,
};

#endif
