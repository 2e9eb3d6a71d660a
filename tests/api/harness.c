#include "tests/api/harness.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void check_ok(wt_error *error, const char *file, int line)
{
    if (error)
        _assert_string_equal(wt_error_message(error), "(no error)", file, line);
}

void check_error(wt_error *error, wt_error_kind kind, const char *text, const char *file, int line)
{
    const char *message = error ? wt_error_message(error) : "(no error)";
    if (!error || !strstr(message, text))
        _assert_string_equal(message, text, file, line);
    _assert_int_equal(wt_error_kind_of(error), kind, file, line);
    wt_error_free(error);
}

wt_engine *new_engine(wt_engine_options options)
{
    static struct sigaction engines_action;
    wt_engine *engine = NULL;
    if (!engines_action.sa_sigaction) {
        assert_ok(wt_engine_new(NULL, &engine));
        wt_engine_release(engine);
        sigaction(SIGSEGV, NULL, &engines_action);
    }
    sigaction(SIGSEGV, &engines_action, NULL);
    assert_ok(wt_engine_new(&options, &engine));
    return engine;
}

wt_module *load_fixture(wt_engine *engine, const char *name)
{
    const char *build = getenv("BUILD_DIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/%s.wasm", build ? build : ".", name);
    wt_module *module = NULL;
    assert_ok(wt_module_load(engine, path, &module));
    return module;
}

world open_world(const char *fixture, wt_engine_options options)
{
    world w = {.engine = new_engine(options)};
    w.module = load_fixture(w.engine, fixture);
    assert_ok(wt_store_new(w.engine, &w.store));
    return w;
}

void instantiate(world *w)
{
    assert_ok(wt_instantiate(w->store, w->module, &w->instance));
}

void close_world(world *w)
{
    wt_store_free(w->store);
    wt_module_release(w->module);
    wt_engine_release(w->engine);
    *w = (world){0};
}

wt_error *try_call(wt_instance *instance, const char *name, int32_t argument, int32_t *result)
{
    wt_function *function = wt_instance_function(instance, wt_name_of(name));
    if (!function)
        return wt_error_new(WT_ERROR_ARGUMENT, "the fixture does not export %s", name);
    wt_value value = {.type = WT_I32, .i32 = argument};
    wt_error *error = wt_call(function, &value, 1, &value);
    if (!error && result)
        *result = value.i32;
    return error;
}

int32_t call(wt_instance *instance, const char *name, int32_t argument)
{
    int32_t result = 0;
    assert_ok(try_call(instance, name, argument, &result));
    return result;
}

uint32_t find_instruction(const wt_module *module, uint32_t function, const char *which)
{
    size_t length = strcspn(which, "#");
    long left = which[length] ? strtol(which + length + 1, NULL, 10) : 1;
    wt_function_code code;
    if (!wt_module_function_code(module, function, &code))
        return 0;
    for (uint32_t at = code.first_instruction_offset; at < code.end_offset;) {
        char text[32];
        uint32_t next = wt_module_print_instruction(module, at, text, sizeof text);
        if (strcspn(text, " ") == length && strncmp(text, which, length) == 0 && --left == 0)
            return at;
        at = next;
    }
    return 0;
}

uint32_t find_function(const wt_module *module, const char *name)
{
    wt_module_info info = wt_module_get_info(module);
    for (uint32_t i = 0; i < info.imported_functions + info.defined_functions; i++) {
        wt_name found = wt_module_function_name(module, i);
        if (found.size == strlen(name) && memcmp(found.data, name, found.size) == 0)
            return i;
    }
    return UINT32_MAX;
}

const char *label_of(const wt_place *place)
{
    static _Thread_local char label[128];
    wt_place_label(place, label, sizeof label);
    return label;
}

void run_on_thread(size_t stack_bytes, void *(*work)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    assert_int_equal(pthread_create(&thread, &attributes, work, argument), 0);
    pthread_attr_destroy(&attributes);
    pthread_join(thread, NULL);
}

int run_in_child(int (*work)(void))
{
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        /* Or a failure would go on to run the remaining tests here too. */
        setenv("CMOCKA_TEST_ABORT", "1", true);
        _exit(work());
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

uint64_t next_random(uint64_t *seed)
{
    /* SplitMix64. */
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}
