#include "profiler/cli/options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "profiler/cli/messages.h"

enum {
    OPTION_USAGE = FIRST_LONG_OPTION
};

/* argp's own help has no -h, and brings hidden options with it. Its hints mention --usage. */
static const struct argp_option help_options[] = {
    {"help", 'h', .doc = "Print this help", .group = -1},
    {"usage", OPTION_USAGE, .flags = OPTION_HIDDEN},
    {0},
};

static error_t parse_help(int key, char *arg, struct argp_state *state)
{
    (void)arg;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = state->input;
        return 0;
    case 'h':
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK);
        exit(close_stdout());
    case OPTION_USAGE:
        argp_state_help(state, stdout, ARGP_HELP_USAGE);
        exit(close_stdout());
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

void parse_options(const struct argp *parser, unsigned flags, int argc, char **argv, void *input)
{
    const struct argp_child children[] = {{.argp = parser}, {0}};
    const struct argp with_help = {help_options, parse_help, .children = children};
    argp_err_exit_status = STATUS_WRONG_CALL;
    error_t failure = argp_parse(&with_help, argc, argv, flags | ARGP_NO_HELP, NULL, input);
    if (failure)
        exit(complain(NULL, wt_error_from_errno(failure, "cannot read the options")));
}

void wrong_call(const struct argp_state *state, const char *format, ...)
{
    char reason[512];
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    say("%s; see '%s --help'", reason, state->name);
    exit(STATUS_WRONG_CALL);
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
