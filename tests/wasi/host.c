/* Runs a WASI command through the C API, and then checks that it has not harmed this process.
 *
 * Usage: host [-d DIRECTORY]... [-e NAME=VALUE]... [-s] [-i MILLISECONDS] MODULE [ARG...]
 *   -d  preopen it: the first as "/", a second as "/second"
 *   -s  interrupt the guest 10,000 times a second, as a sampler does
 *   -i  stop the guest after this long */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
#include <wasmtrail/wasi.h>

enum {
    HOST_FAILED = 99,
    MILLISECOND = 1000000,
    SECOND = 1000 * MILLISECOND
};

static volatile sig_atomic_t sampled;

static void check(wt_error *error)
{
    if (error)
        errx(HOST_FAILED, "%s", wt_error_message(error));
}

static void on_signal(int signal_number, siginfo_t *info, void *context)
{
    (void)info;
    if (signal_number == SIGPROF)
        sampled = true;
    else
        wt_interrupt(context);
}

static void repeat_signal(int signal_number, int flags, long first, long interval)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | flags};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
    struct itimerspec times = {{0, interval}, {first / SECOND, first % SECOND}};
    timer_t timer;
    if (sigaction(signal_number, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer) ||
        timer_settime(timer, 0, &times, NULL))
        err(HOST_FAILED, "timer");
}

typedef struct descriptors {
    int count;
    int stdio_flags[3];
} descriptors;

static descriptors survey(void)
{
    descriptors found = {0};
    for (int fd = 0; fd < 3; fd++)
        found.stdio_flags[fd] = fcntl(fd, F_GETFL);
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        err(HOST_FAILED, "/proc/self/fd");
    while (readdir(listing))
        found.count++;
    closedir(listing);
    return found;
}

static void check_unharmed(descriptors before)
{
    descriptors after = survey();
    if (after.count != before.count)
        errx(HOST_FAILED, "%d descriptors have leaked", after.count - before.count);
    for (int fd = 0; fd < 3; fd++) {
        if (after.stdio_flags[fd] != before.stdio_flags[fd])
            errx(HOST_FAILED, "the flags of descriptor %d have changed", fd);
    }
}

int main(int argc, char **argv)
{
    const char *directories[2] = {0};
    const char *env[8];
    size_t env_count = 0;
    bool samples = false;
    long stop_after = 0;
    for (int option; (option = getopt(argc, argv, "+d:e:si:")) != -1;) {
        if (option == 'd')
            directories[directories[0] != NULL] = optarg;
        else if (option == 'e' && env_count < sizeof env / sizeof *env)
            env[env_count++] = optarg;
        else if (option == 's')
            samples = true;
        else if (option == 'i' && optarg)
            stop_after = strtol(optarg, NULL, 10) * MILLISECOND;
        else
            return HOST_FAILED;
    }

    wt_engine *engine;
    wt_module *module;
    wt_store *store;
    check(wt_engine_new(&(wt_engine_options){.compile_threads = 1}, &engine));
    check(wt_module_load(engine, argv[optind], &module));
    check(wt_store_new(engine, &store));

    descriptors before = survey();
    wt_wasi_options options = {
        .args = (const char *const *)argv + optind,
        .arg_count = (size_t)(argc - optind),
        .env = env,
        .env_count = env_count,
        .stdio = (int[]){0, 1, 2},
    };
    wt_wasi *wasi;
    check(wt_wasi_new(&options, &wasi));
    for (int i = 0; i < 2 && directories[i]; i++)
        check(wt_wasi_preopen(wasi, directories[i], i == 0 ? "/" : "/second//"));
    check(wt_wasi_define(wasi, store));
    wt_instance *instance;
    check(wt_instantiate(store, module, &instance));

    if (samples) {
        repeat_signal(SIGPROF, SA_RESTART, 1, MILLISECOND / 10);
        while (!sampled)
            pause();
    }
    if (stop_after)
        repeat_signal(SIGALRM, 0, stop_after, MILLISECOND);
    wt_error *end = wt_call(wt_instance_function(instance, wt_name_of("_start")), NULL, 0, NULL);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);

    wt_store_free(store);
    wt_wasi_free(wasi);
    wt_module_release(module);
    wt_engine_release(engine);
    check_unharmed(before);

    int status = 0;
    if (end && wt_error_kind_of(end) == WT_ERROR_EXIT) {
        status = (int)wt_error_exit_status(end);
        warnx("exit %d", status);
    } else if (end && wt_error_kind_of(end) == WT_ERROR_INTERRUPTED) {
        warnx("interrupted");
    } else {
        check(end);
    }
    wt_error_free(end);
    return status;
}
