/* The table of functions. */
#include <stdlib.h>
#include <string.h>

#include "profiler/report/formats.h"
#include "profiler/report/layout.h"

struct row {
    const struct frame *frame;
    uint64_t self, total;
    uint32_t activations; /* on the path that the walk has taken */
};

/* Only a function's outermost activation adds to its total, so recursion counts once. */
static void add_up(const struct call_tree *tree, struct row *rows)
{
    for (struct call_tree_walk walk = {0}; call_tree_step(tree, &walk);) {
        const struct call_node *node = &tree->nodes[walk.node];
        struct row *row = &rows[node->frame];
        if (walk.leaving) {
            row->activations--;
        } else {
            row->self += node->self;
            if (row->activations++ == 0)
                row->total += node->total;
        }
    }
}

static int hottest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->self != b->self)
        return a->self > b->self ? -1 : 1;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return a->frame->id < b->frame->id ? -1 : 1;
}

static wt_error *print_rows(FILE *out, const struct profile *profile, size_t limit,
                            uint64_t least_self)
{
    if (!print_header(out, profile))
        return NULL;
    struct row *rows = calloc(profile->frame_count, sizeof *rows);
    if (!rows)
        return wt_error_no_memory();
    for (size_t i = 0; i < profile->frame_count; i++)
        rows[i].frame = profile->frames[i];
    add_up(&profile->tree, rows);
    qsort(rows, profile->frame_count, sizeof *rows, hottest_first);

    print_titles(out, "Self", "Total");
    for (size_t i = 0; i < profile->frame_count && i < limit && rows[i].self >= least_self; i++) {
        print_time(out, profile, rows[i].self);
        print_time(out, profile, rows[i].total);
        print_frame_label(out, rows[i].frame);
        fputc('\n', out);
    }
    free(rows);
    return NULL;
}

wt_error *print_text(FILE *out, const struct profile *profile)
{
    return print_rows(out, profile, SIZE_MAX, 0);
}

wt_error *print_hottest(FILE *out, const struct profile *profile, size_t limit)
{
    return print_rows(out, profile, limit, 1);
}
