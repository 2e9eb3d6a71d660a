/* wasmtrail report */
#include <errno.h>
#include <stdlib.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/files.h"
#include "profiler/cli/messages.h"
#include "profiler/cli/options.h"
#include "profiler/report/formats.h"
#include "profiler/report/layout.h"
#include "profiler/report/reader.h"

enum {
    OPTION_FORMAT = FIRST_LONG_OPTION,
    OPTION_NAMES
};

static const struct format {
    const char *name;
    wt_error *(*print)(FILE *out, const struct profile *profile);
    bool for_people; /* it has a header, and need not keep each stack exact */
} formats[] = {
    {"text", print_text, true},
    {"tree", print_tree, true},
    {"folded", print_folded, false},
    {0},
};

struct report_options {
    struct option_list inputs;
    const char *output;
    const struct format *format;
    bool index_names;
};

static const struct argp_option table[] = {
    {"input", 'i', "FILE",
     .doc = "Read this recording (default: " DEFAULT_RECORDING "); repeat it to add several up"},
    {"output", 'o', "FILE", .doc = "Write to FILE instead of standard output"},
    {"format", OPTION_FORMAT, "FORMAT",
     .doc = "text: functions by self time (the default); tree: callers and their callees; "
            "folded: a line for each stack, for flame graph tools"},
    {"names", OPTION_NAMES, "index", .doc = "Label every wasm function wasm-function[N]"},
    {0},
};

static const struct format *find_format(const struct argp_state *state, const char *name)
{
    for (const struct format *format = formats; format->name; format++) {
        if (strcmp(format->name, name) == 0)
            return format;
    }
    wrong_call(state, "--format takes text, tree or folded, not '%s'", name);
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
    struct report_options *options = state->input;
    switch (key) {
    case 'i':
        option_list_add(state, &options->inputs, arg);
        return 0;
    case 'o':
        options->output = is_standard_stream(arg) ? NULL : arg;
        return 0;
    case OPTION_FORMAT:
        options->format = find_format(state, arg);
        return 0;
    case OPTION_NAMES:
        if (strcmp(arg, "index") != 0)
            wrong_call(state, "--names takes index, not '%s'", arg);
        options->index_names = true;
        return 0;
    case ARGP_KEY_ARG:
        wrong_call(state, "to read '%s', put -i before it", arg);
    case ARGP_KEY_END:
        if (options->inputs.count == 0)
            option_list_add(state, &options->inputs, DEFAULT_RECORDING);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int read_input(struct profile *profile, const char *path, const char *output)
{
    bool is_stdin = is_standard_stream(path);
    const char *name = is_stdin ? "standard input" : path;
    if (output && is_same_file(is_stdin ? "/dev/stdin" : path, output)) {
        say("%s: is also an input, which the report would overwrite", output);
        return STATUS_UNUSABLE;
    }
    FILE *stream = is_stdin ? stdin : fopen(path, "rbe");
    if (!stream)
        return complain(name, wt_error_from_errno(errno, "cannot open the recording"));
    wt_error *error = read_recording(profile, stream);
    if (!is_stdin)
        fclose(stream);
    if (error)
        return complain(name, error);

    const wt_error *flaw = profile->sources[profile->source_count - 1].flaw;
    if (flaw)
        say("%s: %s", name, wt_error_message(flaw));
    return 0;
}

static int write_report(const struct profile *profile, const struct report_options *options)
{
    const char *caveat = profile_caveat(profile);
    if (caveat && !options->format->for_people)
        say("note: %s", caveat);

    FILE *out = options->output ? fopen(options->output, "we") : stdout;
    if (!out)
        return complain(options->output, wt_error_from_errno(errno, "cannot write"));
    int status = complain(NULL, options->format->print(out, profile));
    int closing = options->output ? close_output(out, options->output) : close_stdout();
    return status ? status : closing;
}

int report_command(int argc, char **argv)
{
    const struct argp parser = {
        .options = table,
        .parser = parse,
        .doc = "Show where the time of a recording went.\v"
               "Self time is spent in a function itself; total time includes all that it calls. "
               "A FILE of - is standard input or output.",
    };
    struct report_options options = {.format = &formats[0]};
    parse_options(&parser, 0, argc, argv, &options);

    struct profile profile;
    struct profile_options view = {options.index_names, .merge_gaps = options.format->for_people};
    int status = complain(NULL, profile_init(&profile, view));
    for (size_t i = 0; status == 0 && i < options.inputs.count; i++)
        status = read_input(&profile, options.inputs.items[i], options.output);
    if (status == 0)
        status = complain(NULL, profile_finish(&profile));
    if (status == 0)
        status = write_report(&profile, &options);
    profile_free(&profile);
    free(options.inputs.items);
    return status;
}
