/* Folded stacks, for flame graph tools. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/report/formats.h"

/* Recordings at different rates can only be added up in samples of the highest one. */
static uint64_t sample_period(const struct profile *profile)
{
    uint64_t shortest = UINT64_MAX;
    for (size_t i = 0; i < profile->source_count; i++) {
        const struct source *source = &profile->sources[i];
        uint64_t period = source->samples ? source->nanos / source->samples : 0;
        if (period > 0 && period < shortest)
            shortest = period;
    }
    return shortest == UINT64_MAX ? 1 : shortest;
}

/* The format has no escape for its separator. Other tools write a colon too. */
static void print_label(FILE *out, const char *label)
{
    for (;;) {
        size_t size = strcspn(label, ";");
        fwrite_unlocked(label, 1, size, out);
        if (!label[size])
            return;
        fputc_unlocked(':', out);
        label += size + 1;
    }
}

static void print_stack(FILE *out, const char *const *labels, size_t depth, uint64_t samples)
{
    for (size_t i = 0; i < depth; i++) {
        print_label(out, labels[i]);
        fputc_unlocked(i + 1 < depth ? ';' : ' ', out);
    }
    fprintf(out, "%" PRIu64 "\n", samples);
}

wt_error *print_folded(FILE *out, const struct profile *profile)
{
    const struct call_tree *tree = &profile->tree;
    const char **labels = calloc(tree->count, sizeof *labels);
    if (!labels)
        return wt_error_no_memory();

    uint64_t period = sample_period(profile);
    size_t depth = 0;
    for (struct call_tree_walk walk = {0}; call_tree_step(tree, &walk) && !ferror(out);) {
        const struct call_node *node = &tree->nodes[walk.node];
        if (walk.leaving) {
            depth--;
            continue;
        }
        labels[depth++] = profile->frames[node->frame]->label;
        uint64_t samples = node->self / period + (node->self % period > period / 2);
        if (samples > 0)
            print_stack(out, labels, depth, samples);
    }
    free(labels);
    return NULL;
}
