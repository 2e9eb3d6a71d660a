/* Jump shortening: random blocks and jumps go through the assembler, and Zydis reads them back. */
#include <Zydis/Zydis.h>

#include "frames/x64/encode.h"
#include "tests/api/harness.h"

enum {
    PROGRAMS = 3000,
    MAX_BLOCKS = 40,
    FILLER = 0xfc, /* cld */
    SHORT_BYTES = 2
};

/* Perhaps padding; the label; filler; perhaps a jump. */
typedef struct block {
    bool is_aligned;
    unsigned filler;
    wt_condition condition;
    unsigned target;

    wt_label label;
    uint32_t long_begin, long_jump; /* offsets before shortening */
    uint32_t begin, landing, jump_size;
} block;

typedef struct program {
    block blocks[MAX_BLOCKS];
    unsigned count;
    wt_code_batch batch;
} program;

static unsigned long jumps_of_size[ZYDIS_MAX_INSTRUCTION_LENGTH + 1];

static void invent(program *p, uint64_t seed)
{
    p->count = 1 + next_random(&seed) % MAX_BLOCKS;
    unsigned most_filler = 4 << next_random(&seed) % 6;
    for (unsigned i = 0; i < p->count; i++) {
        block *b = &p->blocks[i];
        *b = (block){.is_aligned = next_random(&seed) % 8 == 0};
        b->filler = 1 + next_random(&seed) % most_filler;
        b->condition = next_random(&seed) % 4 ? next_random(&seed) % (WT_NEVER + 1) : WT_ALWAYS;
        b->target = next_random(&seed) % p->count;
    }
}

static void assemble(program *p, wt_asm *a)
{
    wt_asm_reset(a);
    for (unsigned i = 0; i < p->count; i++)
        p->blocks[i].label = wt_asm_new_label(a);
    for (unsigned i = 0; i < p->count; i++) {
        block *b = &p->blocks[i];
        wt_asm_reserve(a);
        if (b->is_aligned)
            wt_emit_alignment(a, b->label);
        wt_asm_bind(a, b->label);
        wt_asm_mark_source(a, i + 1);
        b->long_begin = wt_asm_offset(a);
        for (unsigned j = 0; j < b->filler; j++)
            x64_byte(a, FILLER);
        b->long_jump = wt_asm_offset(a);
        wt_emit_jump_if(a, b->condition, p->blocks[b->target].label);
    }
    x64_byte(a, X64_RET);
    wt_asm_flush(a, &p->batch);
}

static ZydisDecodedInstruction decode(const program *p, uint32_t at)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    assert_true(ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, p->batch.code.items + at,
                                                           p->batch.code.count - at, &decoded)));
    return decoded;
}

/* Gives the offset after the block. */
static uint32_t read_block(program *p, unsigned index, uint32_t at)
{
    block *b = &p->blocks[index];
    while (b->is_aligned && decode(p, at).mnemonic == ZYDIS_MNEMONIC_NOP)
        at += decode(p, at).length;
    b->begin = at;
    for (unsigned i = 0; i < b->filler; i++, at++) {
        assert_int_equal(p->batch.code.items[at], FILLER);
        assert_int_equal(wt_source_table_find(&p->batch.sources, at), index + 1);
    }

    ZydisDecodedInstruction jump = decode(p, at);
    if (!jump.raw.imm[0].is_relative) {
        /* Only a jump that changes nothing may be left out. */
        assert_true(b->condition == WT_NEVER || b->target == index + 1);
        return at;
    }
    assert_int_equal(jump.mnemonic == ZYDIS_MNEMONIC_JMP ? WT_ALWAYS : jump.opcode & 15,
                     b->condition);
    b->jump_size = jump.length;
    b->landing = at + jump.length + (uint32_t)jump.raw.imm[0].value.s;
    return at + jump.length;
}

static void check(program *p, uint32_t at)
{
    for (unsigned i = 0; i < p->count; i++)
        at = read_block(p, i, at);
    assert_int_equal(p->batch.code.items[at], X64_RET);
    assert_int_equal(at + 1, p->batch.code.count);

    for (const block *b = p->blocks; b < p->blocks + p->count; b++) {
        assert_true(!b->is_aligned || b->begin % X64_ALIGNMENT == 0);
        jumps_of_size[b->jump_size] += b->condition != WT_NEVER;
        if (!b->jump_size)
            continue;
        const block *target = &p->blocks[b->target];
        assert_int_equal(b->landing, target->begin);
        if (wt_fits_int8((int64_t)target->long_begin - b->long_jump - SHORT_BYTES))
            assert_int_equal(b->jump_size, SHORT_BYTES);
    }
}

TEST(jumps_keep_their_targets_and_near_ones_are_short)
{
    static wt_bailout bailout;
    static wt_asm a = {.bailout = &bailout};
    static program p;
    if (setjmp(bailout.jump))
        fail();
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        /* Most programs follow another in the batch, so they start at any alignment. */
        if (seed % 8 == 0)
            wt_code_batch_clear(&p.batch);
        uint32_t origin = p.batch.code.count;
        invent(&p, seed);
        assemble(&p, &a);
        check(&p, origin);
    }
    assert_true(jumps_of_size[0] && jumps_of_size[SHORT_BYTES] && jumps_of_size[5] &&
                jumps_of_size[6]);
    wt_asm_destroy(&a);
    wt_code_batch_destroy(&p.batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_keep_their_targets_and_near_ones_are_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
