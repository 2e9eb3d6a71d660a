#include "tests/spec/script.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/spec/values.h"
#include "tests/spec/world.h"

enum {
    MAX_VALUES = 1000, /* of parameters or of results, as in the JavaScript API */
    SUCCESS = -1,      /* in place of an error kind */
};

struct script {
    const char *path;
    struct world *world;
    json_t *definitions; /* `module_definition` commands by name; "" is the latest */
};

/* Modules */

static wt_error *read_file(const char *path, wt_bytes *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return wt_error_from_errno(errno, "%s", path);
    struct stat status;
    bool ok = fstat(fileno(file), &status) == 0;
    if (ok) {
        *bytes = (wt_bytes){malloc((size_t)status.st_size + 1), (size_t)status.st_size};
        ok = bytes->data && fread(bytes->data, 1, bytes->size, file) == bytes->size;
    }
    wt_error *error = ok ? NULL : wt_error_from_errno(errno, "%s", path);
    fclose(file);
    return error;
}

/* Compiles the command's file, which lies beside the script. `name` is for world_instantiate(). */
static struct outcome load(struct script *script, const json_t *command, bool instantiate,
                           const char *name)
{
    const char *slash = strrchr(script->path, '/');
    int directory_size = slash ? (int)(slash + 1 - script->path) : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", directory_size, script->path,
             text_at(command, "filename"));

    wt_bytes bytes = {0};
    struct outcome outcome = {.error = read_file(path, &bytes)};
    if (!outcome.error)
        outcome = instantiate ? world_instantiate(script->world, bytes, name)
                              : world_compile(script->world, bytes);
    free(bytes.data);
    return outcome;
}

static struct outcome compile(struct script *script, json_t *command)
{
    return load(script, command, false, NULL);
}

static struct outcome try_instance(struct script *script, json_t *command)
{
    return load(script, command, true, NULL);
}

static struct outcome add_instance(struct script *script, json_t *command)
{
    return load(script, command, true, text_at(command, "name"));
}

static struct outcome add_definition(struct script *script, json_t *command)
{
    json_object_set(script->definitions, "", command);
    json_object_set(script->definitions, text_at(command, "name"), command);
    return compile(script, command);
}

static struct outcome instantiate_definition(struct script *script, json_t *command)
{
    const char *name = text_at(command, "module");
    const json_t *definition = json_object_get(script->definitions, name);
    if (!definition)
        return (struct outcome){.error = wt_error_new(WT_ERROR_ARGUMENT, "no module %s", name)};
    return load(script, definition, true, text_at(command, "name"));
}

static struct outcome register_instance(struct script *script, json_t *command)
{
    return world_register(script->world, text_at(command, "name"), text_at(command, "as"));
}

/* Actions */

struct values {
    size_t count;
    wt_value items[MAX_VALUES];
};

static wt_error *get_global(wt_instance *instance, wt_name field, struct values *results)
{
    results->count = 1;
    if (!wt_instance_global(instance, field, results->items))
        return wt_error_new(WT_ERROR_ARGUMENT, "no such global is exported");
    return NULL;
}

static wt_error *invoke(wt_instance *instance, wt_name field, const json_t *arguments,
                        struct values *results)
{
    wt_function *function = wt_instance_function(instance, field);
    if (!function)
        return wt_error_new(WT_ERROR_ARGUMENT, "no such function is exported");
    struct values args = {.count = json_array_size(arguments)};
    results->count = wt_function_signature(function)->result_count;
    if (args.count > MAX_VALUES || results->count > MAX_VALUES)
        return wt_error_new(WT_ERROR_ARGUMENT, "more than %d values", MAX_VALUES);
    wt_error *error = NULL;
    for (size_t i = 0; i < args.count && !error; i++)
        error = parse_value(json_array_get(arguments, i), &args.items[i]);
    return error ? error : wt_call(function, args.items, args.count, results->items);
}

static struct outcome perform(struct script *script, const json_t *command, struct values *results)
{
    const json_t *action = json_object_get(command, "action");
    bool is_call = strcmp(text_at(action, "type"), "get") != 0;
    wt_instance *instance;
    struct outcome outcome =
        world_use(script->world, text_at(action, "module"), is_call, &instance);
    if (outcome.error || outcome.missing_feature)
        return outcome;
    wt_name field = {text_at(action, "field"),
                     json_string_length(json_object_get(action, "field"))};
    outcome.error = is_call ? invoke(instance, field, json_object_get(action, "args"), results)
                            : get_global(instance, field, results);
    return outcome;
}

static struct outcome act(struct script *script, json_t *command)
{
    struct values results;
    return perform(script, command, &results);
}

static struct outcome act_and_compare(struct script *script, json_t *command)
{
    struct values results = {0};
    struct outcome outcome = perform(script, command, &results);
    if (outcome.error || outcome.missing_feature)
        return outcome;
    const json_t *expected = json_object_get(command, "expected");
    const json_t *either = json_object_get(command, "either");
    size_t count = either ? 1 : json_array_size(expected);
    if (count != results.count)
        outcome.error =
            wt_error_new(WT_ERROR_ARGUMENT, "expected %zu results, got %zu", count, results.count);
    for (size_t i = 0; i < results.count && !outcome.error; i++)
        outcome.error =
            check_value(either ? either : json_array_get(expected, i), results.items[i]);
    return outcome;
}

/* The engine has no exceptions, so any module that could throw one has to be skipped. */
static struct outcome act_and_catch(struct script *script, json_t *command)
{
    struct outcome outcome = act(script, command);
    if (!outcome.error && !outcome.missing_feature)
        outcome.error = wt_error_new(WT_ERROR_ARGUMENT, "expected an exception, got none");
    return outcome;
}

