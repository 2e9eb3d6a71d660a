/* Steps by the trap flag. The kernel clears it for a signal handler and restores it afterwards. */
#include "tests/frames/stepper.h"

#include <Zydis/Zydis.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 1 << 8
};

static step_handler *volatile current_handler;
static greg_t true_return_address; /* while the thread steps out */

unsigned stepper_traits(void)
{
    return 0;
}

/* A function that is stepped out of returns here. */
__attribute__((naked)) static void landing(void)
{
    __asm__("int3");
}

void stepper_step_out(void *ucontext)
{
    greg_t *top = (greg_t *)((ucontext_t *)ucontext)->uc_mcontext.gregs[REG_RSP];
    true_return_address = *top;
    *top = (greg_t)landing;
}

static void on_trap(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    int saved_errno = errno;
    greg_t *registers = ((ucontext_t *)ucontext)->uc_mcontext.gregs;
    if (true_return_address)
        registers[REG_RIP] = true_return_address;
    true_return_address = 0;
    if (current_handler)
        current_handler(ucontext);
    registers[REG_EFL] &= ~TRAP_FLAG;
    if (current_handler && !true_return_address)
        registers[REG_EFL] |= TRAP_FLAG;
    errno = saved_errno;
}

void stepper_start(step_handler *handler)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    current_handler = handler;
    raise(SIGTRAP);
}

void stepper_follow(void *ucontext)
{
    (void)ucontext;
}

void stepper_stop(void)
{
    current_handler = NULL;
}

instruction decode_instruction(uintptr_t pc)
{
    static const flow flows[ZYDIS_CATEGORY_MAX_VALUE + 1] = {
        [ZYDIS_CATEGORY_COND_BR] = FLOW_JUMP,
        [ZYDIS_CATEGORY_UNCOND_BR] = FLOW_JUMP,
        [ZYDIS_CATEGORY_CALL] = FLOW_CALL,
        [ZYDIS_CATEGORY_RET] = FLOW_RETURN,
    };
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, (const void *)pc,
                                                  ZYDIS_MAX_INSTRUCTION_LENGTH, &decoded)))
        abort();
    return (instruction){.begin = pc,
                         .end = pc + decoded.length,
                         .flow = flows[decoded.meta.category],
                         .is_indirect = !decoded.raw.imm[0].is_relative};
}
