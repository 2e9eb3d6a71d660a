/* Stops a thread before each of its machine instructions. Each architecture implements this. */
#ifndef WT_TESTS_FRAMES_STEPPER_H
#define WT_TESTS_FRAMES_STEPPER_H

#include <stdbool.h>
#include <stdint.h>

/* The states that only some architectures, or builds, have. */
typedef enum trait {
    TRAIT_THUNKS = 1,
    TRAIT_GRADUAL_LEAVING = 2, /* a frame is taken down by several instructions */
    TRAIT_SIGNED_RETURNS = 4,  /* in host frames */
} trait;

unsigned stepper_traits(void);

/* Runs in a signal handler, and may edit the context. */
typedef void step_handler(void *ucontext);

/* Steps the calling thread until it, or the handler, calls stepper_stop(). One thread at a time. */
void stepper_start(step_handler *handler);
void stepper_stop(void);

/* For the handler, at the first instruction of a host function: the next step is in its caller. */
void stepper_step_out(void *ucontext);

/* The handler of another signal must end with this if it has moved the pc. */
void stepper_follow(void *ucontext);

typedef enum flow {
    FLOW_ONWARD,
    FLOW_JUMP, /* conditional or not */
    FLOW_CALL,
    FLOW_RETURN,
} flow;

typedef struct instruction {
    uintptr_t begin, end;
    flow flow;
    bool is_indirect;
} instruction;

instruction decode_instruction(uintptr_t pc);

/* Where a callee's frame record belongs, given the stack pointer before the call. */
static inline uintptr_t frame_record_below(uintptr_t sp)
{
    return sp - 2 * sizeof sp;
}

#endif
