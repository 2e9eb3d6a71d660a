/* Runs guest.wat under the sampler, and reads the recording back. Failures fail the test. */
#ifndef TESTS_SAMPLER_HARNESS_H
#define TESTS_SAMPLER_HARNESS_H

#include "profiler/pprof/conventions.h"
#include "tests/sampler/cmocka.h"

#include <stdatomic.h>
#include <stdio.h>
#include <wasmtrail/error.h>
#include <wasmtrail/module.h>
#include <wasmtrail/profiler.h>
#include <wasmtrail/store.h>

void assert_ok(wt_error *error);
void assert_error(wt_error *error, const char *message);

/* Spends this much of the thread's CPU time outside wasm. */
void burn(int milliseconds);

/* What malloc() has handed out. */
size_t allocated_bytes(void);

wt_error *write_nowhere(void *data, const void *bytes, size_t size);

struct guest {
    wt_module *module;
    wt_store *store;
    wt_instance *instance;
    void (*work)(void); /* the import host.work */
    _Atomic int64_t deadline;
    atomic_bool has_asked; /* whether its time is up */
};

/* `name` is the module's name in the recording. *guest must not move. */
void guest_load(struct guest *guest, const char *name);
void guest_free(struct guest *guest);

/* Calls an export, which returns after this much of the thread's CPU time. */
void guest_run(struct guest *guest, const char *export, int32_t argument, int milliseconds);
void guest_run_with(struct guest *guest, const wt_call_options *options, const char *export,
                    int32_t argument, int milliseconds);

struct trial {
    FILE *file;
    wt_sampler *sampler;
    wt_sampler_stats stats;
    Wt__Pprof__Profile *profile;
};

/* Sets options.fd to a temporary file. */
void trial_start(struct trial *trial, wt_sampler_options options);

/* Stops, reads the profile, and checks it. */
void trial_stop(struct trial *trial);
void trial_free(struct trial *trial);

/* What the file holds so far. The caller frees it with wt__pprof__profile__free_unpacked(). */
Wt__Pprof__Profile *trial_read(const struct trial *trial);
Wt__Pprof__Profile *read_buffer(const wt_sampler_buffer *buffer);

/* A complete recording must be consistent, and agree with the statistics. */
void check_profile(const Wt__Pprof__Profile *profile, const wt_sampler_stats *stats);

/* NULL if the sample has none with that key. */
const Wt__Pprof__Label *label_of(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                                 const char *key);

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
bool stack_matches(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                   const char *pattern);

/* To explain a failure. */
void print_stacks(const Wt__Pprof__Profile *profile);

#endif
