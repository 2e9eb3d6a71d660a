/* Reads instructions and their immediates, without regard to what they refer to. */
#ifndef WT_JIT_MODULE_INSTRUCTION_H
#define WT_JIT_MODULE_INSTRUCTION_H

#include "jit/module/opcodes.h"
#include "jit/module/reader.h"

typedef struct wt_opcode_info {
    const char *text;
    wt_immediates immediates;
} wt_opcode_info;

extern const wt_opcode_info wt_opcodes[WT_OPCODE_COUNT];

/* Reads an opcode that we know, with its prefix. Others are refused by their feature's name. */
wt_opcode wt_read_opcode(wt_reader *in);

/* For the four numeric constants, whose opcodes rise as their types fall. */
WT_INLINE wt_type wt_constant_type(wt_opcode opcode)
{
    return WT_I32 - (opcode - WT_OP_I32_CONST);
}

enum {
    WT_EMPTY_BLOCK_TYPE = 0x40,
    WT_V128_BYTES = 16
};

/* A type index, or else a single result, which is WT_EMPTY_BLOCK_TYPE for none. */
typedef struct wt_block_type {
    bool is_index;
    uint32_t value;
} wt_block_type;

wt_block_type wt_read_block_type(wt_reader *in);

typedef struct wt_memarg {
    uint32_t alignment, memory;
    uint64_t offset;
} wt_memarg;

enum {
    WT_MEMARG_HAS_MEMORY = 0x40
};

WT_INLINE wt_memarg wt_read_memarg(wt_reader *in)
{
    wt_memarg memarg = {.alignment = wt_read_u32(in)};
    if (wt_unlikely(memarg.alignment & WT_MEMARG_HAS_MEMORY)) {
        memarg.alignment ^= WT_MEMARG_HAS_MEMORY;
        memarg.memory = wt_read_u32(in);
    }
    memarg.offset = wt_read_short_number(in, 64, false);
    return memarg;
}

typedef struct wt_instruction {
    wt_opcode opcode;
    uint8_t lane;
    union {
        uint32_t indices[2];
        int64_t literal;
        wt_type type;
        wt_block_type block;
        wt_memarg memarg;
        struct {
            const uint8_t *list; /* of labels, with the default, of types, or of bytes */
            uint32_t length;
        };
    };
} wt_instruction;

wt_instruction wt_read_instruction(wt_reader *in);

#endif
