/* The call tree, from the top down. */
#include "profiler/report/formats.h"
#include "profiler/report/layout.h"
#include "profiler/report/outline.h"

enum {
    LEAST_SHARE = 200, /* a callee with less than 1/200 of all time has no row of its own */
    INDENT_LEVELS = 32,
};

/* Indentation starts over every INDENT_LEVELS, after the number of levels that it leaves out. */
static void start_row(FILE *out, const struct profile *profile, uint64_t total, uint64_t self,
                      unsigned depth)
{
    print_time(out, profile, total);
    print_time(out, profile, self);
    unsigned indent = depth % INDENT_LEVELS;
    if (depth > indent)
        fprintf(out, "+%u ", depth - indent);
    fprintf(out, "%*s", (int)(2 * indent), "");
}

/* An outline is shallow, so this recursion is. */
static void print_callees(FILE *out, const struct profile *profile, const struct outline *outline,
                          uint32_t caller, unsigned depth)
{
    const struct call_node *nodes = outline->tree.nodes;
    uint64_t least = profile->nanos / LEAST_SHARE, small_total = 0, small_self = 0;
    size_t small_count = 0;
    for (uint32_t i = nodes[caller].first_child; i != CALL_TREE_ROOT; i = nodes[i].next_sibling) {
        if (nodes[i].total == 0)
            break;
        if (nodes[i].total < least) {
            small_count++;
            small_total += nodes[i].total;
            small_self += nodes[i].self;
            continue;
        }
        start_row(out, profile, nodes[i].total, nodes[i].self, depth);
        if (nodes[i].frame == OUTLINE_GAP)
            fputs(ANY_GAP, out);
        else
            print_frame_label(out, profile->frames[nodes[i].frame]);
        fputs(outline->repeats[i] ? " [recursive]\n" : "\n", out);
        print_callees(out, profile, outline, i, depth + 1);
    }
    if (small_count > 0 && small_total >= least) {
        start_row(out, profile, small_total, small_self, depth);
        fprintf(out, "[%zu others]\n", small_count);
    }
}

wt_error *print_tree(FILE *out, const struct profile *profile)
{
    if (!print_header(out, profile))
        return NULL;
    struct outline outline;
    wt_error *error = outline_init(&outline, &profile->tree);
    if (!error) {
        fprintf(out, "Calls with less than %g%% of the time are not shown.\n", 100.0 / LEAST_SHARE);
        print_titles(out, "Total", "Self");
        print_callees(out, profile, &outline, CALL_TREE_ROOT, 0);
    }
    outline_free(&outline);
    return error;
}
