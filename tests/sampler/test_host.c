/* The sampler as a guest in a process that has signals, forks and small stacks of its own. */
#include "tests/sampler/harness.h"
#include "tests/sampler/worker.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUN_MS = 60,
#ifdef __SANITIZE_ADDRESS__
    MOST_STACK_BYTES = 8192,
#else
    MOST_STACK_BYTES = 1536,
#endif
};

static struct guest guest;
static volatile sig_atomic_t host_signals;

static void count_signal(int signal UNUSED)
{
    host_signals++;
}

static void mask_signal(int how, int signal)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, signal);
    pthread_sigmask(how, &signals, NULL);
}

static void run_sampled(wt_sampler_options options)
{
    struct trial trial;
    trial_start(&trial, options);
    guest_run(&guest, "spin", 0, RUN_MS);
    trial_stop(&trial);
    assert_true(samples_in(trial.profile, "*(entry);spin*") > RUN_MS / 2);
    assert_true(trial.stats.stacks > 3);
    trial_free(&trial);
}

/* Early, while SIGPROF is untouched. */
static void the_host_may_choose_the_signal(void **state UNUSED)
{
    run_sampled((wt_sampler_options){.signal = SIGUSR2});
    run_sampled((wt_sampler_options){.signal = SIGRTMIN + 3});
    struct sigaction action;
    sigaction(SIGPROF, NULL, &action);
    assert_true(action.sa_handler == SIG_DFL);

    wt_sampler *sampler;
    assert_error(wt_sampler_start(&(wt_sampler_options){.signal = SIGSEGV}, &sampler),
                 "cannot sample with signal 11");
    assert_error(wt_sampler_start(&(wt_sampler_options){.signal = -1}, &sampler),
                 "cannot sample with signal -1");
}

static void the_host_gets_its_own_signals_and_no_others(void **state UNUSED)
{
    signal(SIGVTALRM, count_signal);
    host_signals = 0;
    int ends[2];
    assert_false(pipe(ends));
    assert_false(fcntl(ends[0], F_SETOWN, getpid()) || fcntl(ends[0], F_SETSIG, SIGVTALRM) ||
                 fcntl(ends[0], F_SETFL, O_ASYNC));

    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.signal = SIGVTALRM});
    guest_run(&guest, "spin", 0, RUN_MS);
    assert_int_equal(host_signals, 0);
    /* Such a signal merges with one of ours that is pending. */
    while (host_signals < 1)
        kill(getpid(), SIGVTALRM);
    trial_stop(&trial);
    trial_free(&trial);

    raise(SIGVTALRM);
    assert_int_equal(host_signals, 2);
    assert_int_equal(write(ends[1], "", 1), 1);
    assert_int_equal(host_signals, 3);
    close(ends[0]);
    close(ends[1]);
}

static struct sigaction displaced;

static void count_and_pass_on(int signal, siginfo_t *info, void *ucontext)
{
    host_signals++;
    displaced.sa_sigaction(signal, info, ucontext);
}

static void a_handler_installed_between_samplers_may_chain_to_ours(void **state UNUSED)
{
    signal(SIGUSR1, count_signal);
    run_sampled((wt_sampler_options){.signal = SIGUSR1});
    struct sigaction action = {.sa_sigaction = count_and_pass_on, .sa_flags = SA_SIGINFO};
    sigaction(SIGUSR1, &action, &displaced);
    host_signals = 0;
    run_sampled((wt_sampler_options){.signal = SIGUSR1});
    raise(SIGUSR1);
    raise(SIGUSR1);
    assert_int_equal(host_signals, 4); /* each reaches both handlers */
}

static void a_handler_that_has_lost_its_flags_is_installed_again(void **state UNUSED)
{
    run_sampled((wt_sampler_options){.signal = SIGUSR2});
    signal(SIGUSR2, signal(SIGUSR2, SIG_IGN));
    run_sampled((wt_sampler_options){.signal = SIGUSR2});
    struct sigaction action;
    sigaction(SIGUSR2, NULL, &action);
    assert_true(action.sa_flags & SA_SIGINFO);
}

static void check_blocked(int number, void (*handler)(int))
{
    signal(number, handler);
    host_signals = 0;
    mask_signal(SIG_BLOCK, number);
    struct trial trial;
    trial_start(&trial, (wt_sampler_options){.signal = number, .hz = 10000});
    guest_run(&guest, "spin", 0, RUN_MS);
    trial_stop(&trial);
    assert_int_equal(samples_in(trial.profile, "(unattributed)"), trial.stats.samples);
    assert_true(trial.stats.samples >= 9 * RUN_MS);
    trial_free(&trial);

    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    assert_true(sigismember(&mask, number));
    mask_signal(SIG_UNBLOCK, number);
    assert_int_equal(host_signals, 0);
}

static void a_signal_that_is_pending_after_the_stop_is_harmless(void **state UNUSED)
{
    check_blocked(SIGPROF, SIG_DFL);
    check_blocked(SIGPROF, count_signal);
    check_blocked(SIGRTMIN + 4, count_signal);
}

