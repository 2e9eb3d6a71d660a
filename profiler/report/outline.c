#include "profiler/report/outline.h"

#include <stdlib.h>

enum {
    LONGEST_RUN = 16,
    MAX_DEPTH = 96
};

/* Where a node of the full tree has gone. Beyond MAX_DEPTH, that is the gap. */
struct counterpart {
    uint32_t node, depth;
};

/* If the path to `at` ends with the same run of frames twice, steps back over the second. */
static bool fold_repeat(const struct call_tree *tree, struct counterpart *at)
{
    const struct call_node *nodes = tree->nodes;
    uint32_t earlier = at->node;
    for (uint32_t length = 1; length <= LONGEST_RUN && 2 * length <= at->depth; length++) {
        earlier = nodes[earlier].parent;
        uint32_t a = at->node, b = earlier;
        while (a != earlier && nodes[a].frame == nodes[b].frame) {
            a = nodes[a].parent;
            b = nodes[b].parent;
        }
        if (a == earlier) {
            *at = (struct counterpart){earlier, at->depth - length};
            return true;
        }
    }
    return false;
}

static wt_error *place(struct outline *outline, const struct call_tree *full, uint32_t index,
                       struct counterpart *counterparts)
{
    struct call_tree *tree = &outline->tree;
    const struct call_node *node = &full->nodes[index];
    struct counterpart *at = &counterparts[index];
    *at = counterparts[node->parent];
    bool parent_in_gap = at->depth > MAX_DEPTH;

    wt_error *error = NULL;
    if (!parent_in_gap)
        error =
            call_tree_descend(tree, &at->node, ++at->depth > MAX_DEPTH ? OUTLINE_GAP : node->frame);
    if (!error && at->depth <= MAX_DEPTH && fold_repeat(tree, at))
        outline->repeats[at->node] = true;
    if (error || node->self == 0)
        return error;

    uint32_t leaf = at->node;
    if (parent_in_gap)
        error = call_tree_descend(tree, &leaf, full->nodes[node->parent].frame);
    if (!error && at->depth > MAX_DEPTH)
        error = call_tree_descend(tree, &leaf, node->frame);
    tree->nodes[leaf].self += node->self;
    return error;
}

wt_error *outline_init(struct outline *outline, const struct call_tree *full)
{
    /* Placing a node adds at most two. */
    outline->repeats = calloc(2 * (size_t)full->count, sizeof *outline->repeats);
    wt_error *error = call_tree_init(&outline->tree);
    if (error)
        return error;
    struct counterpart *counterparts =
        outline->repeats ? calloc(full->count, sizeof *counterparts) : NULL;
    if (!counterparts)
        return wt_error_no_memory();
    for (uint32_t i = 1; !error && i < full->count; i++)
        error = place(outline, full, i, counterparts);
    free(counterparts);
    return error ? error : call_tree_finish(&outline->tree);
}

void outline_free(struct outline *outline)
{
    call_tree_free(&outline->tree);
    free(outline->repeats);
}
