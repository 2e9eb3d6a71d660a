#include "profiler/cli/options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/cli/messages.h"

enum {
    REASON_SIZE = 512
};

/* argp's own help has no -h, and brings hidden options with it. */
static const struct argp_option help_options[] = {
    {"help", 'h', .doc = "Print this help", .group = -1},
    {0},
};

static error_t parse_help(int key, char *arg, struct argp_state *state)
{
    (void)arg;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = state->input;
        state->err_stream = NULL; /* argp then neither adds a hint to an error nor exits */
        return 0;
    case 'h':
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK);
        exit(close_stdout());
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static _Noreturn void refuse(const char *command, const char *reason)
{
    say("%s; see '%s --help'", reason, command);
    exit(STATUS_WRONG_CALL);
}

/* Only getopt knows what is wrong with an option, and it only prints that, with the argument
 * unescaped. So its line is caught here, without the command's name and the newline. */
static error_t parse_quietly(const struct argp *parser, unsigned flags, int argc, char **argv,
                             void *input, char reason[REASON_SIZE])
{
    char line[REASON_SIZE] = "";
    FILE *catcher = fmemopen(line, sizeof line - 1, "w"), *real_stderr = stderr;
    if (!catcher)
        return errno;
    stderr = catcher;
    error_t failure = argp_parse(parser, argc, argv, flags, NULL, input);
    stderr = real_stderr;
    fclose(catcher);

    const char *colon = strstr(line, ": ");
    if (colon)
        snprintf(reason, REASON_SIZE, "%.*s", (int)strlen(colon + 2) - 1, colon + 2);
    return failure;
}

void parse_options(const struct argp *parser, unsigned flags, int argc, char **argv, void *input)
{
    const struct argp_child children[] = {{.argp = parser}, {0}};
    const struct argp with_help = {help_options, parse_help, .children = children};
    char reason[REASON_SIZE] = "";
    error_t failure = parse_quietly(&with_help, flags | ARGP_NO_HELP, argc, argv, input, reason);
    if (*reason)
        refuse(argv[0], reason);
    if (failure)
        exit(complain(NULL, wt_error_from_errno(failure, "cannot read the options")));
}

void wrong_call(const struct argp_state *state, const char *format, ...)
{
    char reason[REASON_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    refuse(state->name, reason);
}

unsigned parse_count(const struct argp_state *state, const char *option, const char *text,
                     unsigned max)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || count < 1 || count > max)
        wrong_call(state, "%s takes a whole number from 1 to %u, not '%s'", option, max, text);
    return (unsigned)count;
}

void option_list_add(const struct argp_state *state, struct option_list *list, const char *item)
{
    /* No option can occur more often than there are arguments. */
    if (!list->items)
        list->items = calloc((size_t)state->argc, sizeof *list->items);
    if (!list->items)
        exit(complain(NULL, wt_error_no_memory()));
    list->items[list->count++] = item;
}
