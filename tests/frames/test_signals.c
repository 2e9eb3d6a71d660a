/* A SIGSEGV that is not a guest's goes where it would have gone without us. The engine takes the
 * signal once in a process, so each case runs in a child, and the parent never makes an engine. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/frames/guest.h"
#include "tests/frames/walk.h"

enum {
    HANDLED = 42
};

static struct sigaction earlier_action;
static guest g;
static volatile char *forbidden;
static volatile int faults;

static void start_engine(void)
{
    forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &earlier_action, NULL);
    open_guest(&g, DEFAULTS);
}

static void assert_guest_still_traps(void)
{
    assert_error(try_call(g.main.instance, "load", 1 << 20, NULL), WT_ERROR_TRAP, "out of bounds");
}

static int fault_in_host(void)
{
    start_engine();
    assert_guest_still_traps();
    *forbidden = 1;
    assert_guest_still_traps();
    return faults;
}

static int send_the_signal(void)
{
    start_engine();
    raise(SIGSEGV);
    assert_guest_still_traps();
    return faults;
}

static int32_t read_past_memory(wt_caller *caller, int32_t unused)
{
    wt_bytes memory = wt_caller_memory(caller);
    return ((volatile uint8_t *)memory.data)[memory.size] + unused;
}

static int fault_in_import(void)
{
    start_engine();
    assert_ok(wt_store_define_native(g.main.store, "host", "fast", "i:i",
                                     (wt_native *)read_past_memory, NULL));
    instantiate(&g.main);
    wt_error_free(try_call(g.main.instance, "imports", 0, NULL));
    return 0;
}

/* The signal stays pending until this handler returns to the guest's code. */
static bool send_to_guest(const wt_registers *registers)
{
    (void)registers;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    raise(SIGSEGV);
    return true;
}

static int send_the_signal_to_a_guest(void)
{
    start_engine();
    world w = open_walk(1, NULL);
    sample_hanging_guest(&w, send_to_guest);
    return 0;
}

static void assert_killed(struct sigaction action, int (*work)(void))
{
    earlier_action = action;
    int status = run_in_child(work);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGSEGV);
}

static void assert_exits(struct sigaction action, int (*work)(void), int expected)
{
    earlier_action = action;
    int status = run_in_child(work);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), expected);
}

static int (*const all_ways[])(void) = {fault_in_host, fault_in_import, send_the_signal,
                                        send_the_signal_to_a_guest};

TEST(without_a_handler_it_kills)
{
    for (size_t i = 0; i < WT_COUNT(all_ways); i++)
        assert_killed((struct sigaction){.sa_handler = SIG_DFL}, all_ways[i]);
}

static void leave(int signal)
{
    _exit(signal == SIGSEGV ? HANDLED : 0);
}

TEST(it_reaches_an_earlier_handler)
{
    for (size_t i = 0; i < WT_COUNT(all_ways); i++)
        assert_exits((struct sigaction){.sa_handler = leave}, all_ways[i], HANDLED);
}

TEST(ignoring_it_works_only_if_it_was_sent)
{
    assert_exits((struct sigaction){.sa_handler = SIG_IGN}, send_the_signal, 0);
    assert_killed((struct sigaction){.sa_handler = SIG_IGN}, fault_in_host);
}

static void mend(int signal, siginfo_t *info, void *ucontext)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    bool is_deferred = !(earlier_action.sa_flags & SA_NODEFER);
    if (info->si_addr != forbidden || !ucontext || sigismember(&mask, signal) != is_deferred ||
        !sigismember(&mask, SIGUSR1) || sigismember(&mask, SIGUSR2))
        _exit(0);
    faults++;
    mprotect((void *)forbidden, 1, PROT_READ | PROT_WRITE);
}

static struct sigaction mending_action(int flags)
{
    struct sigaction action = {.sa_sigaction = mend, .sa_flags = SA_SIGINFO | flags};
    sigaddset(&action.sa_mask, SIGUSR1);
    return action;
}

TEST(an_earlier_handler_has_its_own_mask_and_may_resume)
{
    assert_exits(mending_action(0), fault_in_host, 1);
    assert_exits(mending_action(SA_NODEFER), fault_in_host, 1);
}

static int fault_twice(void)
{
    fault_in_host();
    mprotect((void *)forbidden, 1, PROT_NONE);
    *forbidden = 1;
    return faults;
}

TEST(a_one_shot_handler_runs_once_and_guests_trap_afterwards)
{
    assert_exits(mending_action(0), fault_twice, 2);
    assert_exits(mending_action(SA_RESETHAND), fault_in_host, 1);
    assert_killed(mending_action(SA_RESETHAND), fault_twice);
}

static int make_engine_with_explicit_checks(void)
{
    wt_engine *engine = NULL;
    struct sigaction now;
    sigaction(SIGSEGV, &earlier_action, NULL);
    assert_ok(wt_engine_new(&EXPLICIT_CHECKS, &engine));
    sigaction(SIGSEGV, NULL, &now);
    return now.sa_handler == earlier_action.sa_handler;
}

TEST(explicit_bounds_checks_leave_the_signal_alone)
{
    assert_exits((struct sigaction){.sa_handler = leave}, make_engine_with_explicit_checks, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_handler_it_kills),
        cmocka_unit_test(it_reaches_an_earlier_handler),
        cmocka_unit_test(ignoring_it_works_only_if_it_was_sent),
        cmocka_unit_test(an_earlier_handler_has_its_own_mask_and_may_resume),
        cmocka_unit_test(a_one_shot_handler_runs_once_and_guests_trap_afterwards),
        cmocka_unit_test(explicit_bounds_checks_leave_the_signal_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
