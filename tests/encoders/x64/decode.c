#include <Zydis/Zydis.h>

#include "tests/encoders/listing.h"

size_t decode(const uint8_t *code, size_t size, uint64_t address, char *text, size_t text_size)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, code, size, &decoded, operands)))
        return 0;

    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, ZYAN_TRUE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS,
                              ZYDIS_SIGNEDNESS_SIGNED);
    /* The operands of a long NOP only make up its length. */
    if (decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
        snprintf(text, text_size, "nop%d", decoded.length);
    else
        ZydisFormatterFormatInstruction(&formatter, &decoded, operands,
                                        decoded.operand_count_visible, text, text_size, address,
                                        NULL);
    return decoded.length;
}
