#include "profiler/cli/backtrace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <wasmtrail/module.h>
#include <wasmtrail/store.h>

#include "profiler/symbols/label.h"
#include "profiler/symbols/printable.h"

/* The inner end is the longer: a language's own way to abort can take a dozen frames. */
enum {
    INNER_FRAMES = 30,
    OUTER_FRAMES = 10,
    REPEATS = 3
};

static void print_frame(FILE *out, size_t depth, const wt_place *place)
{
    char *label = wt_readable_label(place);
    fprintf(out, "%6zu  %s", depth, label ? label : "?");
    free(label);
    if (place->kind == WT_CODE_FUNCTION) {
        char *module = wt_printable(wt_name_of(basename(wt_module_get_info(place->module).name)));
        fprintf(out, " (%s:wasm-function[%" PRIu32 "]:0x%" PRIx32 ")", module ? module : "?",
                place->function_index, place->offset);
        free(module);
    }
    fputc('\n', out);
}

static bool same_place(const wt_place *a, const wt_place *b)
{
    return a->module == b->module && a->function_index == b->function_index &&
           a->offset == b->offset;
}

void print_backtrace(FILE *out, wt_backtrace trace)
{
    size_t total = trace.count + trace.omitted, next_depth = 0, repeats = 0;
    for (size_t i = 0; i < trace.count; i++) {
        size_t depth = i < trace.omitted_at ? i : i + trace.omitted;
        repeats = i > 0 && same_place(&trace.frames[i - 1], &trace.frames[i]) ? repeats + 1 : 0;
        bool in_the_middle = depth >= INNER_FRAMES && depth + OUTER_FRAMES < total;
        if ((in_the_middle || repeats >= REPEATS) && depth + 1 < total)
            continue;
        size_t skipped = depth - next_depth;
        if (skipped > 0)
            fprintf(out, "%6s  [%zu frame%s omitted]\n", "", skipped, skipped == 1 ? "" : "s");
        print_frame(out, depth, &trace.frames[i]);
        next_depth = depth + 1;
    }
}
