/* The true stack of a stepped thread, kept without the iterators, the code map or frame pointers.
 *
 * Frames come and go with the calls, jumps and returns that really execute. What each frame is,
 * and which wasm instruction made it, comes from a script that the test's author wrote. */
#ifndef WT_TESTS_FRAMES_SHADOW_H
#define WT_TESTS_FRAMES_SHADOW_H

#include <wasmtrail/frames.h>

#include "tests/frames/stepper.h"

/* A script lists the code that a run enters, in order, and ends with an empty line. */
typedef struct script_line {
    const char *label;
    const char *from; /* the caller's instruction, for find_instruction(), if it is a function */
    bool repeats;     /* for as long as it calls itself */
} script_line;

/* A function or stub. The module is NULL for host code. */
typedef struct code_span {
    const wt_module *module;
    uintptr_t begin, end;
} code_span;

/* Of all host functions only wt_call() gets a frame. It has no label. */
typedef struct shadow_frame {
    const char *label;
    wt_code_kind kind;
    wt_exit_reason reason;
    code_span code;
    instruction call;     /* in the caller */
    uintptr_t sp_at_call; /* the frame lies below this */
    uint32_t call_offset; /* of the caller's wasm instruction; 0 if the script cannot know */
    bool is_forced;       /* by a signal handler, so `call` is whatever that interrupted */
    bool was_built;       /* now or earlier */
} shadow_frame;

typedef enum shadow_move {
    MOVE_NONE,
    MOVE_CALL,
    MOVE_FORCED_CALL,
    MOVE_RETURN,
    MOVE_HOST_RETURN, /* to an exit */
    MOVE_REPLACE,     /* a jump handed the frame to other code */
    MOVE_UNWIND,
} shadow_move;

enum {
    SHADOW_MODULES = 2,
    SHADOW_FRAMES = 512
};

/* Zero it, and set the modules and the script. */
typedef struct shadow {
    const wt_module *modules[SHADOW_MODULES];
    const script_line *script; /* what is left of it */
    bool is_interrupted;       /* so traps come that the script does not list */
    const char *lost;          /* why the shadow could not follow the run, if so */

    shadow_frame frames[SHADOW_FRAMES]; /* outermost first */
    size_t depth;
    shadow_frame returned; /* after a MOVE_RETURN */
    wt_code_kind replaced; /* after a MOVE_REPLACE */
    shadow_move move;      /* what led to this step */
    wt_registers registers;
    instruction last, next;
    bool in_host;
    unsigned thunks, probes, wrappers; /* that the run has gone through */
} shadow;

/* Follows the thread to its next instruction. */
void shadow_step(shadow *s, const wt_registers *registers);

/* Follows a signal handler that has made the thread call a trap in place of that instruction. */
void shadow_forced_call(shadow *s, const wt_registers *registers);

/* NULL if there are no frames. */
const shadow_frame *shadow_top(const shadow *s);

/* The function's index, found by searching the module for its machine code. */
uint32_t shadow_function_index(const shadow_frame *frame);

#endif
