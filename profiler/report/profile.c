#include "profiler/report/profile.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <wasmtrail/store.h>

#include "frames/array.h"
#include "profiler/symbols/printable.h"

static void free_frame(void *pointer)
{
    struct frame *frame = pointer;
    free(frame->label);
    free(frame->module);
    free(frame);
}

wt_error *profile_init(struct profile *profile, struct profile_options options)
{
    *profile = (struct profile){.options = options};
    return call_tree_init(&profile->tree);
}

void profile_free(struct profile *profile)
{
    call_tree_free(&profile->tree);
    tdestroy(profile->frames_by_key, free_frame);
    free(profile->frames);
    for (size_t i = 0; i < profile->source_count; i++) {
        free(profile->sources[i].module);
        free(profile->sources[i].clock);
        wt_error_free(profile->sources[i].flaw);
    }
    free(profile->sources);
}

/* By label first, and then by module, so that namesakes are neighbours. */
static int compare_frames(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    int order = strcmp(a->label, b->label);
    if (order == 0)
        order = strcmp(a->module, b->module);
    if (order == 0)
        order = (int)a->kind - (int)b->kind;
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool is_gap(const char *note)
{
    unsigned count;
    // NOLINTNEXTLINE(cert-err34-c): the count is not used
    return sscanf(note, WT_PPROF_NOTE_OMITTED_FORMAT, &count) == 1;
}

static char *make_label(const struct profile *profile, const struct frame *frame, const char *name)
{
    char numbered[32];
    if (frame->kind == WT__PPROF__KIND__KIND_WASM && (profile->options.index_names || !*name)) {
        snprintf(numbered, sizeof numbered, "wasm-function[%" PRIu32 "]", frame->index);
        name = numbered;
    }
    if (frame->kind == WT__PPROF__KIND__KIND_NOTE && profile->options.merge_gaps && is_gap(name))
        name = ANY_GAP;
    return wt_printable(wt_name_of(*name ? name : WT_PPROF_NOTE_UNKNOWN));
}

wt_error *profile_frame(struct profile *profile, Wt__Pprof__Kind kind, const char *name,
                        const char *module_path, uint32_t index, uint32_t *id)
{
    if (!wt_array_reserve(profile->frames, profile->frame_capacity, profile->frame_count + 1))
        return wt_error_no_memory();
    struct frame *frame = malloc(sizeof *frame);
    if (!frame)
        return wt_error_no_memory();

    bool is_wasm = kind == WT__PPROF__KIND__KIND_WASM;
    *frame = (struct frame){
        .kind = kind,
        .module = wt_printable(wt_name_of(is_wasm ? basename(module_path) : "")),
        .index = is_wasm ? index : 0,
        .id = (uint32_t)profile->frame_count,
    };
    frame->label = make_label(profile, frame, name);
    struct frame **known = NULL;
    if (frame->label && frame->module)
        known = tsearch(frame, &profile->frames_by_key, compare_frames);
    if (known && *known == frame)
        profile->frames[profile->frame_count++] = frame;
    else
        free_frame(frame);
    if (!known)
        return wt_error_no_memory();
    *id = (*known)->id;
    return NULL;
}

wt_error *profile_descend_to_unknown(struct profile *profile, uint32_t *node)
{
    uint32_t frame = 0;
    wt_error *error = profile_frame(profile, WT__PPROF__KIND__KIND_NOTE, "", "", 0, &frame);
    return error ? error : call_tree_descend(&profile->tree, node, frame);
}

wt_error *profile_add_source(struct profile *profile, struct source **source)
{
    if (!wt_array_reserve(profile->sources, profile->source_capacity, profile->source_count + 1))
        return wt_error_no_memory();
    *source = &profile->sources[profile->source_count++];
    return NULL;
}

/* twalk_r() visits the frames in order; `context` points to the one before. */
static void mark_namesakes(const void *node, VISIT visit, void *context)
{
    if (visit != postorder && visit != leaf)
        return;
    struct frame *frame = *(struct frame *const *)node, **previous = context;
    if (*previous && strcmp((*previous)->label, frame->label) == 0) {
        if (strcmp((*previous)->module, frame->module) == 0)
            (*previous)->namesake_here = frame->namesake_here = true;
        else
            (*previous)->namesake_elsewhere = frame->namesake_elsewhere = true;
    }
    *previous = frame;
}

wt_error *profile_finish(struct profile *profile)
{
    struct frame *previous = NULL;
    twalk_r(profile->frames_by_key, mark_namesakes, &previous);
    return call_tree_finish(&profile->tree);
}
