/* A host whose write barrier is a SIGSEGV handler, on a small alternate stack. With an argument, it
 * installs that after ours, and passes on the faults that are not its own. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guest.h"

static size_t page_size;
static char *guarded;
static struct sigaction previous;
static bool comes_last;
static volatile sig_atomic_t writes, faults, passed_on;

static void on_fault(int signal, siginfo_t *info, void *ucontext)
{
    if (info->si_addr == guarded) {
        faults++;
        mprotect(guarded, page_size, PROT_READ | PROT_WRITE);
        return;
    }
    REQUIRE(comes_last);
    passed_on++;
    previous.sa_sigaction(signal, info, ucontext);
}

static char *map(size_t size)
{
    char *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    return pages;
}

/* Room for a fault and a sample on top of it, above a page that shows an overflow. */
static void use_small_signal_stack(void)
{
    size_t size = 2 * (size_t)sysconf(_SC_MINSIGSTKSZ) + 8192;
    stack_t stack = {.ss_sp = map(page_size + size) + page_size, .ss_size = size};
    REQUIRE(mprotect(stack.ss_sp, size, PROT_READ | PROT_WRITE) == 0);
    REQUIRE(sigaltstack(&stack, NULL) == 0);
}

static void install_handler(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    REQUIRE(sigaction(SIGSEGV, &action, &previous) == 0);
}

static void write_through_barrier(void)
{
    REQUIRE(mprotect(guarded, page_size, PROT_NONE) == 0);
    *(volatile char *)guarded = 1;
    writes++;
    REQUIRE(faults == writes);
}

static int32_t visit(wt_caller *caller, int32_t value)
{
    write_through_barrier();
    guest_trap(wt_caller_instance(caller));
    return value;
}

int main(int argc, char **argv)
{
    (void)argv;
    comes_last = argc > 1;
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    guarded = map(page_size);
    use_small_signal_stack();

    if (!comes_last)
        install_handler();
    struct guest guest = guest_open(visit);
    if (comes_last)
        install_handler();

    write_through_barrier();
    guest_work_sampled(guest.instance);
    guest_close(guest);
    write_through_barrier();
    REQUIRE(writes > 2 && comes_last == (passed_on > 0));
    return 0;
}
