/* Prints one instruction in the text format. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <wasmtrail/module.h>

#include "jit/module/instruction.h"
#include "jit/module/module.h"

typedef struct output {
    char *at;
    size_t room;
} output;

__attribute__((format(printf, 2, 3))) static void print(output *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out->at, out->room, format, arguments);
    va_end(arguments);
    size_t used = WT_MIN((size_t)length, out->room);
    out->at += used;
    out->room -= used;
}

static void print_literal(output *out, const wt_instruction *instruction)
{
    wt_value value = {.i64 = instruction->literal};
    if (instruction->opcode == WT_OP_F32_CONST)
        print(out, " %.9g", value.f32);
    else if (instruction->opcode == WT_OP_F64_CONST)
        print(out, " %.17g", value.f64);
    else
        print(out, " %" PRId64, value.i64);
}

static void print_immediates(output *out, const wt_instruction *instruction, wt_reader in)
{
    wt_immediates immediates = wt_opcodes[instruction->opcode].immediates;
    switch (immediates) {
    case WT_IMM_UNKNOWN:
    case WT_IMM_NONE:
        break;
    case WT_IMM_INDEX:
    case WT_IMM_LOCAL:
        print(out, " %u", instruction->indices[0]);
        break;
    case WT_IMM_TWO_INDICES:
        /* Where they are of two kinds, the text format has them the other way round. */
        if (instruction->opcode == WT_OP_CALL_INDIRECT)
            print(out, " %u (type %u)", instruction->indices[1], instruction->indices[0]);
        else if (instruction->opcode == WT_OP_TABLE_INIT ||
                 instruction->opcode == WT_OP_MEMORY_INIT)
            print(out, " %u %u", instruction->indices[1], instruction->indices[0]);
        else
            print(out, " %u %u", instruction->indices[0], instruction->indices[1]);
        break;
    case WT_IMM_BLOCK_TYPE:
        if (instruction->block.is_index)
            print(out, " (type %u)", instruction->block.value);
        else if (instruction->block.value != WT_EMPTY_BLOCK_TYPE)
            print(out, " (result %s)", wt_type_name(instruction->block.value));
        break;
    case WT_IMM_HEAP_TYPE:
        print(out, " %s", instruction->type == WT_FUNCREF ? "func" : "extern");
        break;
    case WT_IMM_MEMARG:
    case WT_IMM_MEMARG_LANE:
    case WT_IMM_LANE:
        if (immediates != WT_IMM_LANE && instruction->memarg.offset)
            print(out, " offset=%" PRIu64, instruction->memarg.offset);
        if (immediates != WT_IMM_MEMARG)
            print(out, " %u", instruction->lane);
        break;
    case WT_IMM_V128:
        print(out, "%s", instruction->opcode == WT_OP_V128_CONST ? " i8x16" : "");
        for (uint32_t i = 0; i < instruction->length; i++)
            print(out, " %u", instruction->list[i]);
        break;
    case WT_IMM_INTEGER:
    case WT_IMM_F32:
    case WT_IMM_F64:
        print_literal(out, instruction);
        break;
    case WT_IMM_LABELS:
        in.pos = instruction->list;
        for (uint32_t i = 0; i < instruction->length && out->room; i++)
            print(out, " %u", wt_read_u32(&in));
        break;
    case WT_IMM_TYPES:
        in.pos = instruction->list;
        print(out, " (result %s)", wt_type_name(wt_read_value_type(&in)));
        break;
    }
}

uint32_t wt_module_print_instruction(const wt_module *module, uint32_t offset, char *buffer,
                                     size_t size)
{
    wt_reader in = wt_module_reader(module, offset, NULL);
    wt_instruction instruction = wt_read_instruction(&in);
    output out = {buffer, size};
    print(&out, "%s", wt_opcodes[instruction.opcode].text);
    print_immediates(&out, &instruction, in);
    return wt_reader_offset(&in);
}
