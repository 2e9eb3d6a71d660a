/* Runs the commands on its standard input and answers each with one line. Numbers are hexadecimal.
 *
 *     store                        starts afresh               ok
 *     callback SIGNATURE           defines one (see host.h)    ok
 *     instantiate NAME FILE        for calls and imports       ok
 *     apart INDEX INDEX BYTES      at least, in machine code   ok
 *     call FUNCTION [ARGUMENT...]  in the latest instance      HOST_HASH [RESULT...]
 *
 * A trap is answered with "trap: WHY at [FUNCTION:OFFSET...]", any other failure with
 * "error: WHY". */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>

#include "tests/engine/fuzz/host.h"

enum {
    MAX_VALUES = 1000,
    MAX_FRAMES = 24
};

static wt_engine *engine;
static wt_store *store;
static wt_module *module;
static wt_instance *instance;

static const char *next_word(void)
{
    const char *word = strtok(NULL, " \n");
    return word ? word : "";
}

static uint64_t next_number(void)
{
    return strtoull(next_word(), NULL, 16);
}

static wt_error *new_store(void)
{
    wt_store_free(store);
    store = NULL;
    instance = NULL;
    host_hash = 0;
    wt_error *error = wt_store_new(engine, &store);
    return error ? error : define_natives(store);
}

static wt_error *instantiate(void)
{
    const char *name = next_word();
    instance = NULL;
    wt_error *error = wt_module_load(engine, next_word(), &module);
    if (error)
        return error;
    error = wt_instantiate(store, module, &instance);
    if (!error)
        error = wt_store_define_instance(store, name, instance);
    wt_module_release(module); /* the instance keeps it */
    return error;
}

static wt_error *check_apart(void)
{
    wt_function_code first, second;
    if (!wt_module_function_code(module, (uint32_t)next_number(), &first) ||
        !wt_module_function_code(module, (uint32_t)next_number(), &second))
        return wt_error_new(WT_ERROR_ARGUMENT, "no such function");
    ptrdiff_t distance = second.machine_code - first.machine_code;
    if (distance < (ptrdiff_t)next_number())
        return wt_error_new(WT_ERROR_ARGUMENT, "only %td bytes apart", distance);
    return NULL;
}

static wt_error *call(void)
{
    wt_function *function =
        instance ? wt_instance_function(instance, wt_name_of(next_word())) : NULL;
    const wt_signature *type = function ? wt_function_signature(function) : NULL;
    if (!type || type->param_count > MAX_VALUES || type->result_count > MAX_VALUES)
        return wt_error_new(WT_ERROR_ARGUMENT, "no such function, or too many values");
    wt_value args[MAX_VALUES], results[MAX_VALUES];
    for (uint32_t i = 0; i < type->param_count; i++)
        args[i] = from_word(type->params[i], next_number());
    wt_error *error = wt_call(function, args, type->param_count, results);
    if (error)
        return error;
    printf("%" PRIx64, host_hash);
    for (uint32_t i = 0; i < type->result_count; i++)
        printf(" %" PRIx64, to_word(results[i]));
    return NULL;
}

static void print_error(const wt_error *error)
{
    if (wt_error_kind_of(error) != WT_ERROR_TRAP) {
        printf("error: %s", wt_error_message(error));
        return;
    }
    printf("trap: %s at", wt_error_message(error));
    wt_backtrace trace = wt_error_backtrace(error);
    unsigned shown = 0;
    for (const wt_place *frame = trace.frames; trace.count--; frame++)
        if (frame->kind == WT_CODE_FUNCTION && shown++ < MAX_FRAMES)
            printf(" %" PRIu32 ":%" PRIx32, frame->function_index, frame->offset);
}

static void answer(const char *command)
{
    wt_error *error;
    bool is_call = strcmp(command, "call") == 0;
    if (is_call)
        error = call();
    else if (strcmp(command, "store") == 0)
        error = new_store();
    else if (store && strcmp(command, "callback") == 0)
        error = define_callback(store, next_word());
    else if (store && strcmp(command, "instantiate") == 0)
        error = instantiate();
    else if (instance && strcmp(command, "apart") == 0)
        error = check_apart();
    else
        error = wt_error_new(WT_ERROR_ARGUMENT, "unknown command, or no store");

    if (error)
        print_error(error);
    puts(error || is_call ? "" : "ok");
    wt_error_free(error);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";
    wt_engine_options options = {
        .explicit_bounds_checks = strcmp(mode, "explicit-bounds-checks") == 0,
        .baseline_cpu = strcmp(mode, "baseline-cpu") == 0,
    };
    if (!options.explicit_bounds_checks && !options.baseline_cpu && strcmp(mode, "default") != 0) {
        fputs("usage: replay default|explicit-bounds-checks|baseline-cpu <SCRIPT\n", stderr);
        return 2;
    }
    setlinebuf(stdout); /* so that a crash loses no line */
    wt_error *error = wt_engine_new(&options, &engine);
    if (error) {
        print_error(error);
        wt_error_free(error);
        return EXIT_FAILURE;
    }

    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        const char *command = strtok(line, " \n");
        answer(command ? command : "");
    }
    free(line);
    wt_store_free(store);
    wt_engine_release(engine);
    return EXIT_SUCCESS;
}
