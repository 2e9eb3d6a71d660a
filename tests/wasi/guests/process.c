/* Arguments, environment, clocks and waiting. */
#include "guest.h"

enum {
    REALTIME = __WASI_CLOCKID_REALTIME,
    MONOTONIC = __WASI_CLOCKID_MONOTONIC
};
static const __wasi_timestamp_t NEVER = UINT64_MAX;

extern char **environ;

CASE(echo)
{
    for (char **argument = arguments + 2; *argument; argument++)
        printf("[%s]", *argument);
    for (char **variable = environ; *variable; variable++)
        printf("{%s}", *variable);
}

CASE(exit)
{
    exit(atoi(arguments[2]));
}

CASE(has_no_files)
{
    __wasi_prestat_t prestat;
    FAILS(BADF, fd_prestat_get(ROOT, &prestat));
    TRUE(!fopen(arguments[0], "r"));
}

CASE(clocks)
{
    printf("%llu", now(REALTIME));
    __wasi_timestamp_t time;
    for (int clock = 0; clock < 4; clock++) {
        OK(clock_res_get(clock, &time));
        TRUE(time > 0);
        for (time = now(clock); now(clock) == time;)
            OK(sched_yield());
    }
    FAILS(INVAL, clock_time_get(4, 0, &time));
    FAILS(INVAL, clock_res_get(4, &time));
}

CASE(random_fills_a_large_buffer)
{
    enum {
        WORDS = 1 << 20
    };
    uint64_t *words = calloc(WORDS, sizeof *words);
    OK(random_get((uint8_t *)words, WORDS * sizeof *words));
    for (int i = 1; i < WORDS; i++)
        TRUE(words[i] != 0 && words[i] != words[i - 1]);
}

static __wasi_subscription_t timer(int id, int clock, __wasi_timestamp_t timeout, bool absolute)
{
    return (__wasi_subscription_t){
        id, {__WASI_EVENTTYPE_CLOCK, {.clock = {clock, timeout, 0, absolute}}}};
}

static __wasi_subscription_t readiness(int id, int type, int fd)
{
    return (__wasi_subscription_t){id, {type, {.fd_read = {fd}}}};
}

/* Expects one of the two subscriptions, and only one, to be due. */
static __wasi_event_t either(__wasi_subscription_t first, __wasi_subscription_t second)
{
    __wasi_event_t events[2];
    size_t count;
    OK(poll_oneoff((__wasi_subscription_t[]){first, second}, events, 2, &count));
    EQUAL(count, 1);
    return events[0];
}

static __wasi_event_t await(__wasi_subscription_t subscription)
{
    __wasi_event_t event = either(timer(-1, MONOTONIC, NEVER, false), subscription);
    TRUE(event.userdata == subscription.userdata && event.type == subscription.u.tag);
    return event;
}

CASE(sleeps_are_never_short)
{
    const __wasi_timestamp_t nap = 30 * MILLISECOND;
    for (int clock = REALTIME; clock <= MONOTONIC; clock++) {
        for (int absolute = 0; absolute < 2; absolute++) {
            __wasi_timestamp_t start = now(clock);
            EQUAL(await(timer(7, clock, absolute ? start + nap : nap, absolute)).error, 0);
            TRUE(now(clock) >= start + nap);
        }
    }
    /* Standard input stays open and empty. */
    __wasi_timestamp_t start = now(MONOTONIC);
    __wasi_subscription_t input = readiness(1, __WASI_EVENTTYPE_FD_READ, 0);
    EQUAL(either(input, timer(2, MONOTONIC, nap, false)).userdata, 2);
    TRUE(now(MONOTONIC) >= start + nap);
    EQUAL(either(input, timer(3, MONOTONIC, 0, false)).userdata, 3);
    EQUAL(either(input, timer(4, REALTIME, 1, true)).userdata, 4);
}

/* Some of these deadlines pass while the host is working out how long to wait. */
CASE(tiny_sleeps_end)
{
    for (int nanoseconds = 0; nanoseconds < 3000; nanoseconds++)
        EQUAL(await(timer(1, MONOTONIC, nanoseconds, false)).error, 0);
}

CASE(poll_reports_errors_in_events)
{
    EQUAL(await(readiness(1, __WASI_EVENTTYPE_FD_READ, 99)).error, __WASI_ERRNO_BADF);
    EQUAL(await(timer(2, 9, NEVER, false)).error, __WASI_ERRNO_INVAL);
    EQUAL(await(timer(3, __WASI_CLOCKID_THREAD_CPUTIME_ID, 1, false)).error, __WASI_ERRNO_NOTSUP);

    __wasi_subscription_t unknown = readiness(4, 3, 0);
    __wasi_event_t event;
    size_t count;
    FAILS(INVAL, poll_oneoff(&unknown, &event, 1, &count));
    FAILS(INVAL, poll_oneoff(&unknown, &event, 0, &count));
}

CASE(poll_finds_a_file_ready)
{
    int fd = create("file");
    put(fd, "abc");
    OK(fd_filestat_set_size(fd, 5LL << 30));
    EQUAL(await(readiness(1, __WASI_EVENTTYPE_FD_READ, fd)).fd_readwrite.nbytes, (5LL << 30) - 3);
    EQUAL(await(readiness(2, __WASI_EVENTTYPE_FD_WRITE, fd)).error, 0);
}

CASE(poll_follows_a_pipe)
{
    put(1, "ready\n");
    __wasi_event_t event = await(readiness(1, __WASI_EVENTTYPE_FD_READ, 0));
    TRUE(event.fd_readwrite.nbytes == 4 && event.fd_readwrite.flags == 0);
    put(1, get(0));
    event = await(readiness(1, __WASI_EVENTTYPE_FD_READ, 0));
    TRUE(event.error == 0 && event.fd_readwrite.nbytes == 0);
    EQUAL(event.fd_readwrite.flags, __WASI_EVENTRWFLAGS_FD_READWRITE_HANGUP);
}

CASE(sleep_for_ever)
{
    await(timer(1, REALTIME, NEVER, true));
}
