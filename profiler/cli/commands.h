/* The commands. Each takes its own arguments, with "wasmtrail NAME" first, and returns the
 * process's exit status. */
#ifndef PROFILER_CLI_COMMANDS_H
#define PROFILER_CLI_COMMANDS_H

int run_command(int argc, char **argv);
int record_command(int argc, char **argv);
int report_command(int argc, char **argv);
int compile_command(int argc, char **argv);
int disasm_command(int argc, char **argv);

#endif
