#include "jit/runtime/traps.h"

#include <wasmtrail/store.h>

#include "frames/context.h"
#include "frames/signals.h"
#include "jit/api/error.h"
#include "jit/arch/registers.h"
#include "jit/compile/ranges.h"
#include "jit/runtime/memory.h"

#define AS_TEXT(name, text) text,
const char *const wt_trap_texts[WT_TRAP_COUNT] = {WT_TRAPS(AS_TEXT)};

wt_error *wt_trap_error(wt_trap trap)
{
    wt_error_kind kind = trap == WT_TRAP_INTERRUPTED ? WT_ERROR_INTERRUPTED : WT_ERROR_TRAP;
    return wt_error_new(kind, "%s", wt_trap_texts[trap]);
}

static wt_invocation *current_invocation(void)
{
    return (wt_invocation *)wt_this_thread.activation;
}

void wt_raise(wt_error *error)
{
    wt_invocation *invocation = current_invocation();
    if (invocation->error)
        wt_error_free(error);
    else
        invocation->error = error;
    invocation->activation.unwinding = true;
}

void wt_handle_trap(wt_trap trap)
{
    wt_invocation *invocation = current_invocation();
    /* Only wt_interrupt() asks for unwinding without an error, which it could not allocate. */
    if (!invocation->error)
        invocation->error = wt_trap_error(trap == WT_TRAP_UNWIND ? WT_TRAP_INTERRUPTED : trap);
    wt_error_capture_backtrace(invocation->error);
}

/* The module whose function the signal interrupted, if that has its frame. */
static const wt_module *interrupted_module(const void *ucontext)
{
    wt_code_location at = wt_code_locate(wt_registers_from_context(ucontext).pc);
    const wt_module *module = wt_module_at(at);
    if (!module || at.range->kind != WT_CODE_FUNCTION)
        return NULL;
    return wt_frame_state_at(at.range, at.offset) == WT_FRAME_BUILT ? module : NULL;
}

static void call_trap(void *ucontext, const wt_module *module, wt_trap trap)
{
    wt_context_call(ucontext, wt_code_entry(&module->code, wt_trap_range(trap)));
}

bool wt_interrupt(void *ucontext)
{
    const wt_module *module = interrupted_module(ucontext);
    if (module)
        call_trap(ucontext, module, WT_TRAP_INTERRUPTED);
    else if (wt_this_thread.activation)
        wt_this_thread.activation->unwinding = true;
    return module != NULL;
}

static struct sigaction previous_action;
static int install_result;

static void handle_fault(int signal, siginfo_t *info, void *ucontext)
{
    const wt_module *module = info->si_code > 0 ? interrupted_module(ucontext) : NULL;
    uintptr_t offset = (uintptr_t)info->si_addr - wt_context_register(ucontext, WT_MEMORY_REG);
    if (module && module->memories.count && offset < WT_GUARDED_MEMORY_BYTES)
        call_trap(ucontext, module, WT_TRAP_MEMORY_BOUNDS);
    else
        wt_signal_forward(&previous_action, signal, info, ucontext);
}

static void install(void)
{
    install_result = wt_signal_install(SIGSEGV, handle_fault, &previous_action);
}

wt_error *wt_install_fault_handler(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    return install_result ? wt_error_from_errno(install_result, "cannot handle SIGSEGV") : NULL;
}
