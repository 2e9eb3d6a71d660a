/* Shows what the JIT gets from the library: backtraces, hooks and samples. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "frames/hooks.h"
#include "frames/probes.h"
#include "machine.h"
#include "tiny.h"

enum {
    HALF,
    FIB,
    SHARE,
    ENDLESS,
    FUNCTION_COUNT
};

static const tiny_function functions[FUNCTION_COUNT + 1] = {
    [HALF] = {"half", "/ n 2"},
    [FIB] = {"fib", "? half n + fib - n 1 fib - n 2 n"},
    [SHARE] = {"share", "+ 1 / 100 half n"},
    [ENDLESS] = {"endless", "+ 1 endless n"},
};

static wt_code_segment code;
static bool is_quiet;

static void show_call(uint32_t function, uint64_t n)
{
    uint64_t result = 0;
    printf("%s %" PRIu64 "\n", functions[function].name, n);
    if (tiny_call(&code, function, n, &result))
        printf("  = %" PRIu64 "\n", result);
}

static void show_samples(const char *title)
{
    printf("%s\n", title);
    is_quiet = true;
    tiny_start_sampling();
    for (uint64_t result = 0; !tiny_has_enough_samples();)
        tiny_call(&code, FIB, 20, &result);
    tiny_stop_sampling();
    is_quiet = false;
}

static void show_event(const char *event, const wt_hooked_frame *frame, wt_reg reg)
{
    if (is_quiet)
        return;
    printf("  %s %s", event, functions[frame->range - FIRST_FUNCTION_RANGE].name);
    if (frame->probe_fp)
        printf(" %" PRIu64, wt_load64(wt_probed_register(frame->probe_fp, reg)));
    printf("\n");
}

static void on_enter(wt_code_hook *hook, const wt_hooked_frame *frame)
{
    (void)hook;
    show_event("enter", frame, argument_reg);
}

static void on_leave(wt_code_hook *hook, const wt_hooked_frame *frame, wt_leaving why)
{
    (void)hook;
    show_event(why == WT_LEAVING_RETURNED ? "leave" : "unwind", frame, value_reg);
}

static void switch_hook(bool is_on)
{
    static wt_code_hook hook = {.enter = on_enter,
                                .leave = on_leave,
                                .segment = &code,
                                .first_range = FIRST_FUNCTION_RANGE,
                                .end_range = FIRST_FUNCTION_RANGE + FUNCTION_COUNT};
    wt_hooks_lock();
    int failure = is_on ? wt_code_hook_attach(&hook) : wt_code_hook_detach(&hook, true);
    wt_hooks_unlock();
    printf("hooks %s\n", failure ? strerror(failure) : is_on ? "on" : "off");
}

int main(void)
{
    if (!tiny_compile(functions, &code)) {
        (void)fprintf(stderr, "cannot compile the program\n");
        return EXIT_FAILURE;
    }
    show_call(FIB, 20);
    show_call(SHARE, 1);
    show_call(ENDLESS, 0);
    show_samples("samples");

    switch_hook(true);
    show_call(SHARE, 8);
    show_call(SHARE, 1);
    show_samples("samples with hooks");
    switch_hook(false);
    show_call(SHARE, 8);

    wt_code_segment_destroy(&code);
    return EXIT_SUCCESS;
}
