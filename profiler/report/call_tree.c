#include "profiler/report/call_tree.h"

#include <stdlib.h>

#include "profiler/report/limits.h"

enum {
    FIRST_SLOT_BITS = 6
};

/* Odd, and random so that no recording can be made to collide. */
static uint64_t multiplier;

/* The slot that holds this child, or the empty one where it belongs. */
static uint32_t *find_slot(const struct call_tree *tree, uint32_t parent, uint32_t frame)
{
    uint64_t hash = ((uint64_t)parent << 32 | frame) * multiplier;
    hash = (hash ^ hash >> 32) * multiplier;
    size_t mask = ((size_t)1 << tree->slot_bits) - 1;
    for (size_t i = hash >> (64 - tree->slot_bits);; i = (i + 1) & mask) {
        const struct call_node *node = &tree->nodes[tree->slots[i]];
        if (tree->slots[i] == CALL_TREE_ROOT || (node->parent == parent && node->frame == frame))
            return &tree->slots[i];
    }
}

static size_t capacity(unsigned slot_bits)
{
    return (size_t)1 << (slot_bits - 1);
}

static wt_error *resize(struct call_tree *tree, unsigned slot_bits)
{
    if (capacity(slot_bits) > MAX_CALL_PATHS)
        return wt_error_new(WT_ERROR_LIMIT, "has more call paths than the limit of %d",
                            MAX_CALL_PATHS);
    struct call_node *nodes = reallocarray(tree->nodes, capacity(slot_bits), sizeof *nodes);
    if (!nodes)
        return wt_error_no_memory();
    tree->nodes = nodes;
    uint32_t *slots = calloc((size_t)1 << slot_bits, sizeof *slots);
    if (!slots)
        return wt_error_no_memory();
    free(tree->slots);
    tree->slots = slots;
    tree->slot_bits = slot_bits;
    for (uint32_t i = 1; i < tree->count; i++)
        *find_slot(tree, nodes[i].parent, nodes[i].frame) = i;
    return NULL;
}

wt_error *call_tree_init(struct call_tree *tree)
{
    if (!multiplier)
        multiplier = (uint64_t)arc4random() << 32 | arc4random() | 1;
    *tree = (struct call_tree){0};
    wt_error *error = resize(tree, FIRST_SLOT_BITS);
    if (!error)
        tree->nodes[tree->count++] = (struct call_node){0};
    return error;
}

void call_tree_free(struct call_tree *tree)
{
    free(tree->nodes);
    free(tree->slots);
}

wt_error *call_tree_descend(struct call_tree *tree, uint32_t *node, uint32_t frame)
{
    if (tree->count == capacity(tree->slot_bits)) {
        wt_error *error = resize(tree, tree->slot_bits + 1);
        if (error)
            return error;
    }
    uint32_t *slot = find_slot(tree, *node, frame);
    if (*slot == CALL_TREE_ROOT) {
        *slot = tree->count++;
        tree->nodes[*slot] = (struct call_node){.parent = *node, .frame = frame};
    }
    *node = *slot;
    return NULL;
}

static int lightest_first(const void *left, const void *right, void *context)
{
    const struct call_node *nodes = context;
    const struct call_node *a = &nodes[*(const uint32_t *)left];
    const struct call_node *b = &nodes[*(const uint32_t *)right];
    if (a->total != b->total)
        return a->total < b->total ? -1 : 1;
    return a > b ? -1 : 1;
}

wt_error *call_tree_finish(struct call_tree *tree)
{
    struct call_node *nodes = tree->nodes;
    uint32_t *order = calloc(tree->count, sizeof *order);
    if (!order)
        return wt_error_no_memory();
    for (uint32_t i = tree->count - 1; i != CALL_TREE_ROOT; i--) {
        order[i] = i;
        nodes[i].total += nodes[i].self;
        nodes[nodes[i].parent].total += nodes[i].total;
    }

    qsort_r(order + 1, tree->count - 1, sizeof *order, lightest_first, nodes);
    for (uint32_t i = 1; i < tree->count; i++) {
        struct call_node *child = &nodes[order[i]];
        child->next_sibling = nodes[child->parent].first_child;
        nodes[child->parent].first_child = order[i];
    }
    free(order);
    return NULL;
}

bool call_tree_step(const struct call_tree *tree, struct call_tree_walk *walk)
{
    const struct call_node *node = &tree->nodes[walk->node];
    uint32_t next = walk->leaving ? node->next_sibling : node->first_child;
    if (next != CALL_TREE_ROOT)
        *walk = (struct call_tree_walk){next, false};
    else
        *walk = (struct call_tree_walk){walk->leaving ? node->parent : walk->node, true};
    return walk->node != CALL_TREE_ROOT;
}
