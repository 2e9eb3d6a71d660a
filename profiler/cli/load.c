#include "profiler/cli/load.h"

#include "profiler/cli/messages.h"

int load_module(const char *path, unsigned threads, wt_module **module)
{
    wt_engine *engine;
    wt_error *error = wt_engine_new(&(wt_engine_options){.compile_threads = threads}, &engine);
    if (error)
        return complain(NULL, error);
    error = wt_module_load(engine, path, module);
    wt_engine_release(engine);
    return complain(path, error);
}
