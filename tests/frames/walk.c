#include "tests/frames/walk.h"

#include <signal.h>
#include <sys/time.h>

void finish_walk(wt_frame_iter *iter, walk *result)
{
    size_t used = 0;
    *result = (walk){0};
    while (result->count < WALK_FRAMES &&
           wt_frame_iter_next(iter, &result->frames[result->count])) {
        wt_place place;
        if (!wt_place_at(result->frames[result->count++].site, &place))
            continue;
        size_t room = sizeof result->labels - used;
        size_t length = wt_place_label(&place, result->labels + used, room);
        if (length + 1 < room) {
            result->labels[used + length] = ';';
            used += length + 1;
        }
    }
    result->was_whole = wt_frame_iter_was_whole(iter);
}

static struct {
    wt_instance *instance;
    int activations_left;
    void (*action)(void);
    bool (*on_sample)(const wt_registers *registers);
} plan;

static wt_error *bottom(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)caller;
    (void)args;
    wt_error *error = NULL;
    if (--plan.activations_left)
        error = try_call(plan.instance, "descend", 1, &results[0].i32);
    else
        plan.action();
    plan.activations_left++;
    return error;
}

world open_walk(int activations, void (*action)(void))
{
    world w = open_world("frames/walk", DEFAULTS);
    assert_ok(wt_store_define_callback(w.store, "host", "bottom", "i:i", bottom, NULL));
    instantiate(&w);
    plan.instance = w.instance;
    plan.activations_left = activations;
    plan.action = action;
    return w;
}

static void on_alarm(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    wt_registers registers = wt_registers_from_context(ucontext);
    wt_place place;
    if (wt_place_at(registers.pc, &place) && place.kind == WT_CODE_FUNCTION &&
        !plan.on_sample(&registers))
        wt_interrupt(ucontext);
}

void sample_hanging_guest(world *w, bool (*on_sample)(const wt_registers *registers))
{
    plan.on_sample = on_sample;
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{.tv_usec = 200}, {.tv_usec = 200}}, NULL);
    wt_error *error = try_call(w->instance, "hang", 0, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert_error(error, WT_ERROR_INTERRUPTED, "interrupted");
}
