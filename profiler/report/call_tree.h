/* Stacks that share their callers. A node stands for the path from the root to it, and always
 * comes after its parent. What a frame's number means is up to the tree's owner. */
#ifndef PROFILER_REPORT_CALL_TREE_H
#define PROFILER_REPORT_CALL_TREE_H

#include <wasmtrail/error.h>

/* The root has no frame, and is nobody's child or sibling: in those places, it means none. */
enum {
    CALL_TREE_ROOT = 0
};

struct call_node {
    uint32_t parent, frame;
    uint32_t first_child, next_sibling; /* set by call_tree_finish(): heaviest first */
    uint64_t self;                      /* nanoseconds in which this was the whole stack */
    uint64_t total;                     /* set by call_tree_finish(): self and all below */
};

struct call_tree {
    struct call_node *nodes;
    uint32_t count;
    uint32_t *slots; /* a hash table of nodes, by parent and frame; at most half full */
    unsigned slot_bits;
};

/* The caller frees the tree, even after a failure. */
WT_MUST_USE wt_error *call_tree_init(struct call_tree *tree);
void call_tree_free(struct call_tree *tree);

/* Moves *node to its child for `frame`, which is added if it is new. The nodes may move. */
WT_MUST_USE wt_error *call_tree_descend(struct call_tree *tree, uint32_t *node, uint32_t frame);

/* Call it once, after the last change. */
WT_MUST_USE wt_error *call_tree_finish(struct call_tree *tree);

/* A depth-first walk that needs no stack. It starts as zero. */
struct call_tree_walk {
    uint32_t node;
    bool leaving;
};

/* Enters or leaves the next node of a finished tree, the root apart. Returns false at the end. */
bool call_tree_step(const struct call_tree *tree, struct call_tree_walk *walk);

#endif
