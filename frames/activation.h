/* An activation is one entry from the host into generated code. It lives in the host's frame,
 * and a thread's activations are linked from the innermost outwards. */
#ifndef WT_FRAMES_ACTIVATION_H
#define WT_FRAMES_ACTIVATION_H

#include <wasmtrail/frames.h>

#include "frames/support.h"

/* Generated code and signal handlers on the same thread use the volatile fields. */
typedef struct wt_activation {
    volatile uintptr_t exit_fp;    /* the innermost exit frame, or 0 */
    volatile uint32_t exit_reason; /* wt_exit_reason */
    volatile bool unwinding;       /* makes the exit epilogue unwind instead of returning */
    volatile uintptr_t entry_fp;   /* 0 until the entry has its frame, and when it is done */
    volatile uintptr_t unwind_pc;  /* where in the entry an unwinding lands */
    uintptr_t entry_pc;
    uintptr_t stack_limit; /* no frame may begin below this */
    uintptr_t stack_floor; /* the lowest address that is surely stack */
    struct wt_activation *outer;
    void *outer_owner;
} wt_activation;

typedef struct wt_thread {
    wt_activation *volatile activation;
    uintptr_t stack_limit; /* the activation's, one load away for prologues */
    uintptr_t stack_low, stack_high;
    /* Whose code is running: see wt_emit_set_owner(). NULL outside generated code. In an entry it
     * may still be that of the activation outside. */
    void *volatile owner;
} wt_thread;

/* Static TLS: generated code and signal handlers reach it without a call. */
extern _Thread_local wt_thread wt_this_thread __attribute__((tls_model("initial-exec")));

/* A prologue may skip its stack check if it calls nothing, or leave its frame out of it, so long
 * as the frame is at most this large. */
enum {
    WT_UNCHECKED_FRAME_BYTES = 4096
};

/* Links an activation that is about to call the entry at `entry_pc`. Returns false, and links
 * nothing, if the caller is not on the thread's own stack, whose end is all that we can know. */
bool wt_activation_enter(wt_activation *activation, uintptr_t entry_pc);
void wt_activation_leave(wt_activation *activation);

#endif
