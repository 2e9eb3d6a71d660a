/* The facts about x86-64 frames on which the emitters and the iterators agree.
 *
 *        offset                                     stack
 *     0  cmp eax, signature                         stack arguments
 *        jne mismatch                               return address    fp + 8
 *    11  push rbp                                   caller's fp       fp
 *    12  mov rbp, rsp                               slots             an exit's own pc comes first
 *    15  nop (patch site)                           saved registers
 *        ...
 *        nop (patch site)
 *        leave
 *        ret                    return_at
 *
 * Only exits align the stack. Nothing is kept below sp. */
#ifndef WT_FRAMES_X64_LAYOUT_H
#define WT_FRAMES_X64_LAYOUT_H

/* The benchmark also builds with 0, to see what the sites cost. Hooks do not work then. */
#ifndef WT_PATCH_SITE_BYTES
#define WT_PATCH_SITE_BYTES 5
#endif

enum {
    WT_NORMAL_ENTRY_AT = 11,
    WT_FP_PUSHED_AT = 12,
    WT_FRAME_BUILT_AT = 15,
    WT_EPILOGUE_SITE_BEFORE_RETURN = WT_PATCH_SITE_BYTES + 1,

    WT_RECORD_CALLER_FP = 0,
    WT_RECORD_CALLER_PC = 8,
    WT_RECORD_BYTES = 16,
    WT_EXIT_FRAME_PC = -8,
    WT_EXIT_SLOT_BYTES = 8,

    WT_ENTRY_ALIGNMENT = 16,
    WT_PADDING_BYTE = 0xcc, /* int3 */
    WT_MAX_BATCH_BYTES = 1 << 30,
};

#endif
