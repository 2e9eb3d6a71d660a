#include "profiler/sampler/thread.h"

#include "frames/signals.h"
#include "profiler/support/nanoseconds.h"

#include <errno.h>
#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>
#include <wasmtrail/error.h>

/* A walk of 500,000 frames takes milliseconds, and thousands of frames at each signal would swamp
 * the file. So each deep walk buys a pause before the next. Shallow stacks are still taken during
 * a pause, and the samples of deep ones wait for the next deep walk: neither kind gains time. */
enum {
    PAUSE_PER_WALK_TIME = 20,
    PAUSE_PER_KEPT_FRAME_NS = 400,
    /* A slower walk was held up, as by a page fault. Its pause would leave one stack to stand for
     * a large part of the run. */
    SLOWEST_WALK_PER_FRAME_NS = 200,
    /* Time without deep walks is saved up to this much, so a short dive is sampled in full. */
    PAUSE_CREDIT_NS = 50 * WT_MILLISECOND,
};

/* The model keeps the handler from allocating it. */
static _Thread_local struct wt_sampled_thread *_Atomic current
    __attribute__((tls_model("initial-exec")));

static struct sigaction host_action;

static void pause_deep_walks(struct wt_sampled_thread *thread, const struct wt_stack *stack,
                             int64_t began)
{
    int64_t spent = wt_clock_read(&thread->clock) - began;
    thread->tallies[WT_TALLY_SAMPLER] += wt_meter_charge_overhead(&thread->clock.meter, spent);
    int64_t frames = (int64_t)stack->kept + stack->omitted;
    int64_t walk_time = MIN(spent, frames * SLOWEST_WALK_PER_FRAME_NS);
    thread->next_deep_walk =
        MAX(thread->next_deep_walk, began - PAUSE_CREDIT_NS) +
        MAX(walk_time * PAUSE_PER_WALK_TIME, (int64_t)stack->kept * PAUSE_PER_KEPT_FRAME_NS);
}

static void take_sample(struct wt_sampled_thread *thread, const siginfo_t *info,
                        const void *ucontext)
{
    int64_t now = wt_clock_read(&thread->clock);
    uint64_t count = wt_clock_charge(&thread->clock, info, ucontext, now);
    if (!count)
        return;
    struct wt_stack *stack = wt_ring_reserve(&thread->ring);
    if (!stack) {
        thread->tallies[WT_TALLY_DROPPED] += count;
        return;
    }

    wt_registers registers = wt_registers_from_context(ucontext);
    uint32_t limit = now < thread->next_deep_walk ? WT_STACK_SHALLOW : UINT32_MAX;
    if (!wt_stack_take(stack, &registers, limit)) {
        thread->deferred += count;
        return;
    }
    if (wt_stack_is_deep(stack)) {
        count += thread->deferred;
        thread->deferred = 0;
        pause_deep_walks(thread, stack, now);
    }
    stack->count = count;
    stack->time = wt_clock_now(CLOCK_MONOTONIC);
    if (wt_ring_commit(&thread->ring))
        sem_post(thread->wake_collector);
}

static void pass_to_host(int signal, siginfo_t *info, void *ucontext)
{
    /* The default action would end the process, perhaps over a late signal of our own. */
    if (host_action.sa_handler != SIG_DFL && host_action.sa_handler != SIG_IGN)
        wt_signal_forward(&host_action, signal, info, ucontext);
}

static void on_signal(int signal, siginfo_t *info, void *ucontext)
{
    int saved_errno = errno;
    struct wt_sampled_thread *thread = current;
    if (!wt_clock_sent(thread ? &thread->clock : NULL, info))
        pass_to_host(signal, info, ucontext);
    else if (thread)
        take_sample(thread, info, ucontext);
    errno = saved_errno;
}

static void install_handler(void)
{
    struct sigaction action = {
        .sa_sigaction = on_signal,
        .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK,
    };
    sigaction(WT_SAMPLE_SIGNAL, NULL, &host_action);
    sigaction(WT_SAMPLE_SIGNAL, &action, NULL);
}

/* Returns whether the signal was blocked before. */
static bool mask_signal(int how)
{
    sigset_t signal, before;
    sigemptyset(&signal);
    sigaddset(&signal, WT_SAMPLE_SIGNAL);
    pthread_sigmask(how, &signal, &before);
    return sigismember(&before, WT_SAMPLE_SIGNAL);
}

wt_error *wt_sampled_thread_open(struct wt_sampled_thread *thread,
                                 const wt_sampler_options *options)
{
    if (current)
        return wt_error_new(WT_ERROR_ARGUMENT, "this thread is already being sampled");
    *thread = (struct wt_sampled_thread){.id = gettid()};
    if (!wt_ring_init(&thread->ring))
        return wt_error_no_memory();
    wt_error *error = wt_clock_open(&thread->clock, options);
    if (error)
        wt_ring_destroy(&thread->ring);
    return error;
}

void wt_sampled_thread_start(struct wt_sampled_thread *thread, sem_t *wake_collector)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    thread->wake_collector = wake_collector;
    thread->next_deep_walk = INT64_MIN;
    /* A mask is inherited, even across exec, so nobody need have meant this one. */
    thread->signal_was_blocked = mask_signal(SIG_UNBLOCK);
    current = thread;
    wt_clock_start(&thread->clock);
}

int64_t wt_sampled_thread_stop(struct wt_sampled_thread *thread)
{
    /* The signal is not blocked, so none of ours is pending once this returns. */
    wt_clock_close(&thread->clock);
    if (current != thread)
        return 0;
    current = NULL;
    if (thread->signal_was_blocked)
        mask_signal(SIG_BLOCK);

    int64_t now = wt_clock_read(&thread->clock);
    thread->tallies[WT_TALLY_UNATTRIBUTED] += wt_clock_charge_rest(&thread->clock, now);
    thread->tallies[WT_TALLY_LAST_DEEP] += thread->deferred;
    return now - thread->clock.meter.origin;
}

void wt_sampled_thread_destroy(struct wt_sampled_thread *thread)
{
    wt_ring_destroy(&thread->ring);
}
