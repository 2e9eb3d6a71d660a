#include "profiler/cli/guest.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "profiler/cli/backtrace.h"
#include "profiler/cli/messages.h"
#include "profiler/cli/values.h"
#include "profiler/cli/watchdog.h"

#define COMMAND_ENTRY "_start"
#define LIBRARY_INITIALIZER "_initialize"

struct guest_instance {
    wt_instance *instance;
    wt_function *initializer; /* or NULL */
};

/* Loading */

static wt_error *compile_modules(struct guest *guest)
{
    const struct option_list *preloads = &guest->options->preloads;
    guest->modules = calloc(preloads->count + 1, sizeof(wt_module *));
    if (!guest->modules)
        return wt_error_no_memory();
    for (size_t i = 0; i <= preloads->count; i++) {
        guest->subject =
            i < preloads->count ? strchr(preloads->items[i], '=') + 1 : guest->options->module;
        wt_error *error = wt_module_load(guest->engine, guest->subject, &guest->modules[i]);
        if (error)
            return error;
        guest->module_count++;
    }
    guest->subject = NULL;
    return NULL;
}

wt_error *guest_load(struct guest *guest, const struct run_options *options)
{
    *guest = (struct guest){.options = options};
    /* A closed pipe or a file size limit must fail the write, not kill the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    wt_error *error = wt_engine_new(NULL, &guest->engine);
    if (!error)
        error = wt_store_new(guest->engine, &guest->store);
    if (!error)
        error = compile_modules(guest);
    return error ? error : watchdog_start();
}

/* Linking */

/* The last separator counts, so that any host path can be given. Go finds no file below ".",
 * which other languages take to be the same as "/". */
static wt_error *preopen(wt_wasi *wasi, const char *dir)
{
    const char *separator = NULL;
    for (const char *at = dir; (at = strstr(at, DIR_SEPARATOR)); at++)
        separator = at;
    if (!separator)
        return wt_wasi_preopen(wasi, dir,
                               strcmp(dir, ".") == 0 || strcmp(dir, "./") == 0 ? "/" : dir);

    char *host = strndup(dir, (size_t)(separator - dir));
    if (!host)
        return wt_error_no_memory();
    wt_error *error = wt_wasi_preopen(wasi, host, separator + strlen(DIR_SEPARATOR));
    free(host);
    return error;
}

static wt_error *set_up_wasi(struct guest *guest)
{
    const struct run_options *options = guest->options;
    size_t arg_count = 1 + (options->invoke ? 0 : options->args.count);
    const char **args = calloc(arg_count, sizeof *args);
    if (!args)
        return wt_error_no_memory();
    args[0] = basename(options->module);
    for (size_t i = 1; i < arg_count; i++)
        args[i] = options->args.items[i - 1];

    wt_wasi_options given = {
        .args = args,
        .arg_count = arg_count,
        .env = options->env.items,
        .env_count = options->env.count,
        .stdio = (const int[]){STDIN_FILENO, fileno(guest->output), STDERR_FILENO},
    };
    wt_error *error = wt_wasi_new(&given, &guest->wasi);
    free(args);
    for (size_t i = 0; !error && i < options->dirs.count; i++)
        error = preopen(guest->wasi, options->dirs.items[i]);
    return error ? error : wt_wasi_define(guest->wasi, guest->store);
}

static wt_error *find_initializer(struct guest_instance *linked)
{
    linked->initializer = wt_instance_function(linked->instance, wt_name_of(LIBRARY_INITIALIZER));
    if (!linked->initializer)
        return NULL;
    const wt_signature *signature = wt_function_signature(linked->initializer);
    if (signature->param_count > 0 || signature->result_count > 0)
        return wt_error_new(WT_ERROR_LINK, LIBRARY_INITIALIZER " must take and return nothing");
    return NULL;
}

static wt_error *link_module(struct guest *guest, size_t index)
{
    guest->subject = wt_module_get_info(guest->modules[index]).name;
    return wt_instance_link(guest->store, guest->modules[index], &guest->instances[index].instance);
}

static wt_error *link_preload(struct guest *guest, size_t index)
{
    struct guest_instance *linked = &guest->instances[index];
    wt_error *error = link_module(guest, index);
    if (!error)
        error = find_initializer(linked);
    if (error)
        return error;

    const char *option = guest->options->preloads.items[index];
    char *name = strndup(option, strcspn(option, "="));
    if (!name)
        return wt_error_no_memory();
    error = wt_store_define_instance(guest->store, name, linked->instance);
    free(name);
    return error;
}

static wt_error *parse_parameters(struct guest *guest, const wt_signature *signature)
{
    const char *name = guest->options->invoke;
    const struct option_list *args = &guest->options->args;
    if (args->count != signature->param_count)
        return wt_error_new(WT_ERROR_ARGUMENT, "'%s' takes %u argument%s, not %zu", name,
                            signature->param_count, signature->param_count == 1 ? "" : "s",
                            args->count);
    for (size_t i = 0; i < args->count; i++) {
        if (!parse_value(args->items[i], signature->params[i], &guest->values[i]))
            return wt_error_new(WT_ERROR_ARGUMENT,
                                "argument %zu of '%s' has type %s, and cannot be '%s'", i + 1, name,
                                wt_type_name(signature->params[i]), args->items[i]);
    }
    return NULL;
}

static wt_error *find_entry(struct guest *guest, wt_instance *instance)
{
    const char *invoke = guest->options->invoke;
    guest->entry = wt_instance_function(instance, wt_name_of(invoke ? invoke : COMMAND_ENTRY));
    if (!guest->entry && invoke)
        return wt_error_new(WT_ERROR_ARGUMENT, "exports no function named '%s'", invoke);
    if (!guest->entry)
        return wt_error_new(WT_ERROR_LINK,
                            "exports no " COMMAND_ENTRY "; name a function with --invoke");

    const wt_signature *signature = wt_function_signature(guest->entry);
    guest->values =
        calloc((size_t)signature->param_count + signature->result_count + 1, sizeof(wt_value));
    if (!guest->values)
        return wt_error_no_memory();
    if (!invoke && signature->param_count > 0)
        return wt_error_new(WT_ERROR_LINK, COMMAND_ENTRY " takes parameters; use --invoke");
    return invoke ? parse_parameters(guest, signature) : NULL;
}

static wt_error *link_main(struct guest *guest, size_t index)
{
    struct guest_instance *linked = &guest->instances[index];
    const char *invoke = guest->options->invoke;
    wt_error *error = link_module(guest, index);
    if (!error && invoke && strcmp(invoke, LIBRARY_INITIALIZER) != 0)
        error = find_initializer(linked);
    return error ? error : find_entry(guest, linked->instance);
}

wt_error *guest_link(struct guest *guest, FILE *output)
{
    guest->subject = NULL;
    guest->output = output;
    guest->instances = calloc(guest->module_count, sizeof *guest->instances);
    if (!guest->instances)
        return wt_error_no_memory();
    wt_error *error = set_up_wasi(guest);
    if (guest->options->stub_imports)
        wt_store_stub_missing_imports(guest->store);

    size_t preloads = guest->options->preloads.count;
    for (size_t i = 0; !error && i < preloads; i++)
        error = link_preload(guest, i);
    return error ? error : link_main(guest, preloads);
}

/* Running */

/* The watchdog may fire between two calls, where it has nothing to interrupt. */
static wt_error *check_watchdog(void)
{
    return watchdog_has_fired() ? wt_error_new(WT_ERROR_INTERRUPTED, "interrupted") : NULL;
}

/* A module is initialized at once, since the next one's start function may call it. */
static wt_error *start_module(struct guest *guest, size_t index)
{
    const struct guest_instance *linked = &guest->instances[index];
    guest->subject = wt_module_get_info(guest->modules[index]).name;
    wt_error *error = wt_instance_start(linked->instance);
    if (!error && linked->initializer)
        error = wt_call(linked->initializer, NULL, 0, NULL);
    return error ? error : check_watchdog();
}

wt_error *guest_run(struct guest *guest)
{
    if (guest->options->timeout > 0)
        watchdog_set_timeout(guest->options->timeout);
    wt_error *error = NULL;
    for (size_t i = 0; !error && i < guest->module_count; i++)
        error = start_module(guest, i);
    size_t count = wt_function_signature(guest->entry)->param_count;
    return error ? error : wt_call(guest->entry, guest->values, count, guest->values + count);
}

/* Ending */

static int print_results(const struct guest *guest)
{
    FILE *out = guest->output;
    const wt_signature *signature = wt_function_signature(guest->entry);
    for (uint32_t i = 0; i < signature->result_count; i++) {
        print_value(out, guest->values[signature->param_count + i]);
        fputc('\n', out);
    }
    if (fflush(out) == 0 && !ferror(out))
        return 0;
    return complain(NULL, wt_error_from_errno(errno, "cannot write the results"));
}

/* Only eight bits reach the parent, and a failure must not turn into success on the way. */
static int exit_status(uint32_t guest_status)
{
    int low_bits = (int)(guest_status & 0xff);
    return low_bits || !guest_status ? low_bits : EXIT_FAILURE;
}

static bool is_guest_outcome(const wt_error *error)
{
    wt_error_kind kind = wt_error_kind_of(error);
    return kind == WT_ERROR_TRAP || kind == WT_ERROR_INTERRUPTED || kind == WT_ERROR_EXIT;
}

static int explain_outcome(const struct guest *guest, const wt_error *error)
{
    if (wt_error_kind_of(error) == WT_ERROR_EXIT)
        return exit_status(wt_error_exit_status(error));
    if (wt_error_kind_of(error) == WT_ERROR_TRAP) {
        say("trap: %s", wt_error_message(error));
        print_backtrace(stderr, wt_error_backtrace(error));
        return STATUS_TRAP;
    }
    if (watchdog_signal()) {
        say("interrupted by SIG%s", sigabbrev_np(watchdog_signal()));
        return EXIT_FAILURE;
    }
    say("timeout: stopped after %g s", guest->options->timeout);
    print_backtrace(stderr, wt_error_backtrace(error));
    return STATUS_TIMEOUT;
}

int guest_finish(struct guest *guest, wt_error *error)
{
    int status = 0;
    if (error && is_guest_outcome(error)) {
        status = explain_outcome(guest, error);
        wt_error_free(error);
    } else if (error) {
        status = complain(guest->subject, error);
    } else if (guest->options->invoke) {
        status = print_results(guest);
    }

    free(guest->values);
    free(guest->instances);
    wt_store_free(guest->store);
    wt_wasi_free(guest->wasi);
    for (size_t i = 0; i < guest->module_count; i++)
        wt_module_release(guest->modules[i]);
    free(guest->modules);
    wt_engine_release(guest->engine);
    return status;
}