/* Verdicts */

static const struct command_kind {
    const char *type;
    struct outcome (*run)(struct script *script, json_t *command);
    int expected; /* an error kind, or SUCCESS */
} command_kinds[] = {
    {"module", add_instance, SUCCESS},
    {"module_definition", add_definition, SUCCESS},
    {"module_instance", instantiate_definition, SUCCESS},
    {"register", register_instance, SUCCESS},
    {"action", act, SUCCESS},
    {"assert_return", act_and_compare, SUCCESS},
    {"assert_exception", act_and_catch, SUCCESS},
    {"assert_trap", act, WT_ERROR_TRAP},
    {"assert_exhaustion", act, WT_ERROR_TRAP},
    {"assert_malformed", compile, WT_ERROR_INVALID},
    {"assert_invalid", compile, WT_ERROR_INVALID},
    {"assert_unlinkable", try_instance, WT_ERROR_LINK},
    {"assert_uninstantiable", try_instance, WT_ERROR_TRAP},
};

/* The reference interpreter ends some texts with an index, as in "uninitialized element 2". */
static bool starts_with_trap_text(const char *message, const char *text)
{
    size_t size = strlen(text);
    while (size > 0 && strchr(" 0123456789", text[size - 1]))
        size--;
    return strncmp(message, text, size) == 0;
}

/* Replaces what happened with what is wrong about it, if anything. */
static wt_error *judge(wt_error *error, int expected, const char *text)
{
    if (expected == SUCCESS)
        return error;
    if (!error)
        return wt_error_new(WT_ERROR_ARGUMENT, "expected \"%s\", got no error", text);
    const char *message = wt_error_message(error);
    wt_error *wrong = NULL;
    if ((int)wt_error_kind_of(error) != expected)
        wrong = wt_error_new(WT_ERROR_ARGUMENT, "expected \"%s\", got another kind of error: %s",
                             text, message);
    else if (expected == WT_ERROR_TRAP && !starts_with_trap_text(message, text))
        wrong = wt_error_new(WT_ERROR_ARGUMENT, "expected \"%s\", got \"%s\"", text, message);
    wt_error_free(error);
    return wrong;
}

static struct outcome run_command(struct script *script, json_t *command)
{
    for (size_t i = 0; i < sizeof command_kinds / sizeof *command_kinds; i++) {
        const struct command_kind *kind = &command_kinds[i];
        if (strcmp(text_at(command, "type"), kind->type) != 0)
            continue;
        struct outcome outcome = kind->run(script, command);
        if (!outcome.missing_feature)
            outcome.error = judge(outcome.error, kind->expected, text_at(command, "text"));
        return outcome;
    }
    return (struct outcome){.error = wt_error_new(WT_ERROR_ARGUMENT, "unknown command")};
}

/* Prints as "i32.wast:37: assert_return add: NOTE". */
static void print_command(const char *source, const json_t *command, const char *note,
                          const char *detail)
{
    const json_t *action = json_object_get(command, "action");
    const char *subject = action ? text_at(action, "field") : text_at(command, "filename");
    printf("%s:%lld: %s %s: %s%s\n", source, json_integer_value(json_object_get(command, "line")),
           text_at(command, "type"), subject, note, detail);
}

static void count(struct totals *totals, const json_t *command, struct outcome outcome)
{
    bool is_assertion = strncmp(text_at(command, "type"), "assert_", strlen("assert_")) == 0;
    if (outcome.error) {
        totals->failed++;
    } else if (outcome.missing_feature) {
        json_t *counts = totals->skipped_by_feature;
        json_int_t before = json_integer_value(json_object_get(counts, outcome.missing_feature));
        json_object_set_new(counts, outcome.missing_feature, json_integer(before + is_assertion));
        totals->skipped += is_assertion;
    } else {
        totals->passed += is_assertion;
    }
}

static void run_commands(struct script *script, const json_t *json, bool verbose,
                         struct totals *totals)
{
    const char *source = text_at(json, "source_filename");
    const json_t *commands = json_object_get(json, "commands");
    for (size_t i = 0; i < json_array_size(commands); i++) {
        json_t *command = json_array_get(commands, i);
        /* wabt's converter keeps the tests of the text format, which is not the engine's job. */
        if (strcmp(text_at(command, "module_type"), "text") == 0)
            continue;
        if (verbose)
            print_command(source, command, "running", "");
        struct outcome outcome = run_command(script, command);
        if (outcome.error)
            print_command(source, command, "FAILED: ", wt_error_message(outcome.error));
        else if (outcome.missing_feature && verbose)
            print_command(source, command, "skipped for ", outcome.missing_feature);
        count(totals, command, outcome);
        wt_error_free(outcome.error);
    }
}

void run_script(wt_engine *engine, const char *path, bool verbose, struct totals *totals)
{
    struct script script = {.path = path, .definitions = json_object()};
    json_error_t syntax;
    json_t *json = json_load_file(path, JSON_ALLOW_NUL, &syntax);
    wt_error *error;
    if (!json)
        error = wt_error_new(WT_ERROR_ARGUMENT, "%s", syntax.text);
    else if (!json_is_array(json_object_get(json, "commands")))
        error = wt_error_new(WT_ERROR_ARGUMENT, "not a converted script: it has no \"commands\"");
    else
        error = world_new(engine, &script.world);

    if (error) {
        printf("%s: FAILED: %s\n", path, wt_error_message(error));
        totals->failed++;
    } else {
        run_commands(&script, json, verbose, totals);
    }
    wt_error_free(error);
    world_free(script.world);
    json_decref(script.definitions);
    json_decref(json);
}
