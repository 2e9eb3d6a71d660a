/* What the SIMD emitters share: SSE instructions in a form with three operands. */
#ifndef WT_JIT_X64_VECTORS_H
#define WT_JIT_X64_VECTORS_H

#include "jit/compile/vector_operations.h"
#include "jit/x64/emit.h"

#define X64_P(byte) (X64_66 | X64_0F | (byte))
#define X64_P38(byte) (X64_66 | X64_0F38 | (byte))
#define X64_P3A(byte) (X64_66 | X64_0F3A | (byte))

/* These go with an opcode. */
enum {
    X64_COMMUTES = 1 << 14,
    X64_HAS_BYTE = 1 << 15
};
#define X64_WITH_BYTE(byte) (X64_HAS_BYTE | (unsigned)(byte) << 16)

enum {
    X64_PAND = X64_P(0xdb) | X64_COMMUTES,
    X64_PANDN = X64_P(0xdf), /* ~left & right */
    X64_POR = X64_P(0xeb) | X64_COMMUTES,
    X64_PXOR = X64_P(0xef) | X64_COMMUTES,
    X64_PSHUFB = X64_P38(0x00),
    X64_PSHUFD = X64_P(0x70),
    X64_SHUFPS = X64_0F | 0xc6,
    X64_PACKSSWB = X64_P(0x63),
};

/* to = left OP right. If `to` is `right` and they do not commute, this may destroy the scratch
 * register. */
void wt_x64_vector(wt_asm *a, unsigned opcode, wt_reg to, wt_reg left, wt_operand right);

/* to = OP from */
void wt_x64_vector_from(wt_asm *a, unsigned opcode, wt_reg to, wt_operand from);

/* to = left OP constant, for an opcode without a byte. */
void wt_x64_vector_with(wt_asm *a, unsigned opcode, wt_reg to, wt_reg left, uint64_t low,
                        uint64_t high);

/* For WT_V_SPLAT and WT_V_REPLACE_LANE. */
void wt_x64_splat(wt_asm *a, const wt_vector_instruction *v);
void wt_x64_replace_lane(wt_asm *a, const wt_vector_instruction *v);

#endif
