#include "profiler/cli/disassembler.h"

#include <Zydis/Zydis.h>
#include <stdio.h>

static void format(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                   struct machine_instruction *instruction)
{
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_DISP_PADDING,
                              ZYDIS_PADDING_DISABLED);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS,
                              ZYDIS_SIGNEDNESS_AUTO);
    ZydisFormatterFormatInstruction(&formatter, decoded, operands, decoded->operand_count_visible,
                                    instruction->text, sizeof instruction->text,
                                    ZYDIS_RUNTIME_ADDRESS_NONE, NULL);
}

struct machine_instruction disassemble(const uint8_t *code, size_t size)
{
    struct machine_instruction instruction = {.size = 1};
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, code, size, &decoded, operands))) {
        snprintf(instruction.text, sizeof instruction.text, ".byte 0x%02x", *code);
        return instruction;
    }

    instruction.size = decoded.length;
    uintptr_t next = (uintptr_t)code + decoded.length;
    for (size_t i = 0; i < decoded.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative)
            instruction.target = next + operand->imm.value.u;
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP)
            instruction.reference = next + (uintptr_t)operand->mem.disp.value;
    }
    /* The operands of a long NOP only make up its length. */
    if (instruction.target || decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
        snprintf(instruction.text, sizeof instruction.text, "%s",
                 ZydisMnemonicGetString(decoded.mnemonic));
    else
        format(&decoded, operands, &instruction);
    return instruction;
}
