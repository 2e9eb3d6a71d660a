/* A branch on each opcode would be mispredicted so often that the scan would take as long as
 * compiling. So the usual instruction is skipped and recorded by arithmetic alone. */
#include "jit/compile/scan.h"

typedef struct step {
    uint8_t fixed_bytes; /* the opcode and what follows it, but for numbers; 0 if it is unusual */
    uint8_t numbers;     /* how many LEB128 numbers follow, times 8 */
    uint8_t unusual;     /* bits that make it so, in the byte after the opcode */
    uint8_t local_mask;
    uint8_t is_listed, is_write;
    int8_t depth_change;
} __attribute__((aligned(8))) step;

#define IS(immediates, kind) (WT_IMM_##immediates == WT_IMM_##kind)
#define CALLS(code)                                                                          \
    ((code) == WT_OP_CALL || (code) == WT_OP_CALL_INDIRECT || (code) == WT_OP_MEMORY_GROW || \
     (code) == WT_OP_REF_FUNC || (code) >= WT_OP_MEMORY_INIT)
#define AS_STEP(name, code, text, i, ...)                                                    \
    [code] = {                                                                               \
        .fixed_bytes = IS(i, LABELS) || IS(i, TYPES) || (code) == WT_OP_LOOP                 \
                           ? 0                                                               \
                           : 1 + 4 * IS(i, F32) + 8 * IS(i, F64),                            \
        .numbers = 8 * (IS(i, INDEX) + IS(i, LOCAL) + IS(i, BLOCK_TYPE) + IS(i, HEAP_TYPE) + \
                        IS(i, INTEGER) + 2 * (IS(i, TWO_INDICES) + IS(i, MEMARG))),          \
        .unusual = IS(i, LOCAL) * 0x80 + IS(i, MEMARG) * (0x80 | WT_MEMARG_HAS_MEMORY),      \
        .local_mask = IS(i, LOCAL) * 0xff,                                                   \
        .is_listed = IS(i, LOCAL) || CALLS(code),                                            \
        .is_write = (code) == WT_OP_LOCAL_SET || (code) == WT_OP_LOCAL_TEE,                  \
        .depth_change = IS(i, BLOCK_TYPE) - ((code) == WT_OP_END),                           \
    },
static const step steps[WT_OPCODE_COUNT] = {WT_OPCODES(AS_STEP)};

enum {
    NO_LOOP = UINT32_MAX,
    MAX_HEIGHT = UINT8_MAX
};

static uint32_t begin_loop(wt_compiler *c, uint32_t outer, uint32_t access, int32_t block_depth)
{
    unsigned depth = outer == NO_LOOP ? 1 : c->loops.items[outer].depth + 1;
    *wt_add_to(c, loops) = (wt_loop){.first_access = access,
                                     .end_access = access,
                                     .outer = outer,
                                     .block_depth = (uint32_t)block_depth,
                                     .depth = WT_MIN(depth, WT_MAX_WEIGHTED_DEPTH)};
    return c->loops.count - 1;
}

static uint32_t end_loop(wt_compiler *c, uint32_t index, uint32_t access)
{
    wt_loop *loop = &c->loops.items[index];
    loop->end_access = access;
    if (loop->outer != NO_LOOP) {
        wt_loop *outer = &c->loops.items[loop->outer];
        outer->height = WT_MAX(outer->height, WT_MIN(loop->height + 1, MAX_HEIGHT));
    }
    return loop->outer;
}

void wt_scan_function(wt_compiler *c)
{
    wt_reader in = c->in;
    const uint8_t *pos = in.pos;
    c->loops.count = c->accesses.count = 0;
    wt_reserve_in(c, accesses, (size_t)(in.end - pos) / 2 + 2);
    uint32_t *first = c->accesses.items;
    uint32_t *access = first;
    const uint32_t call = c->local_count;
    uint32_t loop = NO_LOOP;
    unsigned loop_depth = 0;
    int32_t depth = 0;
    int32_t depth_of_loop = INT32_MIN;

    while (pos < c->in.end) {
        const step *s = &steps[*pos];
        uint64_t word = wt_load64(pos + 1);
        uint64_t ends = ~word & 0x8080808080808080;
        uint64_t later_ends = ends & (ends - 1);
        uint32_t local = (uint32_t)word & s->local_mask;
        if (wt_likely(s->fixed_bytes && later_ends && !(word & s->unusual))) {
            unsigned lengths = (unsigned)(__builtin_ctzll(ends) + 1) << 5 |
                               (unsigned)(__builtin_ctzll(later_ends) + 1) << 13;
            pos += s->fixed_bytes + (lengths >> s->numbers & 0xff);
        } else {
            in.pos = pos;
            wt_instruction instruction = wt_read_instruction(&in);
            pos = in.pos;
            s = &steps[instruction.opcode];
            local = s->local_mask ? instruction.indices[0] : 0;
            if (instruction.opcode == WT_OP_LOOP) {
                depth_of_loop = depth + 1;
                loop = begin_loop(c, loop, (uint32_t)(access - first), depth_of_loop);
                loop_depth = c->loops.items[loop].depth;
            }
        }

        local |= (uint32_t)(s->local_mask == 0) << 16;
        *access = wt_access(WT_MIN(local, call), loop_depth, s->is_write);
        access += s->is_listed;
        depth += s->depth_change;
        if (wt_unlikely(depth < depth_of_loop)) {
            loop = end_loop(c, loop, (uint32_t)(access - first));
            loop_depth = loop == NO_LOOP ? 0 : c->loops.items[loop].depth;
            depth_of_loop = loop == NO_LOOP ? INT32_MIN : (int32_t)c->loops.items[loop].block_depth;
        }
    }
    c->accesses.count = (uint32_t)(access - first);
}
