#include "profiler/report/recording.h"

#include <stdlib.h>
#include <string.h>
#include <wasmtrail/store.h>

#include "profiler/symbols/printable.h"

wt_error *recording_init(struct recording *recording, struct profile *profile)
{
    *recording = (struct recording){.profile = profile};
    wt_error *error = profile_add_source(profile, &recording->source);
    return error ? error : call_tree_init(&recording->stacks);
}

void recording_free(struct recording *recording)
{
    tables_free(&recording->tables);
    call_tree_free(&recording->stacks);
}

static wt_error *not_about_time(void)
{
    return wt_error_new(WT_ERROR_UNSUPPORTED, "is a pprof file, but not of samples and their time");
}

/* Once the totals are known to fit, no sum within the profile can overflow. */
static bool add_value(uint64_t *waiting, uint64_t committed, int64_t value)
{
    if (value < 0 || (uint64_t)value > UINT64_MAX - committed - *waiting)
        return false;
    *waiting += (uint64_t)value;
    return true;
}

static wt_error *add_sample(struct recording *recording, const Wt__Pprof__Sample *sample)
{
    const struct profile *profile = recording->profile;
    if (sample->n_value != WT_PPROF_VALUES && sample->n_value == recording->type_count)
        return not_about_time();
    if (sample->n_value != WT_PPROF_VALUES)
        return wt_error_new(WT_ERROR_INVALID, "a sample has the wrong number of values");
    int64_t nanos = sample->value[WT_PPROF_VALUE_TIME];
    if (!add_value(&recording->samples, profile->samples, sample->value[WT_PPROF_VALUE_COUNT]) ||
        !add_value(&recording->nanos, profile->nanos, nanos))
        return wt_error_new(WT_ERROR_INVALID, "a sample's value is out of range");

    uint32_t node = CALL_TREE_ROOT;
    for (size_t i = sample->n_location_id; i-- > 0;) {
        wt_error *error = check_id(sample->location_id[i]);
        if (!error)
            error = call_tree_descend(&recording->stacks, &node, (uint32_t)sample->location_id[i]);
        if (error)
            return error;
    }
    recording->stacks.nodes[node].self += (uint64_t)nanos;
    return NULL;
}

static wt_error *add_facts(struct recording *recording, const Wt__Pprof__Profile *part)
{
    if (part->time_nanos && recording->has_start_time)
        return wt_error_new(WT_ERROR_UNSUPPORTED,
                            "holds several recordings, joined; give each its own -i");
    recording->has_start_time |= part->time_nanos != 0;

    for (size_t i = 0; i < part->n_sample_type; i++) {
        if (recording->type_count == WT_PPROF_VALUES)
            return not_about_time();
        recording->types[recording->type_count] = part->sample_type[i]->type;
        recording->units[recording->type_count++] = part->sample_type[i]->unit;
    }
    if (part->clock)
        recording->clock = part->clock;

    struct source *facts = &recording->facts;
    if (part->period > 0)
        facts->period = (uint64_t)part->period;
    if (part->summary) {
        facts->has_summary = true;
        facts->stacks = part->summary->stacks;
        facts->dropped = part->summary->dropped;
        facts->cut = part->summary->cut;
        facts->sampled_nanos = part->summary->sampled_nanos;
    }
    return NULL;
}

wt_error *recording_add(struct recording *recording, const Wt__Pprof__Profile *part)
{
    wt_error *error = add_facts(recording, part);
    if (!error)
        error = tables_add(&recording->tables, part);
    for (size_t i = 0; !error && i < part->n_sample; i++)
        error = add_sample(recording, part->sample[i]);
    return error;
}

bool recording_is_resolved(const struct recording *recording)
{
    const struct tables *tables = &recording->tables;
    if (recording->type_count == 0 || !tables_string(tables, recording->clock))
        return false;
    for (size_t i = 0; i < recording->type_count; i++) {
        if (!tables_string(tables, recording->types[i]) ||
            !tables_string(tables, recording->units[i]))
            return false;
    }
    for (uint32_t i = 1; i < recording->stacks.count; i++) {
        if (!tables_can_resolve(tables, recording->stacks.nodes[i].frame))
            return false;
    }
    return true;
}

static bool string_is(const struct recording *recording, int64_t index, const char *text)
{
    return strcmp(tables_string(&recording->tables, index), text) == 0;
}

static wt_error *commit_facts(struct recording *recording)
{
    const int64_t *types = recording->types, *units = recording->units;
    if (recording->type_count != WT_PPROF_VALUES ||
        !string_is(recording, types[WT_PPROF_VALUE_COUNT], WT_PPROF_TYPE_SAMPLES) ||
        !string_is(recording, units[WT_PPROF_VALUE_TIME], WT_PPROF_UNIT_NANOSECONDS))
        return not_about_time();

    const struct tables *tables = &recording->tables;
    struct source *source = recording->source, facts = recording->facts;
    facts.wall = string_is(recording, types[WT_PPROF_VALUE_TIME], WT_PPROF_TYPE_WALL);
    if (source != recording->profile->sources && facts.wall != recording->profile->sources->wall)
        return wt_error_new(WT_ERROR_UNSUPPORTED, "CPU time and wall time cannot be added up");
    facts.has_go = tables->has_go;
    facts.samples = source->samples + recording->samples;
    facts.nanos = source->nanos + recording->nanos;
    facts.module = source->module;
    facts.clock = source->clock;
    *source = facts;

    const char *path = tables_module_path(tables, tables->main_mapping);
    if (path && !source->module && !(source->module = wt_printable(wt_name_of(basename(path)))))
        return wt_error_no_memory();
    const char *clock = recording->clock ? tables_string(tables, recording->clock) : NULL;
    if (clock && !source->clock && !(source->clock = wt_printable(wt_name_of(clock))))
        return wt_error_no_memory();
    return NULL;
}

static wt_error *commit_stacks(struct recording *recording)
{
    struct profile *profile = recording->profile;
    const struct call_tree *stacks = &recording->stacks;
    uint32_t *counterpart = calloc(stacks->count, sizeof *counterpart);
    if (!counterpart)
        return wt_error_no_memory();

    wt_error *error = NULL;
    if (stacks->nodes[CALL_TREE_ROOT].self > 0) {
        uint32_t stackless = CALL_TREE_ROOT;
        error = profile_descend_to_unknown(profile, &stackless);
        profile->tree.nodes[stackless].self += stacks->nodes[CALL_TREE_ROOT].self;
    }
    for (uint32_t i = 1; !error && i < stacks->count; i++) {
        const struct call_node *node = &stacks->nodes[i];
        counterpart[i] = counterpart[node->parent];
        error = tables_descend(&recording->tables, node->frame, profile, &counterpart[i]);
        profile->tree.nodes[counterpart[i]].self += node->self;
    }
    free(counterpart);
    return error;
}

wt_error *recording_commit(struct recording *recording)
{
    wt_error *error = commit_facts(recording);
    if (!error)
        error = commit_stacks(recording);
    if (error)
        return error;

    recording->has_commit = true;
    recording->profile->samples += recording->samples;
    recording->profile->nanos += recording->nanos;
    recording->samples = recording->nanos = 0;
    call_tree_free(&recording->stacks);
    return call_tree_init(&recording->stacks);
}
