/* There is no trap flag, so each step plants a BRK wherever the instruction can lead, and the next
 * takes them out. The stepped code may be the C library's, so nothing here calls that while they
 * are in. */
#include "tests/frames/stepper.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "frames/arm64/layout.h"
#include "frames/arm64/operand.h"
#include "frames/support.h"
#include "tests/frames/arm64/decoder.h"

#define BRK 0xd4200000U

enum {
    MAX_EXCLUSIVE_INSTRUCTIONS = 16,
    MAX_PAGES = 256
};

static step_handler *volatile current_handler;
static bool is_stepping_out;

static struct {
    uint32_t *at, original;
} stops[MAX_EXCLUSIVE_INSTRUCTIONS + 1];
static size_t stop_count;

/* These stay writable until the stepping ends. */
static uintptr_t pages[MAX_PAGES];
static size_t page_count;

unsigned stepper_traits(void)
{
    unsigned traits = TRAIT_THUNKS | TRAIT_GRADUAL_LEAVING;
#ifdef __ARM_FEATURE_PAC_DEFAULT
    if (getauxval(AT_HWCAP) & HWCAP_PACA)
        traits |= TRAIT_SIGNED_RETURNS;
#endif
    return traits;
}

static void make_writable(uintptr_t address)
{
    static size_t page_bytes;
    if (!page_bytes)
        page_bytes = getauxval(AT_PAGESZ);
    uintptr_t page = address & -page_bytes;
    for (size_t i = 0; i < page_count; i++)
        if (pages[i] == page)
            return;
    if (page_count == MAX_PAGES || mprotect((void *)page, 1, PROT_READ | PROT_WRITE | PROT_EXEC))
        abort();
    pages[page_count++] = page;
}

static void protect_pages(void)
{
    while (page_count)
        mprotect((void *)pages[--page_count], 1, PROT_READ | PROT_EXEC);
}

static void add_stop(uintptr_t address)
{
    make_writable(address);
    stops[stop_count].at = (uint32_t *)address;
    stops[stop_count++].original = *(const uint32_t *)address;
}

/* A signal between an exclusive load and its store would fail the store every time, so they and
 * what lies between are one step. Only host code has them. */
static void add_stops_after_exclusive(uintptr_t begin)
{
    uintptr_t last = begin;
    while (!meaning_at(last).stores_exclusive) {
        last += A64_INSTRUCTION_BYTES;
        if ((last - begin) / A64_INSTRUCTION_BYTES == MAX_EXCLUSIVE_INSTRUCTIONS)
            abort();
    }
    add_stop(last + A64_INSTRUCTION_BYTES);
    for (uintptr_t pc = begin; pc < last; pc += A64_INSTRUCTION_BYTES) {
        uintptr_t target = pc + meaning_at(pc).distance;
        if (target < begin || target > last)
            add_stop(target);
    }
}

static void add_stops(const mcontext_t *context)
{
    if (is_stepping_out) {
        is_stepping_out = false;
        add_stop(context->regs[LR]);
        return;
    }
    meaning next = meaning_at(context->pc);
    if (next.loads_exclusive) {
        add_stops_after_exclusive(context->pc);
        return;
    }
    if (next.flow == FLOW_ONWARD || next.is_conditional)
        add_stop(context->pc + A64_INSTRUCTION_BYTES);
    if (next.flow != FLOW_ONWARD)
        add_stop(next.is_indirect ? context->regs[next.target_register]
                                  : context->pc + next.distance);
}

static void write_instruction(uint32_t *at, uint32_t word)
{
    *at = word;
    __builtin___clear_cache((char *)at, (char *)(at + 1));
}

static void take_out_stops(void)
{
    while (stop_count) {
        stop_count--;
        write_instruction(stops[stop_count].at, stops[stop_count].original);
    }
}

static void take_step(step_handler *handler, void *ucontext)
{
    take_out_stops();
    int saved_errno = errno;
    if (handler)
        handler(ucontext);
    if (current_handler)
        add_stops(&((ucontext_t *)ucontext)->uc_mcontext);
    else
        protect_pages();
    errno = saved_errno;
    for (size_t i = 0; i < stop_count; i++)
        write_instruction(stops[i].at, BRK);
}

static void on_trap(int signal, siginfo_t *info, void *ucontext)
{
    (void)signal;
    (void)info;
    take_step(current_handler, ucontext);
}

void stepper_start(step_handler *handler)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    current_handler = handler;
    raise(SIGTRAP);
}

void stepper_step_out(void *ucontext)
{
    (void)ucontext;
    is_stepping_out = true;
}

void stepper_follow(void *ucontext)
{
    take_step(NULL, ucontext);
}

void stepper_stop(void)
{
    current_handler = NULL;
}
