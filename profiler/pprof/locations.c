#include "profiler/pprof/locations.h"

#include "profiler/symbols/label.h"
#include "profiler/symbols/native.h"
#include "profiler/symbols/printable.h"

#include <libiberty/hashtab.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasmtrail/module.h>

enum subject {
    SITE,
    FUNCTION,
    MODULE,
    NATIVE_SITE,
    NATIVE_FUNCTION,
    NOTE,
    OMISSION
};

/* No code has these addresses, so each can stand for entries that are forgotten together. */
enum {
    ANY_NATIVE_SITE = 1,
    ANY_OMISSION
};

struct key {
    enum subject subject;
    uintptr_t value;
    const void *detail;
};

struct entry {
    struct key key; /* first, so that a key can stand for its entry */
    uintptr_t site; /* the entry is valid while this code is loaded; 0 for ever */
    struct wt_location result;
};

static hashval_t hash_key(const void *opaque)
{
    const struct key *key = opaque;
    return (hashval_t)(key->value ^ (uintptr_t)key->detail << 8);
}

static int keys_equal(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    return a->subject == b->subject && a->value == b->value && a->detail == b->detail;
}

void wt_locations_init(struct wt_locations *table, struct wt_stream *stream)
{
    enum {
        FIRST_SIZE = 1024
    };
    *table = (struct wt_locations){
        .stream = stream,
        .known = htab_create_alloc(FIRST_SIZE, hash_key, keys_equal, free, calloc, free),
    };
    if (!table->known)
        wt_stream_fail(stream, wt_error_no_memory());
}

void wt_locations_destroy(struct wt_locations *table)
{
    if (table->known)
        htab_delete(table->known);
}

/* Returns true if *result is settled: it was known, or nothing can be written any more. */
static bool recall(const struct wt_locations *table, struct key key, struct wt_location *result)
{
    *result = (struct wt_location){0};
    if (table->stream->error)
        return true;
    const struct entry *entry = htab_find_with_hash(table->known, &key, hash_key(&key));
    if (entry)
        *result = entry->result;
    return entry;
}

static void remember(struct wt_locations *table, struct key key, uintptr_t site,
                     struct wt_location result)
{
    struct entry *entry = malloc(sizeof *entry);
    void **slot = entry ? htab_find_slot(table->known, &key, INSERT) : NULL;
    if (!slot) {
        free(entry);
        wt_stream_fail(table->stream, wt_error_no_memory());
        return;
    }
    *entry = (struct entry){key, site, result};
    *slot = entry;
}

/* Go's runtime keeps the names of its functions in its data, so this survives stripping. */
static bool is_go(const wt_module_info *info)
{
    static const char landmark[] = "runtime.goexit";
    return memmem(info->bytes, info->size, landmark, sizeof landmark);
}

static uint64_t add_mapping(struct wt_locations *table, const wt_module *module)
{
    wt_module_info info = wt_module_get_info(module);
    Wt__Pprof__Mapping mapping = WT__PPROF__MAPPING__INIT;
    mapping.id = ++table->mappings;
    mapping.memory_limit = info.size;
    mapping.filename = wt_stream_add_owned_string(
        table->stream, wt_printable((wt_name){info.name, strlen(info.name)}));
    mapping.has_functions = true;
    mapping.is_go = is_go(&info);

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_mapping = 1;
    part.mapping = (Wt__Pprof__Mapping *[]){&mapping};
    wt_stream_add(table->stream, &part);
    return mapping.id;
}

/* There is no system name: given one equal to the name, pprof would rewrite both. */
static uint64_t add_function(struct wt_locations *table, int64_t name, Wt__Pprof__Kind kind,
                             uint32_t index)
{
    Wt__Pprof__Function function = WT__PPROF__FUNCTION__INIT;
    function.id = ++table->functions;
    function.name = name;
    function.kind = kind;
    function.index = index;

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_function = 1;
    part.function = (Wt__Pprof__Function *[]){&function};
    wt_stream_add(table->stream, &part);
    return function.id;
}

static uint64_t add_location(struct wt_locations *table, uint64_t mapping, uint64_t function,
                             uint32_t address)
{
    Wt__Pprof__Line line = WT__PPROF__LINE__INIT;
    line.function_id = function;
    Wt__Pprof__Location location = WT__PPROF__LOCATION__INIT;
    location.id = ++table->locations;
    location.mapping_id = mapping;
    location.address = address;
    location.n_line = 1;
    location.line = (Wt__Pprof__Line *[]){&line};

    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_location = 1;
    part.location = (Wt__Pprof__Location *[]){&location};
    wt_stream_add(table->stream, &part);
    return location.id;
}

static uint64_t mapping_of(struct wt_locations *table, uintptr_t site, const wt_place *place)
{
    struct key key = {MODULE, (uintptr_t)place->module, NULL};
    struct wt_location mapping;
    if (!recall(table, key, &mapping)) {
        mapping.id = add_mapping(table, place->module);
        remember(table, key, site, mapping);
    }
    return mapping.id;
}

