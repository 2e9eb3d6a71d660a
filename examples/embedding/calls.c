/* Imports of both kinds, a call, and the guest's memory. */
#include <string.h>

#include "example.h"

static int32_t twice(wt_caller *caller, int32_t number)
{
    (void)caller;
    return 2 * number;
}

static wt_error *log_text(wt_caller *caller, const wt_value *args, wt_value *results)
{
    (void)results;
    wt_bytes memory = wt_caller_memory(caller);
    uint64_t at = (uint32_t)args[0].i32, size = (uint32_t)args[1].i32;
    if (at + size > memory.size)
        return wt_error_new(WT_ERROR_TRAP, "the text is out of bounds");
    fwrite(memory.data + at, 1, size, wt_caller_data(caller));
    return NULL;
}

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_load(argc, argv);
    check(wt_store_define_native(plugin.store, "host", "twice", "i:i", (wt_native *)twice, NULL));
    check(wt_store_define_callback(plugin.store, "host", "log", "ii:", log_text, stdout));
    check(wt_instantiate(plugin.store, plugin.module, &plugin.instance));

    static const char text[] = "hello\n";
    wt_bytes memory;
    if (wt_instance_memory(plugin.instance, wt_name_of("memory"), &memory) &&
        memory.size >= sizeof text)
        memcpy(memory.data, text, sizeof text);

    wt_value result;
    check(plugin_call(&plugin, "echo", (int32_t)strlen(text), &result));
    printf("echo returned %d\n", result.i32);

    plugin_free(&plugin);
    return 0;
}
