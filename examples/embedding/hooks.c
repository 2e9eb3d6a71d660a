/* Tracing one call, with its arguments and results. */
#include <wasmtrail/hooks.h>

#include "example.h"

static void enter(void *data, const wt_hook_event *event)
{
    int *depth = data;
    wt_name name = wt_module_function_name(event->module, event->function_index);
    printf("%*s%.*s(%d)\n", 2 * (*depth)++, "", (int)name.size, name.data, event->values[0].i32);
}

static void leave(void *data, const wt_hook_event *event)
{
    int *depth = data;
    --*depth;
    if (event->state == WT_CALL_RETURNED)
        printf("%*s= %d\n", 2 * *depth, "", event->values[0].i32);
}

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    wt_value result;
    int depth = 0;

    wt_hook *hook;
    wt_hook_callbacks callbacks = {.enter = enter, .leave = leave, .data = &depth};
    check(wt_hook_module(plugin.module, &callbacks, &hook));
    check(plugin_call(&plugin, "share", 4, &result));
    check(wt_hook_detach(hook));

    check(plugin_call(&plugin, "share", 5, &result));
    printf("untraced: %d\n", result.i32);

    plugin_free(&plugin);
    return 0;
}
