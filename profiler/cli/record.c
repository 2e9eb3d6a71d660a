/* wasmtrail record */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>
#include <wasmtrail/profiler.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/destination.h"
#include "profiler/cli/files.h"
#include "profiler/cli/guest.h"
#include "profiler/cli/messages.h"
#include "profiler/cli/watchdog.h"
#include "profiler/report/formats.h"
#include "profiler/report/reader.h"

enum {
    OPTION_WALL = FIRST_LONG_OPTION,
    OPTION_NATIVE
};
enum {
    HOTTEST_FUNCTIONS = 10
};

struct record_options {
    struct run_options run;
    const char *output;
    unsigned hz;
    bool wall;
    bool native;
};

/* The summary is read from the bytes on their way out, as a pipe or a device cannot be reread. */
struct recorder {
    struct destination destination;
    struct profile profile;
    struct reader *reader;
    wt_sampler *sampler;
    bool kept;
};

static const struct argp_option table[] = {
    {"frequency", 'F', "HZ", .doc = "Take HZ samples a second (default: 1000)"},
    {"wall", OPTION_WALL, .doc = "Measure elapsed time, waiting included, instead of CPU time"},
    {"native", OPTION_NATIVE, .doc = "Also record wasmtrail's own frames, as beneath WASI calls"},
    {"output", 'o', "FILE",
     .doc = "Write to FILE (default: " DEFAULT_RECORDING "); an earlier one becomes FILE.old"},
    {0},
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
    struct record_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->run;
        return 0;
    case 'F':
        options->hz = parse_count(state, "-F", arg, WT_SAMPLER_MAX_HZ);
        return 0;
    case OPTION_WALL:
        options->wall = true;
        return 0;
    case OPTION_NATIVE:
        options->native = true;
        return 0;
    case 'o':
        options->output = arg;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* If one were closed, the recording could get its number, and with it the guest's output. */
static void occupy_standard_descriptors(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_RDONLY : O_WRONLY);
    }
}

static wt_error *write_member(void *data, const void *bytes, size_t size)
{
    struct recorder *recorder = data;
    reader_feed(recorder->reader, bytes, size);
    return destination_write(&recorder->destination, bytes, size);
}

/* A mask is inherited, even across exec, so nobody need have meant this one. */
static void unblock_signal(int signal)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, signal);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static wt_error *start(struct recorder *recorder, const struct record_options *options,
                       const struct guest *guest)
{
    wt_error *error = destination_open(&recorder->destination, options->output);
    for (size_t i = 0; !error && i < guest->module_count; i++) {
        const char *module = wt_module_get_info(guest->modules[i]).name;
        if (destination_displaces(&recorder->destination, module))
            error =
                wt_error_new(WT_ERROR_SYSTEM, "the recording would replace the module %s", module);
    }
    if (!error)
        error = profile_init(&recorder->profile, (struct profile_options){.merge_gaps = true});
    if (!error)
        error = reader_new(&recorder->profile, &recorder->reader);
    if (error)
        return error;
    wt_sampler_options sampling = {
        .write = write_member,
        .write_data = recorder,
        .hz = options->hz,
        .signal = SIGPROF,
        .native_frames = options->native,
        .wall = options->wall,
        .allow_monotonic_timer = true,
    };
    /* Instantiation is part of the run, and comes before the first call. */
    wt_sampler_include_thread();
    error = wt_sampler_start(&sampling, &recorder->sampler);
    if (!error)
        unblock_signal(sampling.signal);
    return error;
}

static wt_error *run(struct recorder *recorder, const struct record_options *options,
                     struct guest *guest)
{
    guest->subject = options->output;
    wt_error *error = start(recorder, options, guest);
    if (!error)
        error = guest_link(guest, recorder->destination.is_stdout ? stderr : stdout);
    if (error)
        return error;

    guest->subject = options->output;
    error = destination_keep(&recorder->destination);
    recorder->kept = !error;
    return error ? error : guest_run(guest);
}

static void print_summary(struct recorder *recorder, wt_error *unread)
{
    wt_error *error = unread ? unread : profile_finish(&recorder->profile);
    if (!error)
        error = print_hottest(stderr, &recorder->profile, HOTTEST_FUNCTIONS);
    complain("no summary", error);
}

/* Takes the error that stopping gave. Returns false if the recording is not whole. */
static bool finish(struct recorder *recorder, const char *output, wt_error *unwritten,
                   bool has_failed)
{
    struct destination *destination = &recorder->destination;
    wt_error *unread = recorder->reader ? reader_finish(recorder->reader) : NULL;
    if (!recorder->kept) {
        wt_error_free(unread);
        wt_error_free(unwritten);
        destination_discard(destination);
        destination_free(destination);
        return true;
    }

    bool whole = !complain(output, unwritten ? unwritten : destination_close(destination));
    if (whole)
        say("wrote %s", is_standard_stream(output) ? "to standard output" : output);
    if (destination->old_path)
        say("kept the earlier recording as %s", destination->old_path);
    if (whole && !has_failed)
        destination_drop_oldest(destination);
    if (destination->oldest_path)
        say("kept the one before that as %s", destination->oldest_path);
    destination_free(destination);
    if (whole)
        print_summary(recorder, unread);
    else
        wt_error_free(unread);
    return whole;
}

int record_command(int argc, char **argv)
{
    const struct argp parser = {
        .options = table,
        .parser = parse,
        .doc = "Run a module, sample its stack into a pprof file, and print the hottest functions.",
        .children =
            (const struct argp_child[]){{&run_options_parser, .header = "As for run:", .group = 1},
                                        {0}},
    };
    struct record_options options = {.output = DEFAULT_RECORDING};
    parse_options(&parser, ARGP_IN_ORDER, argc, argv, &options);
    occupy_standard_descriptors();

    struct guest guest;
    struct recorder recorder = {.destination.fd = -1};
    wt_error *error = guest_load(&guest, &options.run);
    if (!error)
        error = run(&recorder, &options, &guest);
    watchdog_stop();
    wt_error *unwritten = recorder.sampler ? wt_sampler_stop(recorder.sampler, NULL) : NULL;
    int status = guest_finish(&guest, error);
    if (!finish(&recorder, options.output, unwritten, status != 0 && !watchdog_has_fired()) &&
        status == 0)
        status = STATUS_UNUSABLE;
    profile_free(&recorder.profile);
    run_options_free(&options.run);
    watchdog_deliver_signal();
    return status;
}
