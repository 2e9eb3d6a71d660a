#include "tests/frames/arm64/decoder.h"

#include <capstone/capstone.h>
#include <stdlib.h>
#include <string.h>

#include "frames/arm64/layout.h"
#include "frames/arm64/operand.h"

/* At address 0, so that a target is a distance. NULL if the instruction is newer than Capstone. */
static const cs_insn *disassemble(uint32_t word)
{
    static csh capstone;
    static cs_insn *decoded;
    if (!decoded) {
        if (cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone) != CS_ERR_OK)
            abort();
        cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
        decoded = cs_malloc(capstone);
    }
    const uint8_t *bytes = (const uint8_t *)&word;
    size_t size = sizeof word;
    uint64_t address = 0;
    return cs_disasm_iter(capstone, &bytes, &size, &address, decoded) ? decoded : NULL;
}

static meaning branch(flow kind, bool is_conditional, const cs_arm64 *detail)
{
    meaning m = {.flow = kind, .is_conditional = is_conditional, .is_indirect = true};
    const cs_arm64_op *target = detail->op_count ? &detail->operands[detail->op_count - 1] : NULL;
    if (!target || (target->type == ARM64_OP_REG && target->reg == ARM64_REG_LR)) {
        m.target_register = LR;
    } else if (target->type == ARM64_OP_REG) {
        m.target_register = (int)target->reg - ARM64_REG_X0;
    } else {
        m.is_indirect = false;
        m.distance = (int32_t)target->imm;
    }
    return m;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static meaning meaning_of(uint32_t word)
{
    const cs_insn *decoded = disassemble(word);
    if (!decoded)
        return (meaning){.flow = FLOW_ONWARD};
    const cs_arm64 *detail = &decoded->detail->arm64;
    const char *name = decoded->mnemonic;
    switch (decoded->id) {
    case ARM64_INS_B:
    case ARM64_INS_BR:
        return branch(FLOW_JUMP, detail->cc != ARM64_CC_INVALID, detail);
    case ARM64_INS_CBZ:
    case ARM64_INS_CBNZ:
    case ARM64_INS_TBZ:
    case ARM64_INS_TBNZ:
        return branch(FLOW_JUMP, true, detail);
    case ARM64_INS_BL:
    case ARM64_INS_BLR:
        return branch(FLOW_CALL, false, detail);
    case ARM64_INS_RET:
        return branch(FLOW_RETURN, false, detail);
    default:
        return (meaning){.flow = FLOW_ONWARD,
                         .loads_exclusive = starts_with(name, "ldx") || starts_with(name, "ldax"),
                         .stores_exclusive = starts_with(name, "stx") || starts_with(name, "stlx")};
    }
}

/* Under emulation, Capstone takes longer than all the rest of a step. */
meaning meaning_at(uintptr_t pc)
{
    static struct {
        uint32_t word;
        meaning meaning;
    } known[16381];
    uint32_t word = *(const uint32_t *)pc;
    size_t slot = word % WT_COUNT(known);
    if (known[slot].word != word) {
        known[slot].word = word;
        known[slot].meaning = meaning_of(word);
    }
    return known[slot].meaning;
}

instruction decode_instruction(uintptr_t pc)
{
    meaning m = meaning_at(pc);
    return (instruction){pc, pc + A64_INSTRUCTION_BYTES, m.flow, m.is_indirect};
}
