#include "tests/spec/world.h"

#include <stdlib.h>
#include <string.h>
#include <wasmtrail/module.h>

#include "tests/spec/imports.h"

/* Built from spectest.wat, and included so that the runner needs no file beside it. */
__asm__(".pushsection .rodata\n"
        "spectest_start: .incbin \"tests/spec/spectest.wasm\"\n"
        "spectest_end:\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern uint8_t spectest_start[], spectest_end[];

struct member {
    wt_instance *instance; /* NULL if it was skipped or failed */
    const char *skipped_for;
    struct member *joined; /* leads to the one member that stands for all who share its state */
    const char *stale_for; /* set in that one */
    struct member *next;
};

struct binding {
    const char *name;
    struct member *member;
    struct binding *next;
};

/* Each list has its latest entry first. */
struct world {
    wt_engine *engine;
    wt_store *store;
    struct member *members, *spectest;
    struct binding *names, *import_names;
};

static struct outcome failure(wt_error *error)
{
    return (struct outcome){.error = error};
}

static struct outcome skip(const char *feature)
{
    return (struct outcome){.missing_feature = feature};
}

static wt_error *bind(struct binding **list, const char *name, struct member *member)
{
    struct binding *binding = malloc(sizeof *binding);
    if (!binding)
        return wt_error_no_memory();
    *binding = (struct binding){name, member, *list};
    *list = binding;
    return NULL;
}

static struct member *look_up(const struct binding *list, wt_name name)
{
    for (; list; list = list->next)
        if (strlen(list->name) == name.size && memcmp(list->name, name.data, name.size) == 0)
            return list->member;
    return NULL;
}

static void free_bindings(struct binding *list)
{
    for (struct binding *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

static struct member *state_of(struct member *member)
{
    while (member->joined)
        member = member->joined;
    return member;
}

static void join(struct member *importer, struct member *exporter)
{
    struct member *ours = state_of(importer), *theirs = state_of(exporter);
    if (ours == theirs)
        return;
    ours->joined = theirs;
    if (!theirs->stale_for)
        theirs->stale_for = ours->stale_for;
}

static const char *missing_feature(struct member *member)
{
    return member->skipped_for ? member->skipped_for : state_of(member)->stale_for;
}

/* Returns whether instantiating the module may change the state of another instance. */
static bool follow_imports(struct world *world, struct member *member, wt_bytes bytes)
{
    bool changes_others = false;
    struct import_list imports = imports_of(bytes);
    for (struct import import; next_import(&imports, &import);) {
        struct member *exporter = look_up(world->import_names, import.module);
        if (!exporter)
            continue;
        if (!member->skipped_for)
            member->skipped_for = exporter->skipped_for;
        if (import.is_mutable || (import.is_function && exporter != world->spectest)) {
            join(member, exporter);
            changes_others |= import.touched_at_start;
        }
    }
    member->skipped_for = missing_feature(member);
    return changes_others;
}

static struct outcome compile(struct world *world, wt_bytes bytes, wt_module **module)
{
    wt_error *error = wt_module_compile(world->engine, "spec", bytes.data, bytes.size, module);
    const char *feature = error ? wt_error_feature(error) : NULL;
    if (!feature)
        return failure(error);
    wt_error_free(error);
    return skip(feature);
}

struct outcome world_compile(struct world *world, wt_bytes bytes)
{
    wt_module *module = NULL;
    struct outcome outcome = compile(world, bytes, &module);
    wt_module_release(module);
    return outcome;
}

struct outcome world_instantiate(struct world *world, wt_bytes bytes, const char *name)
{
    struct member *member = calloc(1, sizeof *member);
    if (!member)
        return failure(wt_error_no_memory());
    member->next = world->members;
    world->members = member;
    wt_error *error = name ? bind(&world->names, name, member) : NULL;
    if (error)
        return failure(error);

    wt_module *module = NULL;
    struct outcome outcome = compile(world, bytes, &module);
    if (outcome.error)
        return outcome;
    member->skipped_for = outcome.missing_feature;
    bool changes_others = follow_imports(world, member, bytes);
    if (!member->skipped_for)
        error = wt_instantiate(world->store, module, &member->instance);
    else if (changes_others)
        state_of(member)->stale_for = member->skipped_for;
    wt_module_release(module);
    return (struct outcome){error, member->skipped_for};
}

static wt_error *find(const struct world *world, const char *name, struct member **member)
{
    *member = *name ? look_up(world->names, wt_name_of(name)) : world->names->member;
    if (*member && ((*member)->instance || (*member)->skipped_for))
        return NULL;
    return wt_error_new(WT_ERROR_ARGUMENT, "module %s was not instantiated",
                        *name ? name : "above");
}

struct outcome world_register(struct world *world, const char *name, const char *import_name)
{
    struct member *member;
    wt_error *error = find(world, name, &member);
    if (!error)
        error = bind(&world->import_names, import_name, member);
    if (!error && member->instance)
        error = wt_store_define_instance(world->store, import_name, member->instance);
    return failure(error);
}

struct outcome world_use(struct world *world, const char *name, bool will_call,
                         wt_instance **instance)
{
    struct member *member;
    wt_error *error = find(world, name, &member);
    if (error)
        return failure(error);
    const char *feature = missing_feature(member);
    if (feature && will_call)
        state_of(member)->stale_for = feature;
    *instance = member->instance;
    return skip(feature);
}

wt_error *world_new(wt_engine *engine, struct world **result)
{
    struct world *world = calloc(1, sizeof *world);
    if (!world)
        return wt_error_no_memory();
    world->engine = engine;
    wt_bytes spectest = {spectest_start, (uintptr_t)spectest_end - (uintptr_t)spectest_start};
    wt_error *error = wt_store_new(engine, &world->store);
    if (!error)
        error = world_instantiate(world, spectest, "spectest").error;
    if (!error)
        error = world_register(world, "spectest", "spectest").error;
    if (error) {
        world_free(world);
        return error;
    }
    world->spectest = world->members;
    *result = world;
    return NULL;
}

void world_free(struct world *world)
{
    if (!world)
        return;
    for (struct member *member = world->members, *next; member; member = next) {
        next = member->next;
        free(member);
    }
    free_bindings(world->names);
    free_bindings(world->import_names);
    wt_store_free(world->store);
    free(world);
}
