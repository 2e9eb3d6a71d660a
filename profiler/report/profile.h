/* What one or more recordings add up to: the time spent in each stack of functions. */
#ifndef PROFILER_REPORT_PROFILE_H
#define PROFILER_REPORT_PROFILE_H

#include "profiler/pprof/conventions.h"
#include "profiler/report/call_tree.h"

#define ANY_GAP "[frames omitted]"

/* A function, an exit or a note. Its strings are safe to print. */
struct frame {
    Wt__Pprof__Kind kind;
    char *label;
    char *module;   /* a wasm function's file, without the directory; else empty */
    uint32_t index; /* of a wasm function */
    uint32_t id;    /* its place in profile.frames, and its number in profile.tree */
    /* Set by profile_finish() if another frame, from the same or another module, has its label. */
    bool namesake_here, namesake_elsewhere;
};

/* What a recording says about itself. Its strings are safe to print. */
struct source {
    char *module;   /* the main one, without the directory; NULL if no wasm was sampled */
    char *clock;    /* NULL in a profile from another tool */
    wt_error *flaw; /* why only a part of it could be read, or NULL */
    bool wall;
    bool has_go;
    uint64_t period; /* in nanoseconds, or 0 if unknown */
    uint64_t samples, nanos;
    bool has_summary; /* without one, the following are unknown */
    uint64_t stacks, dropped, cut, sampled_nanos;
};

struct profile_options {
    bool index_names; /* label each wasm function wasm-function[N] */
    bool merge_gaps;  /* make one frame of every "[N frames omitted]", whatever its N */
};

struct profile {
    struct profile_options options;
    struct call_tree tree;
    struct frame **frames;
    size_t frame_count, frame_capacity;
    void *frames_by_key; /* for tsearch() */
    struct source *sources;
    size_t source_count, source_capacity;
    uint64_t samples, nanos;
};

/* The caller frees the profile, even after a failure. */
WT_MUST_USE wt_error *profile_init(struct profile *profile, struct profile_options options);
void profile_free(struct profile *profile);

/* Finds or adds the frame for a function of a recording. The strings are untrusted, and copied. */
WT_MUST_USE wt_error *profile_frame(struct profile *profile, Wt__Pprof__Kind kind, const char *name,
                                    const char *module_path, uint32_t index, uint32_t *id);

/* Moves *node to its child for code that has no name. */
WT_MUST_USE wt_error *profile_descend_to_unknown(struct profile *profile, uint32_t *node);

/* Adds an empty source, which the profile owns, with all that it points to. It moves with the next
 * one. */
WT_MUST_USE wt_error *profile_add_source(struct profile *profile, struct source **source);

/* Call it once, after the last recording and before printing. */
WT_MUST_USE wt_error *profile_finish(struct profile *profile);

#endif
