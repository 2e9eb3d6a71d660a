/* wasmtrail disasm */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/cli/commands.h"
#include "profiler/cli/listing.h"
#include "profiler/cli/load.h"
#include "profiler/cli/messages.h"
#include "profiler/cli/options.h"

struct disasm_options {
    const char *module, *function;
};

static error_t parse(int key, char *arg, struct argp_state *state)
{
    struct disasm_options *options = state->input;
    switch (key) {
    case ARGP_KEY_ARG:
        if (options->function)
            wrong_call(state, "'%s' is one argument too many", arg);
        *(options->module ? &options->function : &options->module) = arg;
        return 0;
    case ARGP_KEY_NO_ARGS:
        wrong_call(state, "no module was given");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* The ways to name a function. The first that fits any function counts. */
typedef bool matcher(const wt_module *module, uint32_t index, const char *wanted);

static bool has_index(const wt_module *module, uint32_t index, const char *wanted)
{
    (void)module;
    char bare[16], label[32];
    snprintf(bare, sizeof bare, "%" PRIu32, index);
    snprintf(label, sizeof label, "wasm-function[%s]", bare);
    return strcmp(wanted, bare) == 0 || strcmp(wanted, label) == 0;
}

static bool has_raw_name(const wt_module *module, uint32_t index, const char *wanted)
{
    wt_name name = wt_module_function_name(module, index);
    return name.size > 0 && name.size == strlen(wanted) && !memcmp(name.data, wanted, name.size);
}

/* A C++ function's parameters may be left out. */
static bool has_label(const wt_module *module, uint32_t index, const char *wanted)
{
    char *label = function_label(module, index);
    size_t size = strlen(wanted);
    bool fits = label && strncmp(label, wanted, size) == 0 && (!label[size] || label[size] == '(');
    free(label);
    return fits;
}

/* Lists the defined functions that match, or all without a matcher. Returns how many. */
static uint32_t list_matches(const wt_module *module, matcher *matches, const char *wanted)
{
    wt_module_info info = wt_module_get_info(module);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < info.defined_functions && !ferror(stdout); i++) {
        uint32_t index = info.imported_functions + i;
        if (matches && !matches(module, index, wanted))
            continue;
        if (listed++ > 0)
            putchar('\n');
        print_listing(stdout, module, index);
    }
    return listed;
}

static wt_error *list_function(const wt_module *module, const char *wanted)
{
    static matcher *const matchers[] = {has_index, has_raw_name, has_label, NULL};
    uint32_t imports = wt_module_get_info(module).imported_functions;
    for (matcher *const *matches = matchers; *matches; matches++) {
        if (list_matches(module, *matches, wanted) > 0)
            return NULL;
        for (uint32_t i = 0; i < imports; i++) {
            if ((*matches)(module, i, wanted))
                return wt_error_new(WT_ERROR_ARGUMENT, "function '%s' is an import", wanted);
        }
    }
    return wt_error_new(WT_ERROR_ARGUMENT, "has no function '%s'", wanted);
}

int disasm_command(int argc, char **argv)
{
    const struct argp parser = {
        .parser = parse,
        .args_doc = "MODULE [FUNCTION]",
        .doc = "Show the machine code of one function or of all, beside its wasm instructions.\v"
               "FUNCTION is a name, mangled or not, or an index that counts imports.",
    };
    struct disasm_options options = {0};
    parse_options(&parser, 0, argc, argv, &options);

    wt_module *module;
    int status = load_module(options.module, 0, &module);
    if (status != 0)
        return status;
    if (options.function)
        status = complain(options.module, list_function(module, options.function));
    else
        list_matches(module, NULL, NULL);
    wt_module_release(module);
    return status ? status : close_stdout();
}
