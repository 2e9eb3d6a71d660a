/* wasmtrail compile */
#include <inttypes.h>
#include <jansson.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/load.h"
#include "profiler/cli/messages.h"
#include "profiler/cli/options.h"

enum {
    OPTION_THREADS = FIRST_LONG_OPTION,
    OPTION_JSON
};
enum {
    MAX_THREADS = 1024
};

struct compile_options {
    const char *module;
    unsigned threads;
    bool json;
};

static const struct argp_option table[] = {
    {"threads", OPTION_THREADS, "N", .doc = "Compile on N threads (default: one for each CPU)"},
    {"json", OPTION_JSON, .doc = "Print code_bytes, machine_bytes, functions and seconds as JSON"},
    {0},
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
    struct compile_options *options = state->input;
    switch (key) {
    case OPTION_THREADS:
        options->threads = parse_count(state, "--threads", arg, MAX_THREADS);
        return 0;
    case OPTION_JSON:
        options->json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->module)
            wrong_call(state, "'%s' is one argument too many", arg);
        options->module = arg;
        return 0;
    case ARGP_KEY_NO_ARGS:
        wrong_call(state, "no module was given");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static wt_error *print_json(const wt_module_info *info)
{
    json_t *object =
        json_pack("{sI sI sI sf}", "code_bytes", (json_int_t)info->code_bytes, "machine_bytes",
                  (json_int_t)info->machine_bytes, "functions", (json_int_t)info->defined_functions,
                  "seconds", info->compile_seconds);
    if (!object)
        return wt_error_no_memory();
    json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
    return NULL;
}

static void print_text(const wt_module_info *info)
{
    printf("functions     %" PRIu32 "\n", info->defined_functions);
    printf("wasm code     %zu bytes\n", info->code_bytes);
    printf("machine code  %zu bytes\n", info->machine_bytes);
    printf("time          %.2f ms (%.1f MB/s)\n", info->compile_seconds * 1e3,
           (double)info->code_bytes / 1e6 / info->compile_seconds);
}

int compile_command(int argc, char **argv)
{
    const struct argp parser = {
        .options = table,
        .parser = parse,
        .args_doc = "MODULE",
        .doc = "Decode, validate and compile a whole module, without running it or writing a "
               "file. Print its sizes and the time taken.",
    };
    struct compile_options options = {0};
    parse_options(&parser, 0, argc, argv, &options);

    wt_module *module;
    int status = load_module(options.module, options.threads, &module);
    if (status != 0)
        return status;
    wt_module_info info = wt_module_get_info(module);
    if (options.json)
        status = complain(NULL, print_json(&info));
    else
        print_text(&info);
    wt_module_release(module);
    return status ? status : close_stdout();
}
