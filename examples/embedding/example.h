/* What the examples share. Each is run with the path of plugin.wasm. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
#include <wasmtrail/store.h>

static inline void check(wt_error *error)
{
    if (error) {
        fprintf(stderr, "%s\n", wt_error_message(error));
        exit(1);
    }
}

struct plugin {
    wt_engine *engine;
    wt_module *module;
    wt_store *store;
    wt_instance *instance;
};

static inline struct plugin plugin_load(int argc, char **argv)
{
    if (argc != 2)
        check(wt_error_new(WT_ERROR_ARGUMENT, "usage: %s plugin.wasm", argv[0]));
    struct plugin plugin = {0};
    check(wt_engine_new(NULL, &plugin.engine));
    check(wt_module_load(plugin.engine, argv[1], &plugin.module));
    check(wt_store_new(plugin.engine, &plugin.store));
    return plugin;
}

/* For the examples that call no import. */
static inline struct plugin plugin_start(int argc, char **argv)
{
    struct plugin plugin = plugin_load(argc, argv);
    wt_store_stub_missing_imports(plugin.store);
    check(wt_instantiate(plugin.store, plugin.module, &plugin.instance));
    return plugin;
}

static inline wt_error *plugin_call(const struct plugin *plugin, const char *name, int32_t number,
                                    wt_value *result)
{
    *result = (wt_value){0};
    wt_function *function = wt_instance_function(plugin->instance, wt_name_of(name));
    if (!function)
        return wt_error_new(WT_ERROR_LINK, "the plugin lacks %s", name);
    wt_value argument = {.type = WT_I32, .i32 = number};
    return wt_call(function, &argument, 1, result);
}

static inline void plugin_free(struct plugin *plugin)
{
    wt_store_free(plugin->store);
    wt_module_release(plugin->module);
    wt_engine_release(plugin->engine);
}

#endif
