/* What the commands' argp parsers share. A wrong call ends the process with STATUS_WRONG_CALL. */
#ifndef PROFILER_CLI_OPTIONS_H
#define PROFILER_CLI_OPTIONS_H

#include <argp.h>
#include <stddef.h>

/* Keys from here on have no short option. */
enum {
    FIRST_LONG_OPTION = 0x100
};

/* The values of an option that may be repeated. They point into the process's arguments. */
struct option_list {
    const char **items;
    size_t count;
};

/* Runs a command's parser, with --help added. `flags` are those of argp_parse(). */
void parse_options(const struct argp *parser, unsigned flags, int argc, char **argv, void *input);

_Noreturn void wrong_call(const struct argp_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A whole number from 1 to `max`. */
unsigned parse_count(const struct argp_state *state, const char *option, const char *text,
                     unsigned max);

/* The caller frees list->items. */
void option_list_add(const struct argp_state *state, struct option_list *list, const char *item);

#endif
