/* dladdr() is of no use here. It knows only exported names, and takes a lock that a library's
 * destructor holds, perhaps while it frees a module and so waits for the sampler. */
#include "profiler/symbols/native.h"

#include "profiler/symbols/demangle.h"
#include "profiler/symbols/label.h"
#include "profiler/symbols/libunwind.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

struct call {
    void (*job)(void *);
    void *argument;
};

static int run_job(struct dl_phdr_info *object, size_t size, void *opaque)
{
    (void)object, (void)size;
    const struct call *call = opaque;
    call->job(call->argument);
    return true;
}

/* The loader unmaps under the recursive lock that it holds around this callback. */
void wt_with_libraries_held(void (*job)(void *), void *argument)
{
    dl_iterate_phdr(run_job, &(struct call){job, argument});
}

static int read_unloads(struct dl_phdr_info *object, size_t size, void *count)
{
    (void)size;
    *(uint64_t *)count = object->dlpi_subs;
    return true;
}

uint64_t wt_libraries_unloaded(void)
{
    uint64_t count = 0;
    dl_iterate_phdr(read_unloads, &count);
    return count;
}

struct search {
    uintptr_t address;
    struct wt_span segment;
    uintptr_t base;
    const char *path; /* valid while libraries are held */
};

static int search_object(struct dl_phdr_info *object, size_t size, void *opaque)
{
    (void)size;
    struct search *search = opaque;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *header = &object->dlpi_phdr[i];
        uintptr_t begin = object->dlpi_addr + header->p_vaddr;
        struct wt_span segment = {begin, begin + header->p_filesz};
        if (header->p_type == PT_LOAD && header->p_flags & PF_R &&
            wt_span_holds(segment, search->address)) {
            *search =
                (struct search){search->address, segment, object->dlpi_addr, object->dlpi_name};
            return true;
        }
    }
    return false;
}

struct wt_span wt_native_segment_at(uintptr_t address)
{
    struct search search = {.address = address};
    dl_iterate_phdr(search_object, &search);
    return search.segment;
}

static void widen_to_function(void *opaque)
{
    struct wt_span *span = opaque;
    unw_proc_info_t info = {0};
    if (wt_libunwind.local->find_proc_info(*wt_libunwind.local_addr_space, span->begin, &info,
                                           false, NULL) >= 0)
        *span = (struct wt_span){info.start_ip, info.end_ip};
    else
        *span = (struct wt_span){0};
}

struct wt_span wt_native_function_at(uintptr_t address)
{
    struct wt_span span = {address, address};
    wt_with_libraries_held(widen_to_function, &span);
    return span;
}

struct naming {
    uintptr_t function;
    char text[WT_NAME_MAX];
};

static void find_name(void *opaque)
{
    struct naming *naming = opaque;
    struct search search = {.address = naming->function};
    if (!dl_iterate_phdr(search_object, &search))
        return;
    /* This gives the nearest symbol below, which in a stripped file is another function's. */
    unw_word_t distance = 0;
    int result =
        wt_libunwind.local->get_proc_name(*wt_libunwind.local_addr_space, naming->function,
                                          naming->text, sizeof naming->text, &distance, NULL);
    if ((result == 0 || result == -UNW_ENOMEM) && distance == 0 && naming->text[0])
        return;
    snprintf(naming->text, sizeof naming->text, "%s+0x%" PRIxPTR,
             search.path[0] ? basename(search.path) : program_invocation_short_name,
             naming->function - search.base);
}

char *wt_native_label(uintptr_t function)
{
    struct naming naming = {.function = function};
    wt_with_libraries_held(find_name, &naming);
    if (!naming.text[0])
        return strdup("[native code]");
    /* GCC's second name for an exported function. */
    const char *alias = strstr(naming.text, ".localalias");
    size_t size = alias ? (size_t)(alias - naming.text) : strlen(naming.text);
    return wt_readable_name((wt_name){naming.text, size});
}
