#include "jit/api/engine.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <wasmtrail/module.h>

#include "frames/arch/cpu.h"
#include "jit/runtime/traps.h"

/* Hosts that want a real-time signal mostly take the first few. */
#define DEFAULT_INTERRUPT_SIGNAL (SIGRTMIN + 6)

static unsigned usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (unsigned)CPU_COUNT(&cpus) : 1;
}

static bool address_space_is_limited(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

wt_error *wt_engine_new(const wt_engine_options *options, wt_engine **engine)
{
    wt_engine_options wanted = options ? *options : (wt_engine_options){0};
    int signal = wanted.interrupt_signal ? wanted.interrupt_signal : DEFAULT_INTERRUPT_SIGNAL;
    if (signal < SIGRTMIN || signal > SIGRTMAX)
        return wt_error_new(WT_ERROR_ARGUMENT, "%d is not a real-time signal", signal);
    uint32_t cpu_features = 0;
    if (!wt_cpu_detect(&cpu_features))
        return wt_error_new(WT_ERROR_SYSTEM, "this CPU is older than " WT_BASELINE_CPU);
    wt_engine *created = malloc(sizeof *created);
    if (!created)
        return wt_error_no_memory();
    *created = (wt_engine){
        .references = 1,
        .compile_threads = wanted.compile_threads ? wanted.compile_threads : usable_cpus(),
        .cpu_features = wanted.baseline_cpu ? 0 : cpu_features,
        .interrupt_signal = signal,
        .explicit_bounds_checks = wanted.explicit_bounds_checks || address_space_is_limited(),
    };

    wt_error *error = created->explicit_bounds_checks ? NULL : wt_install_fault_handler();
    for (int i = 0; !error && i < WT_HELPER_COUNT; i++)
        error = wt_type_intern_text(&created->types, wt_helpers[i].signature,
                                    &created->helper_types[i]);
    if (error)
        wt_engine_release(created);
    else
        *engine = created;
    return error;
}

wt_engine *wt_engine_retain(wt_engine *engine)
{
    atomic_fetch_add(&engine->references, 1);
    return engine;
}

void wt_engine_release(wt_engine *engine)
{
    if (!engine || atomic_fetch_sub(&engine->references, 1) != 1)
        return;
    for (int i = 0; i < WT_HELPER_COUNT; i++)
        wt_type_release(&engine->types, engine->helper_types[i]);
    free(engine);
}
