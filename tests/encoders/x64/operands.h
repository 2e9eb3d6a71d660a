/* Operands, together with their names in Intel's syntax. */
#ifndef WT_TESTS_ENCODERS_X64_OPERANDS_H
#define WT_TESTS_ENCODERS_X64_OPERANDS_H

#include "tests/encoders/listing.h"

enum {
    REGS = 16,
    /* As a register or memory operand: each register, and then memory at each. */
    RM_CHOICES = 2 * REGS
};

/* A size is b, w, d or q, or x for a vector. */
static inline const char *register_name(char size, unsigned number)
{
    /* clang-format off */
    static const char *const names[][REGS] = {
        {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
        {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
        {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"},
        {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"},
        {"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"}};
    /* clang-format on */
    return names[strcspn("bwdq", (char[]){size, '\0'})][number];
}

static inline wt_reg let_register(char name, char size, unsigned number)
{
    let(name, "%s", register_name(size, number));
    return (size == 'x' ? XMM0 : RAX) + number;
}

static inline wt_operand let_memory(char name, char size, unsigned base)
{
    static const char *const words[] = {"byte", "word", "dword", "qword", "xmmword"};
    unsigned index = base == RSP + 1 ? R12 : (base + REGS - 1) % REGS;
    let(name, "%s ptr [%s+%s*2+300]", words[strcspn("bwdq", (char[]){size, '\0'})],
        register_name('q', base), register_name('q', index));
    return x64_indexed(base, index, 1, 300);
}

static inline wt_operand let_rm(char name, char register_size, char memory_size, unsigned choice)
{
    return choice < REGS ? wt_register(let_register(name, register_size, choice))
                         : let_memory(name, memory_size, choice - REGS);
}

#endif
