#include "profiler/report/tables.h"

#include <inttypes.h>

#include "frames/array.h"
#include "profiler/report/limits.h"

struct function {
    bool defined, has_frame;
    Wt__Pprof__Kind kind;
    uint32_t index, frame;
    int64_t name;
};

struct mapping {
    bool defined;
    int64_t path;
};

struct location {
    bool defined;
    uint32_t mapping, first_line, line_count;
};

void tables_free(struct tables *tables)
{
    char **strings = tables->strings.items;
    for (size_t i = 0; i < tables->strings.count; i++)
        free(strings[i]);
    free(strings);
    free(tables->functions.items);
    free(tables->mappings.items);
    free(tables->locations.items);
    free(tables->lines.items);
}

wt_error *check_id(uint64_t id)
{
    if (id <= MAX_TABLE_SIZE)
        return NULL;
    return wt_error_new(WT_ERROR_LIMIT, "has a table entry numbered %" PRIu64 "; the limit is %d",
                        id, MAX_TABLE_SIZE);
}

static wt_error *store(struct table *table, uint64_t id, const void *item, size_t size)
{
    wt_error *error = check_id(id);
    if (error)
        return error;
    char *items = wt_array_grow(table->items, &table->capacity, id + 1, size);
    if (!items)
        return wt_error_no_memory();
    table->items = items;
    if (table->count <= id)
        table->count = id + 1;
    memcpy(items + id * size, item, size);
    return NULL;
}

static struct function *function_at(const struct tables *tables, uint64_t id)
{
    struct function *all = tables->functions.items;
    return id < tables->functions.count && all[id].defined ? &all[id] : NULL;
}

static const struct mapping *mapping_at(const struct tables *tables, uint64_t id)
{
    const struct mapping *all = tables->mappings.items;
    return id < tables->mappings.count && all[id].defined ? &all[id] : NULL;
}

static const struct location *location_at(const struct tables *tables, uint64_t id)
{
    const struct location *all = tables->locations.items;
    return id < tables->locations.count && all[id].defined ? &all[id] : NULL;
}

static struct function *function_of(const struct tables *tables, const struct location *location,
                                    uint32_t line)
{
    const uint32_t *ids = tables->lines.items;
    return function_at(tables, ids[location->first_line + line]);
}

static wt_error *bad_id(const char *entry, uint64_t id)
{
    return wt_error_new(WT_ERROR_INVALID, "%s %" PRIu64 " has a zero or repeated id", entry, id);
}

/* Each copy of a string counts, since any number of functions may share one. */
static wt_error *count_text(struct tables *tables, size_t size)
{
    tables->text_bytes += size;
    if (tables->text_bytes <= (size_t)MAX_TEXT_MIB << 20)
        return NULL;
    return wt_error_new(WT_ERROR_LIMIT, "has more text than the limit of %d MiB", MAX_TEXT_MIB);
}

static wt_error *add_string(struct tables *tables, const char *text)
{
    wt_error *error = count_text(tables, strlen(text));
    if (error)
        return error;
    char *copy = strdup(text);
    if (!copy)
        return wt_error_no_memory();
    error = store(&tables->strings, tables->strings.count, &copy, sizeof copy);
    if (error)
        free(copy);
    return error; // NOLINT(clang-analyzer-unix.Malloc): the table owns the copy
}

static wt_error *add_function(struct tables *tables, const Wt__Pprof__Function *given)
{
    if (given->id == 0 || function_at(tables, given->id))
        return bad_id("function", given->id);
    struct function function = {
        .defined = true, .kind = given->kind, .index = given->index, .name = given->name};
    return store(&tables->functions, given->id, &function, sizeof function);
}

static wt_error *add_mapping(struct tables *tables, const Wt__Pprof__Mapping *given)
{
    if (given->id == 0 || mapping_at(tables, given->id))
        return bad_id("mapping", given->id);
    if (!tables->main_mapping)
        tables->main_mapping = (uint32_t)given->id;
    tables->has_go |= given->is_go;
    struct mapping mapping = {.defined = true, .path = given->filename};
    return store(&tables->mappings, given->id, &mapping, sizeof mapping);
}

