/* The instances of one script, and which of them we must skip.
 *
 * A module is skipped if the engine refuses it for a feature, or if it imports from a skipped one.
 * Instances that are joined by imports share their state. Once a skipped module would have run
 * code on that state or written a segment to it, the state is stale and they are all skipped. */
#ifndef TESTS_SPEC_WORLD_H
#define TESTS_SPEC_WORLD_H

#include <wasmtrail/error.h>
#include <wasmtrail/store.h>

struct world;

/* What came of a step. At most one field is set. The receiver frees the error. */
struct outcome {
    wt_error *error;
    const char *missing_feature;
};

/* Starts with the module "spectest". Names are borrowed for the life of the world; where one is
 * looked up, "" stands for the latest instance. */
wt_error *world_new(wt_engine *engine, struct world **world);
void world_free(struct world *world);

struct outcome world_compile(struct world *world, wt_bytes bytes);

/* Without a name (NULL), later commands cannot refer to the instance. */
struct outcome world_instantiate(struct world *world, wt_bytes bytes, const char *name);

struct outcome world_register(struct world *world, const char *name, const char *import_name);

/* Finds an instance in order to read from it or, if `will_call`, to run its code. */
struct outcome world_use(struct world *world, const char *name, bool will_call,
                         wt_instance **instance);

#endif
