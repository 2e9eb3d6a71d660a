/* Times attaching and detaching hooks on a module, and on one of its functions. */
#include <stdio.h>
#include <wasmtrail/hooks.h>

#include "bench/host.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: timed-hooks MODULE");
    const wt_hook_callbacks nothing = {0};
    wt_engine *engine;
    wt_module *module;
    wt_hook *hook;
    check(wt_engine_new(NULL, &engine));
    check(wt_module_load(engine, argv[1], &module));
    wt_module_info info = wt_module_get_info(module);

    double start = now_seconds();
    check(wt_hook_module(module, &nothing, &hook));
    double attached = now_seconds();
    check(wt_hook_detach(hook));
    double detached = now_seconds();
    check(wt_hook_function(module, info.imported_functions + info.defined_functions / 2, &nothing,
                           &hook));
    double one = now_seconds();
    printf("{\"functions\":%u,\"attach\":%f,\"detach\":%f,\"one\":%f}\n", info.defined_functions,
           attached - start, detached - attached, one - detached);

    check(wt_hook_detach(hook));
    wt_module_release(module);
    wt_engine_release(engine);
    return EXIT_SUCCESS;
}
