/* Runs guest.wat under the sampler, and reads the recording back. Failures fail the test. */
#ifndef TESTS_SAMPLER_HARNESS_H
#define TESTS_SAMPLER_HARNESS_H

#include "profiler/pprof/conventions.h"
#include "tests/sampler/cmocka.h"

#include <stdio.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
#include <wasmtrail/profiler.h>
#include <wasmtrail/store.h>

void assert_ok(wt_error *error);

struct guest {
    wt_module *module;
    wt_store *store;
    wt_instance *instance;
    void (*work)(void); /* the import host.work */
    int64_t deadline;
};

/* `name` is the module's name in the recording. *guest must not move. */
void guest_load(struct guest *guest, const char *name);
void guest_free(struct guest *guest);

/* Calls an export, which returns after this much of the thread's CPU time. */
void guest_run(struct guest *guest, const char *export, int32_t argument, int milliseconds);

struct session {
    FILE *file;
    wt_sampler *sampler;
    wt_sampler_stats stats;
    Wt__Pprof__Profile *profile;
};

/* Sets options.fd to a temporary file. */
void session_start(struct session *session, wt_sampler_options options);

/* Stops, reads the profile, and checks that it is consistent and agrees with the statistics. */
void session_stop(struct session *session);
void session_free(struct session *session);

/* What the file holds so far. The caller frees it with wt__pprof__profile__free_unpacked(). */
Wt__Pprof__Profile *session_read(const struct session *session);

/* Frame 0 is the innermost. */
const Wt__Pprof__Location *location_at(const Wt__Pprof__Profile *profile,
                                       const Wt__Pprof__Sample *sample, size_t frame);
const Wt__Pprof__Function *function_at(const Wt__Pprof__Profile *profile,
                                       const Wt__Pprof__Sample *sample, size_t frame);
const char *name_at(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                    size_t frame);

/* The samples whose stack, outermost first and with runs of a name written as "name xN", matches
 * this fnmatch() pattern. Brackets read as parentheses: "(entry);dive;down x9;spin". */
uint64_t samples_in(const Wt__Pprof__Profile *profile, const char *pattern);

#endif
