#include "profiler/symbols/libunwind.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <wasmtrail/error.h>

/* libunwind's names are macros, which add the architecture. */
#define QUOTED(text) #text
#define EXPANDED(macro) QUOTED(macro)
#define SONAME "libunwind-" EXPANDED(UNW_TARGET) ".so.8"

struct wt_libunwind wt_libunwind;

static char failure[256];

static void *or_fail(void *found)
{
    if (!found)
        snprintf(failure, sizeof failure, "%s", dlerror());
    return found;
}

static void load(void)
{
    void *library = or_fail(dlopen(SONAME, RTLD_NOW | RTLD_LOCAL));
    if (!library)
        return;
#define LOOK_UP(name) wt_libunwind.name = or_fail(dlsym(library, EXPANDED(unw_##name)));
    WT_LIBUNWIND_SYMBOLS(LOOK_UP)
    /* The first call initializes the library, and with it the local address space. */
    if (!failure[0])
        wt_libunwind.local = wt_libunwind.get_accessors(*wt_libunwind.local_addr_space);
}

wt_error *wt_libunwind_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (wt_libunwind.local)
        return NULL;
    return wt_error_new(WT_ERROR_SYSTEM, "native frames need libunwind: %s", failure);
}
