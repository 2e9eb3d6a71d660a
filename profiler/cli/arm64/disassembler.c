#include "profiler/cli/disassembler.h"

#include <capstone/capstone.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Setting up a handle costs far more than an instruction does, so one serves the process. */
static csh decoder(void)
{
    static csh handle;
    if (!handle && cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle) == CS_ERR_OK)
        cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
    return handle;
}

static void describe(const cs_insn *decoded, struct machine_instruction *instruction)
{
    const cs_arm64 *detail = &decoded->detail->arm64;
    const cs_arm64_op *last = &detail->operands[detail->op_count ? detail->op_count - 1 : 0];
    bool branches = decoded->id == ARM64_INS_BL || cs_insn_group(decoder(), decoded, CS_GRP_JUMP);
    bool refers = decoded->id == ARM64_INS_ADR || decoded->id == ARM64_INS_LDR;
    int length = (int)strlen(decoded->op_str);
    if ((branches || refers) && last->type == ARM64_OP_IMM && !strchr(decoded->op_str, '[')) {
        *(branches ? &instruction->target : &instruction->reference) = (uintptr_t)last->imm;
        const char *comma = strrchr(decoded->op_str, ',');
        length = comma ? (int)(comma - decoded->op_str) + branches : 0;
    }
    snprintf(instruction->text, sizeof instruction->text, "%.32s%s%.*s", decoded->mnemonic,
             length ? " " : "", length, decoded->op_str);
}

struct machine_instruction disassemble(const uint8_t *code, size_t size)
{
    uint32_t word = 0;
    struct machine_instruction instruction = {.size = size < sizeof word ? size : sizeof word};
    cs_insn *decoded;
    if (cs_disasm(decoder(), code, size, (uintptr_t)code, 1, &decoded) == 1) {
        describe(decoded, &instruction);
        cs_free(decoded, 1);
    } else {
        memcpy(&word, code, instruction.size);
        /* Capstone 4 does not know udf, which pads our code. */
        if (word <= UINT16_MAX)
            snprintf(instruction.text, sizeof instruction.text, "udf #%" PRIu32, word);
        else
            snprintf(instruction.text, sizeof instruction.text, ".word 0x%08" PRIx32, word);
    }
    return instruction;
}
