#include "jit/compile/shuffles.h"

#include "jit/module/instruction.h"

enum {
    BYTES = WT_V128_BYTES
};

/* Leaves the first byte coming from x, and drops a source that gives nothing. */
static void normalize(wt_vector_instruction *v, uint8_t *pattern, const uint8_t *indices)
{
    unsigned flip = indices[0] & BYTES;
    unsigned all = 0;
    wt_swap(&v->x, &v->y, flip);
    for (unsigned i = 0; i < BYTES; i++)
        all |= pattern[i] = (uint8_t)((indices[i] ^ flip) % (v->x == v->y ? BYTES : 2 * BYTES));
    if (all < BYTES)
        v->y = v->x;
}

static unsigned source_byte(const wt_vector_instruction *v, unsigned i)
{
    if (v->op == WT_V_SLIDE)
        return v->lane + i;
    unsigned size = wt_lane_bytes(v->lanes);
    unsigned lane = i / size;
    return lane % 2 * BYTES + (v->op == WT_V_ZIP_HIGH) * BYTES / 2 + lane / 2 * size + i % size;
}

static bool does(const wt_vector_instruction *v, const uint8_t *pattern)
{
    unsigned i = 0;
    while (i < BYTES && pattern[i] == source_byte(v, i) % (v->x == v->y ? BYTES : 2 * BYTES))
        i++;
    return i == BYTES;
}

void wt_emit_best_shuffle(wt_asm *a, wt_reg to, wt_operand x, wt_operand y, const uint8_t *indices)
{
    wt_vector_instruction v = {WT_V_SLIDE, WT_I8X16, to, .x = x, .y = y};
    uint8_t pattern[BYTES];
    normalize(&v, pattern, indices);
    v.lane = pattern[0];
    for (wt_lanes lanes = WT_I8X16; !does(&v, pattern); lanes++) {
        if (lanes > WT_I64X2) {
            wt_emit_shuffle(a, to, wt_operand_tag(v.x), wt_operand_tag(v.y), pattern);
            return;
        }
        v.op = pattern[0] ? WT_V_ZIP_HIGH : WT_V_ZIP_LOW;
        v.lanes = lanes;
    }
    wt_emit_vector(a, &v);
}