static wt_error *add_location(struct tables *tables, const Wt__Pprof__Location *given)
{
    if (given->id == 0 || location_at(tables, given->id))
        return bad_id("location", given->id);
    if (given->n_line > MAX_LOCATION_LINES)
        return wt_error_new(WT_ERROR_LIMIT, "has more inlined frames than the limit of %d",
                            MAX_LOCATION_LINES);
    struct location location = {
        .defined = true,
        .mapping = (uint32_t)given->mapping_id,
        .first_line = (uint32_t)tables->lines.count,
        .line_count = (uint32_t)given->n_line,
    };
    wt_error *error = check_id(given->mapping_id);
    for (size_t i = 0; !error && i < given->n_line; i++) {
        uint32_t id = (uint32_t)given->line[i]->function_id;
        error = check_id(given->line[i]->function_id);
        if (!error)
            error = store(&tables->lines, tables->lines.count, &id, sizeof id);
    }
    return error ? error : store(&tables->locations, given->id, &location, sizeof location);
}

wt_error *tables_add(struct tables *tables, const Wt__Pprof__Profile *part)
{
    wt_error *error = NULL;
    for (size_t i = 0; !error && i < part->n_string_table; i++)
        error = add_string(tables, part->string_table[i]);
    for (size_t i = 0; !error && i < part->n_function; i++)
        error = add_function(tables, part->function[i]);
    for (size_t i = 0; !error && i < part->n_mapping; i++)
        error = add_mapping(tables, part->mapping[i]);
    for (size_t i = 0; !error && i < part->n_location; i++)
        error = add_location(tables, part->location[i]);
    return error;
}

const char *tables_string(const struct tables *tables, int64_t index)
{
    char *const *strings = tables->strings.items;
    return (uint64_t)index < tables->strings.count ? strings[index] : NULL;
}

const char *tables_module_path(const struct tables *tables, uint32_t mapping_id)
{
    const struct mapping *mapping = mapping_at(tables, mapping_id);
    return mapping ? tables_string(tables, mapping->path) : NULL;
}

bool tables_can_resolve(const struct tables *tables, uint32_t location_id)
{
    const struct location *location = location_at(tables, location_id);
    if (!location || (location->mapping && !tables_module_path(tables, location->mapping)))
        return false;
    for (uint32_t i = 0; i < location->line_count; i++) {
        const struct function *function = function_of(tables, location, i);
        if (!function || !tables_string(tables, function->name))
            return false;
    }
    return true;
}

static wt_error *descend_to(struct tables *tables, struct function *function, uint32_t mapping_id,
                            struct profile *profile, uint32_t *node)
{
    if (!function->has_frame) {
        const char *name = tables_string(tables, function->name);
        const char *path = mapping_id ? tables_module_path(tables, mapping_id) : "";
        wt_error *error = count_text(tables, strlen(name) + strlen(path));
        if (!error)
            error = profile_frame(profile, function->kind, name, path, function->index,
                                  &function->frame);
        if (error)
            return error;
        function->has_frame = true;
    }
    return call_tree_descend(&profile->tree, node, function->frame);
}

wt_error *tables_descend(struct tables *tables, uint32_t location_id, struct profile *profile,
                         uint32_t *node)
{
    const struct location *location = location_at(tables, location_id);
    if (location->line_count == 0)
        return profile_descend_to_unknown(profile, node);

    /* The last line is the function that holds the code; those before it were inlined. */
    uint32_t innermost = profile->options.index_names ? location->line_count - 1 : 0;
    wt_error *error = NULL;
    for (uint32_t i = location->line_count; !error && i-- > innermost;)
        error =
            descend_to(tables, function_of(tables, location, i), location->mapping, profile, node);
    return error;
}