static void blocked_real_time_signals_do_not_pile_up(void **state UNUSED)
{
    int number = SIGRTMIN + 5, queued = 0;
    mask_signal(SIG_BLOCK, number);
    struct trial trial;
    for (int start = 0; start < 4; start++) {
        if (start > 0) {
            trial_stop(&trial);
            trial_free(&trial);
        }
        trial_start(&trial, (wt_sampler_options){.signal = number, .hz = 10000});
        guest_run(&guest, "spin", 0, RUN_MS);
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) == number)
        queued++;
    trial_stop(&trial);
    trial_free(&trial);
    mask_signal(SIG_UNBLOCK, number);
    assert_in_range(queued, 1, 32);
}

static unsigned char alternate_stack[64 << 10];

static size_t take_alternate_stack_use(void)
{
    enum {
        PAINT = 0xa5
    };
    size_t untouched = 0;
    while (untouched < sizeof alternate_stack && alternate_stack[untouched] == PAINT)
        untouched++;
    memset(alternate_stack, PAINT, sizeof alternate_stack);
    return sizeof alternate_stack - untouched;
}

/* Before any other sample, so that it would see the dynamic linker bind a function. */
static void the_handler_needs_little_of_an_alternate_stack(void **state UNUSED)
{
    assert_false(
        sigaltstack(&(stack_t){.ss_sp = alternate_stack, .ss_size = sizeof alternate_stack}, NULL));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal, .sa_flags = SA_ONSTACK},
              NULL);
    take_alternate_stack_use();
    raise(SIGALRM);
    size_t by_kernel = take_alternate_stack_use();

    wt_sampler_options options = {.signal = SIGALRM, .native_frames = true};
    run_sampled(options);
    size_t by_us = take_alternate_stack_use() - by_kernel;
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    assert_in_range(by_us, 1, MOST_STACK_BYTES);
}

static struct trial forking;

/* A failed assertion aborts, so as not to run the remaining tests twice. */
static void be_a_child(void)
{
    setenv("CMOCKA_TEST_ABORT", "1", true);
    struct guest own;
    guest_load(&own, "child");
    guest_run(&own, "spin", 0, 5);
    guest_free(&own);
    wt_sampler_options options = {.write = write_nowhere};
    const char *refusal = "the sampler belongs to the parent process";
    assert_error(wt_sampler_rotate(forking.sampler, &options, NULL), refusal);
    /* qemu-user cannot start a thread in the child of a process that has several. */
    const char *emulator = getenv("EMULATOR");
    if (!emulator || !*emulator)
        run_sampled((wt_sampler_options){0});
    assert_error(wt_sampler_stop(forking.sampler, NULL), refusal);
    _exit(0);
}

static void fork_and_wait(void)
{
    pid_t child = fork();
    if (child == 0)
        be_a_child();
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void a_child_neither_inherits_nor_harms_the_sampler(void **state UNUSED)
{
    struct worker worker;
    worker_start(&worker, 3);
    trial_start(&forking, (wt_sampler_options){0});
    for (int i = 0; i < 3; i++)
        fork_and_wait();
    worker_stop(&worker);
    guest_run(&guest, "dive", 7, RUN_MS);
    trial_stop(&forking);
    assert_true(samples_in(forking.profile, "(entry);dive;down x7;spin*") > RUN_MS / 2);
    assert_int_equal(forking.profile->n_mapping, 2);
    trial_free(&forking);
}

static bool calls_before_fork;

static void *include_thread(void *unused)
{
    wt_sampler_include_thread();
    return unused;
}

/* Like a host's handler that waits for a lock, whose holder is in the middle of calling us. */
static void before_fork(void)
{
    if (!calls_before_fork)
        return;
    struct guest passing;
    guest_load(&passing, "passing");
    guest_free(&passing);
    pthread_t thread;
    assert_false(pthread_create(&thread, NULL, include_thread, NULL));
    pthread_join(thread, NULL);
}

static void fork_takes_the_locks_of_the_host_before_ours(void **state UNUSED)
{
    calls_before_fork = true;
    alarm(120);
    signal(SIGALRM, SIG_DFL);
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    alarm(0);
    calls_before_fork = false;
    assert_int_equal(waitpid(child, NULL, 0), child);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_handler_needs_little_of_an_alternate_stack),
        cmocka_unit_test(the_host_may_choose_the_signal),
        cmocka_unit_test(the_host_gets_its_own_signals_and_no_others),
        cmocka_unit_test(a_handler_installed_between_samplers_may_chain_to_ours),
        cmocka_unit_test(a_handler_that_has_lost_its_flags_is_installed_again),
        cmocka_unit_test(a_signal_that_is_pending_after_the_stop_is_harmless),
        cmocka_unit_test(blocked_real_time_signals_do_not_pile_up),
        cmocka_unit_test(a_child_neither_inherits_nor_harms_the_sampler),
        cmocka_unit_test(fork_takes_the_locks_of_the_host_before_ours),
    };
    pthread_atfork(before_fork, NULL, NULL);
    wt_sampler_include_thread();
    guest_load(&guest, "guest");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    guest_free(&guest);
    return failures;
}