static Wt__Pprof__Kind kind_of(const wt_place *place)
{
    if (place->kind == WT_CODE_FUNCTION)
        return WT__PPROF__KIND__KIND_WASM;
    if (place->exit_reason == WT_EXIT_IMPORT_JIT || place->exit_reason == WT_EXIT_IMPORT_INTERP)
        return WT__PPROF__KIND__KIND_IMPORT;
    return WT__PPROF__KIND__KIND_RUNTIME;
}

static uint64_t function_of(struct wt_locations *table, uintptr_t site, const wt_place *place)
{
    struct key key = {FUNCTION, site - place->machine_offset, place->name.data};
    struct wt_location function;
    if (!recall(table, key, &function)) {
        Wt__Pprof__Kind kind = kind_of(place);
        function.id =
            add_function(table, wt_stream_add_owned_string(table->stream, wt_readable_label(place)),
                         kind, kind == WT__PPROF__KIND__KIND_RUNTIME ? 0 : place->function_index);
        remember(table, key, site, function);
    }
    return function.id;
}

struct wt_location wt_location_of_site(struct wt_locations *table, uintptr_t site)
{
    struct key key = {SITE, site, NULL};
    struct wt_location location;
    if (recall(table, key, &location))
        return location;

    wt_place place;
    if (!wt_place_at(site, &place))
        return (struct wt_location){.id = wt_location_of_note(table, WT_PPROF_NOTE_UNKNOWN)};
    uint64_t mapping = mapping_of(table, site, &place);
    location.id = add_location(table, mapping, function_of(table, site, &place), place.offset);
    location.machine_offset = place.machine_offset;
    remember(table, key, site, location);
    return location;
}

static struct wt_location native_function(struct wt_locations *table, uintptr_t function)
{
    struct key key = {NATIVE_FUNCTION, function, NULL};
    struct wt_location location;
    if (!recall(table, key, &location)) {
        int64_t name = wt_stream_add_owned_string(table->stream, wt_native_label(function));
        location.id =
            add_location(table, 0, add_function(table, name, WT__PPROF__KIND__KIND_NATIVE, 0), 0);
        remember(table, key, ANY_NATIVE_SITE, location);
    }
    return location;
}

uint64_t wt_location_of_native_site(struct wt_locations *table, uintptr_t site)
{
    struct key key = {NATIVE_SITE, site, NULL};
    struct wt_location location;
    if (recall(table, key, &location))
        return location.id;
    uintptr_t function = wt_native_function_at(site).begin;
    location = native_function(table, function);
    /* Other addresses, such as another JIT's, are without number. */
    if (function)
        remember(table, key, ANY_NATIVE_SITE, location);
    return location.id;
}

void wt_locations_check_libraries(struct wt_locations *table)
{
    uint64_t unloaded = wt_libraries_unloaded();
    if (unloaded != table->libraries_unloaded)
        wt_locations_forget(table, ANY_NATIVE_SITE, ANY_NATIVE_SITE + 1);
    table->libraries_unloaded = unloaded;
}

static uint64_t location_of_text(struct wt_locations *table, struct key key, uintptr_t site,
                                 const char *text)
{
    struct wt_location location;
    if (!recall(table, key, &location)) {
        int64_t name = wt_stream_add_string(table->stream, text);
        location.id =
            add_location(table, 0, add_function(table, name, WT__PPROF__KIND__KIND_NOTE, 0), 0);
        remember(table, key, site, location);
    }
    return location.id;
}

uint64_t wt_location_of_note(struct wt_locations *table, const char *note)
{
    return location_of_text(table, (struct key){NOTE, (uintptr_t)note, NULL}, 0, note);
}

uint64_t wt_location_of_omission(struct wt_locations *table, uint32_t frames)
{
    /* A stack may have a new depth each time. */
    enum {
        USES_BEFORE_FORGETTING = 4096
    };
    if (++table->omissions % USES_BEFORE_FORGETTING == 0)
        wt_locations_forget(table, ANY_OMISSION, ANY_OMISSION + 1);
    char text[sizeof WT_PPROF_NOTE_OMITTED_FORMAT + sizeof "4294967295"];
    snprintf(text, sizeof text, WT_PPROF_NOTE_OMITTED_FORMAT, frames);
    return location_of_text(table, (struct key){OMISSION, frames, NULL}, ANY_OMISSION, text);
}

struct unloading {
    htab_t known;
    uintptr_t begin, end;
};

static int forget_if_unloaded(void **slot, void *opaque)
{
    const struct unloading *unloading = opaque;
    const struct entry *entry = *slot;
    if (entry->site >= unloading->begin && entry->site < unloading->end)
        htab_clear_slot(unloading->known, slot);
    return true;
}

void wt_locations_forget(struct wt_locations *table, uintptr_t begin, uintptr_t end)
{
    struct unloading unloading = {table->known, begin, end};
    if (table->known)
        htab_traverse_noresize(table->known, forget_if_unloaded, &unloading);
}
