#include <capstone/capstone.h>

#include "tests/encoders/listing.h"

size_t decode(const uint8_t *code, size_t size, uint64_t address, char *text, size_t text_size)
{
    static csh handle;
    static cs_insn *decoded;
    if (!decoded) {
        assert_int_equal(cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle), CS_ERR_OK);
        decoded = cs_malloc(handle);
    }
    if (!cs_disasm_iter(handle, &code, &size, &address, decoded))
        return 0;
    snprintf(text, text_size, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "",
             decoded->op_str);
    return decoded->size;
}
