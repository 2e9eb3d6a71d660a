/* Finds the command that was asked for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/messages.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", run_command, "Run a module"},
    {"record", record_command, "Run a module, and record where its time goes"},
    {"report", report_command, "Show a recording as a table, a call tree or folded stacks"},
    {"compile", compile_command, "Compile a module, and print its sizes and the time taken"},
    {"disasm", disasm_command, "Show the machine code beside the wasm instructions"},
    {0},
};

static void print_help(FILE *out)
{
    fputs("Usage: wasmtrail COMMAND [OPTION...] [ARG...]\n"
          "Run WebAssembly programs, and see where their time goes.\n\n",
          out);
    for (const struct command *command = commands; command->name; command++)
        fprintf(out, "  %-9s%s\n", command->name, command->summary);
    fputs("\n"
          "  -h, --help     Print this help; after a command, print its options\n"
          "  -V, --version  Print the version\n\n"
          "To profile a program: wasmtrail record app.wasm && wasmtrail report\n",
          out);
}

static int dispatch(const char *name, int argc, char **argv)
{
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(name, command->name) == 0) {
            char title[32];
            snprintf(title, sizeof title, "wasmtrail %s", name);
            argv[0] = title;
            return command->run(argc, argv);
        }
    }
    say("'%s' is not a command; 'wasmtrail --help' lists them", name);
    return STATUS_WRONG_CALL;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_WRONG_CALL;
    }
    const char *first = argv[1];
    if (strcmp(first, "help") == 0 && argc > 2)
        return dispatch(argv[2], 2, (char *[]){NULL, "--help", NULL});

    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_help(stdout);
    else if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0)
        puts(PACKAGE_STRING);
    else
        return dispatch(first, argc - 1, argv + 1);
    return close_stdout();
}
