/* A limit on memory, and a trap with its backtrace. */
#include "example.h"

static void print_trap(const wt_error *error)
{
    puts(wt_error_message(error));
    wt_backtrace backtrace = wt_error_backtrace(error);
    for (size_t i = 0; i < backtrace.count; i++) {
        char label[128];
        wt_place_label(&backtrace.frames[i], label, sizeof label);
        printf("  in %s at %#x\n", label, backtrace.frames[i].offset);
    }
}

int main(int argc, char **argv)
{
    struct plugin plugin = plugin_start(argc, argv);
    wt_store_limits limits = {.memory_bytes = 1 << 20, .stack_bytes = 256 << 10};
    wt_store_set_limits(plugin.store, limits);

    wt_value result;
    check(plugin_call(&plugin, "grow", 16, &result));
    printf("growing past 1 MiB gives %d\n", result.i32);

    wt_error *error = plugin_call(&plugin, "share", 0, &result);
    if (error)
        print_trap(error);
    wt_error_free(error);

    check(plugin_call(&plugin, "share", 4, &result));
    printf("the next call gives %d\n", result.i32);

    plugin_free(&plugin);
    return 0;
}
