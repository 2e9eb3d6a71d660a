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

unsigned stepper_traits(void)
{
    return 0;
}

static void on_trap(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    int saved_errno = errno;
    if (current_handler)
        current_handler(ucontext);
    greg_t *flags = &((ucontext_t *)ucontext)->uc_mcontext.gregs[REG_EFL];
    *flags = current_handler ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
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
