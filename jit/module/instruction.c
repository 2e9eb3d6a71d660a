#include "jit/module/instruction.h"

#define AS_INFO(name, code, text, immediates, ...) [code] = {text, WT_IMM_##immediates},
const wt_opcode_info wt_opcodes[WT_OPCODE_COUNT] = {WT_OPCODES(AS_INFO)};

WT_FAILS static void refuse_opcode(const wt_reader *in, uint8_t byte)
{
    static const struct {
        uint8_t first, last;
        wt_feature feature;
    } proposals[] = {
        {0x06, 0x0a, WT_FEATURE_EXCEPTIONS},       {0x12, 0x13, WT_FEATURE_TAIL_CALLS},
        {0x14, 0x15, WT_FEATURE_TYPED_REFERENCES}, {0x18, 0x19, WT_FEATURE_EXCEPTIONS},
        {0x1f, 0x1f, WT_FEATURE_EXCEPTIONS},       {0xd3, 0xd3, WT_FEATURE_GC},
        {0xd4, 0xd6, WT_FEATURE_TYPED_REFERENCES}, {0xfb, 0xfb, WT_FEATURE_GC},
        {0xfe, 0xfe, WT_FEATURE_THREADS},
    };
    for (size_t i = 0; i < WT_COUNT(proposals); i++)
        if (byte >= proposals[i].first && byte <= proposals[i].last)
            wt_refuse_feature(in, proposals[i].feature);
    wt_reject(in, "illegal opcode 0x%02x", byte);
}

wt_opcode wt_read_opcode(wt_reader *in)
{
    uint8_t byte = wt_read_byte(in);
    if (wt_opcodes[byte].text)
        return byte;
    if (byte != WT_PREFIX_BYTE && byte != WT_VECTOR_PREFIX_BYTE)
        refuse_opcode(in, byte);
    uint32_t number = wt_read_u32(in);
    uint32_t first = byte == WT_PREFIX_BYTE ? WT_PREFIXED : WT_VECTOR_PREFIXED;
    uint32_t end = byte == WT_PREFIX_BYTE ? WT_VECTOR_PREFIXED : WT_OPCODE_COUNT;
    if (number >= end - first || !wt_opcodes[first + number].text)
        wt_reject(in, "illegal opcode 0x%02x %u", byte, number);
    return first + number;
}

wt_block_type wt_read_block_type(wt_reader *in)
{
    if (*in->pos == WT_EMPTY_BLOCK_TYPE)
        return (wt_block_type){false, wt_read_byte(in)};
    /* Types are the negative numbers of one byte. */
    if ((*in->pos & 0xc0) == 0x40)
        return (wt_block_type){false, wt_read_value_type(in)};
    int64_t index = (int64_t)wt_read_leb(in, 33, true);
    if (index < 0)
        wt_reject(in, "malformed block type");
    return (wt_block_type){true, (uint32_t)index};
}

static void read_list(wt_reader *in, wt_instruction *instruction, bool of_labels)
{
    instruction->length = wt_read_count(in, UINT32_MAX, "immediates") + of_labels;
    instruction->list = in->pos;
    for (uint32_t i = 0; i < instruction->length; i++)
        (void)(of_labels ? wt_read_u32(in) : wt_read_value_type(in));
}

wt_instruction wt_read_instruction(wt_reader *in)
{
    wt_instruction instruction = {.opcode = wt_read_opcode(in)};
    wt_immediates immediates = wt_opcodes[instruction.opcode].immediates;
    switch (immediates) {
    case WT_IMM_UNKNOWN:
    case WT_IMM_NONE:
        break;
    case WT_IMM_INDEX:
    case WT_IMM_LOCAL:
    case WT_IMM_TWO_INDICES:
        instruction.indices[0] = wt_read_u32(in);
        instruction.indices[1] = immediates == WT_IMM_TWO_INDICES ? wt_read_u32(in) : 0;
        break;
    case WT_IMM_BLOCK_TYPE:
        instruction.block = wt_read_block_type(in);
        break;
    case WT_IMM_HEAP_TYPE:
        instruction.type = wt_read_heap_type(in);
        break;
    case WT_IMM_MEMARG:
    case WT_IMM_MEMARG_LANE:
        instruction.memarg = wt_read_memarg(in);
        instruction.lane = immediates == WT_IMM_MEMARG_LANE ? wt_read_byte(in) : 0;
        break;
    case WT_IMM_LANE:
        instruction.lane = wt_read_byte(in);
        break;
    case WT_IMM_V128:
        instruction.list = wt_read_bytes(in, instruction.length = WT_V128_BYTES);
        break;
    case WT_IMM_INTEGER:
    case WT_IMM_F32:
    case WT_IMM_F64:
        instruction.literal = wt_read_literal(in, wt_constant_type(instruction.opcode));
        break;
    case WT_IMM_LABELS:
    case WT_IMM_TYPES:
        read_list(in, &instruction, immediates == WT_IMM_LABELS);
        break;
    }
    return instruction;
}
