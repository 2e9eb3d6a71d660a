/* Machine instructions as text. Each architecture has its own disassembler.c. */
#ifndef PROFILER_CLI_DISASSEMBLER_H
#define PROFILER_CLI_DISASSEMBLER_H

#include <stddef.h>
#include <stdint.h>

/* Its text holds no address, so it is the same wherever the code lies. */
struct machine_instruction {
    size_t size; /* at least 1 */
    char text[128];
    uintptr_t target;    /* of a direct call or branch, which is to be written after the text */
    uintptr_t reference; /* what an operand relative to the pc points to */
};

/* Decodes the first of `size` bytes. What is no instruction comes out as data. */
struct machine_instruction disassemble(const uint8_t *code, size_t size);

#endif
