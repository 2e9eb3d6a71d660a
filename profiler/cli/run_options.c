#include "profiler/cli/run_options.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_DIR = FIRST_LONG_OPTION,
    OPTION_ENV,
    OPTION_INVOKE,
    OPTION_PRELOAD,
    OPTION_STUB_IMPORTS,
    OPTION_TIMEOUT,
};

static const struct argp_option table[] = {
    {"dir", OPTION_DIR, "HOST[::GUEST]",
     .doc = "Let the guest use the directory HOST, under the name GUEST"},
    {"env", OPTION_ENV, "NAME=VALUE", .doc = "Give the guest an environment variable"},
    {"invoke", OPTION_INVOKE, "EXPORT",
     .doc = "Call EXPORT with the ARGs as its parameters, and print its results"},
    {"preload", OPTION_PRELOAD, "NAME=FILE",
     .doc = "Instantiate the module FILE first, for later ones to import as NAME"},
    {"stub-imports", OPTION_STUB_IMPORTS, .doc = "Make missing function imports trap when called"},
    {"timeout", OPTION_TIMEOUT, "SECONDS", .doc = "Stop the guest after this much elapsed time"},
    {0},
};

static void add_dir(const struct argp_state *state, struct option_list *dirs, const char *dir)
{
    size_t size = strlen(dir), separator = strlen(DIR_SEPARATOR);
    if (size == 0 || strstr(dir, DIR_SEPARATOR) == dir ||
        (size > separator && strcmp(dir + size - separator, DIR_SEPARATOR) == 0))
        wrong_call(state, "--dir takes HOST or HOST::GUEST, not '%s'", dir);
    option_list_add(state, dirs, dir);
}

/* The last value wins, as it does for env(1). A guest's getenv() would take the first. */
static void add_env(const struct argp_state *state, struct option_list *env, const char *variable)
{
    size_t name_size = strcspn(variable, "=");
    if (name_size == 0 || !variable[name_size])
        wrong_call(state, "--env takes NAME=VALUE, not '%s'", variable);
    for (size_t i = 0; i < env->count; i++) {
        if (strncmp(env->items[i], variable, name_size + 1) == 0) {
            env->items[i] = variable;
            return;
        }
    }
    option_list_add(state, env, variable);
}

static void add_preload(const struct argp_state *state, struct option_list *preloads,
                        const char *preload)
{
    const char *equals = strchr(preload, '=');
    if (!equals || !equals[1])
        wrong_call(state, "--preload takes NAME=FILE, not '%s'", preload);
    option_list_add(state, preloads, preload);
}

static double parse_timeout(const struct argp_state *state, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= INT32_MAX))
        wrong_call(state, "--timeout takes a positive number of seconds, not '%s'", text);
    return seconds;
}

static error_t parse(int key, char *arg, struct argp_state *state)
{
    struct run_options *options = state->input;
    switch (key) {
    case OPTION_DIR:
        add_dir(state, &options->dirs, arg);
        return 0;
    case OPTION_ENV:
        add_env(state, &options->env, arg);
        return 0;
    case OPTION_INVOKE:
        options->invoke = arg;
        return 0;
    case OPTION_PRELOAD:
        add_preload(state, &options->preloads, arg);
        return 0;
    case OPTION_STUB_IMPORTS:
        options->stub_imports = true;
        return 0;
    case OPTION_TIMEOUT:
        options->timeout = parse_timeout(state, arg);
        return 0;
    case ARGP_KEY_ARG:
        options->module = arg;
        while (state->next < state->argc)
            option_list_add(state, &options->args, state->argv[state->next++]);
        return 0;
    case ARGP_KEY_END:
        if (!options->module)
            wrong_call(state, "no module was given");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp run_options_parser = {
    .options = table,
    .parser = parse,
    .args_doc = "MODULE [ARG...]",
    .doc = "\vAll that follows MODULE belongs to the guest. It sees no file and no environment "
           "variable unless it is given one. --dir, --env and --preload may be repeated.\n\n"
           "Exit status: the guest's own; 134 for a trap; 124 for a timeout; 2 for a wrong call; "
           "1 for a module or file that cannot be used.",
};

void run_options_free(struct run_options *options)
{
    free(options->dirs.items);
    free(options->env.items);
    free(options->preloads.items);
    free(options->args.items);
}
