/* Decodes and validates a module's sections. Function bodies are left to the compiler. */
#include <ctype.h>
#include <stdlib.h>

#include "jit/api/engine.h"
#include "jit/module/constant.h"
#include "jit/module/limits.h"

const char *const wt_extern_kind_names[WT_EXTERN_KINDS] = {"function", "table", "memory", "global"};

typedef struct decoder {
    wt_failure failure;
    wt_module *module;
    wt_constant_scope scope;
    bool needs_instance; /* the constant expression being read does */
    uint32_t bodies, data_count;
} decoder;

#define add(d, list) wt_vector_add(&(d)->failure.bailout, (d)->module->list)

static wt_bits note_global(void *self, uint32_t index)
{
    decoder *d = self;
    d->needs_instance |= !d->module->globals.items[index].is_known;
    return d->module->globals.items[index].value;
}

static uint64_t note_function(void *self, uint32_t index)
{
    decoder *d = self;
    d->needs_instance = d->module->functions.items[index].referenced = true;
    return 0;
}

static uint32_t read_types(wt_reader *in, wt_type *types, uint32_t limit, const char *what)
{
    uint32_t count = wt_read_count(in, limit, what);
    for (uint32_t i = 0; i < count; i++)
        types[i] = wt_read_value_type(in);
    return count;
}

static void read_type(decoder *d, wt_reader *in)
{
    enum {
        REC = 0x4e,
        SUB_FINAL = 0x4f,
        SUB = 0x50,
        ARRAY = 0x5e,
        STRUCT = 0x5f,
        FUNC = 0x60
    };
    uint8_t form = wt_read_byte(in);
    if (form == REC || form == SUB_FINAL || form == SUB || form == ARRAY || form == STRUCT)
        wt_refuse_feature(in, WT_FEATURE_GC);
    if (form != FUNC)
        wt_reject(in, "malformed type form 0x%02x", form);

    wt_type params[WT_MAX_PARAMS];
    wt_type results[WT_MAX_RESULTS];
    wt_signature signature = {.params = params, .results = results};
    signature.param_count = read_types(in, params, WT_MAX_PARAMS, "parameters");
    signature.result_count = read_types(in, results, WT_MAX_RESULTS, "results");
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    const wt_func_type **type = add(d, types);
    *type = wt_type_intern(&d->module->engine->types, &signature);
    if (!*type)
        longjmp(d->failure.bailout.jump, WT_BAIL_NO_MEMORY);
}

static void read_function(decoder *d, wt_reader *in)
{
    uint32_t type = wt_read_index(in, d->module->types.count, "type");
    *add(d, functions) = (wt_function_decl){.type = d->module->types.items[type]};
}

static wt_limits read_limits(wt_reader *in, wt_extern_kind kind)
{
    enum {
        HAS_MAX = 1,
        SHARED = 2,
        IS_64 = 4
    };
    bool is_memory = kind == WT_EXTERN_MEMORY;
    uint8_t flags = wt_read_byte(in);
    if (flags & ~(HAS_MAX | IS_64 | (is_memory ? SHARED : 0)))
        wt_reject(in, "malformed limits flags 0x%02x", flags);
    if (flags & IS_64)
        wt_refuse_feature(in, WT_FEATURE_MEMORY64);

    uint32_t most = is_memory ? WT_MAX_PAGES : UINT32_MAX;
    uint64_t min = wt_read_leb(in, 64, false);
    uint64_t max = flags & HAS_MAX ? wt_read_leb(in, 64, false) : most;
    if (flags & SHARED)
        wt_refuse_feature(in, WT_FEATURE_THREADS);
    if (min > most || max > most)
        wt_reject(in, "%s size must be at most %u", wt_extern_kind_names[kind], most);
    if (min > max)
        wt_reject(in, "size minimum must not be greater than maximum");
    return (wt_limits){(uint32_t)min, (uint32_t)max, flags & HAS_MAX};
}

static void read_table_type(decoder *d, wt_reader *in)
{
    wt_table_decl table = {.type = wt_read_ref_type(in)};
    table.limits = read_limits(in, WT_EXTERN_TABLE);
    *add(d, tables) = table;
}

static void read_table(decoder *d, wt_reader *in)
{
    enum {
        WITH_INITIALIZER = 0x40
    };
    if (in->pos < in->end && *in->pos == WITH_INITIALIZER)
        wt_refuse_feature(in, WT_FEATURE_TYPED_REFERENCES);
    read_table_type(d, in);
}

static void read_memory(decoder *d, wt_reader *in)
{
    wt_limits limits = read_limits(in, WT_EXTERN_MEMORY);
    if (d->module->memories.count)
        wt_refuse_feature(in, WT_FEATURE_MULTI_MEMORY);
    *add(d, memories) = limits;
}

static wt_global_decl read_global_type(wt_reader *in)
{
    wt_type type = wt_read_value_type(in);
    uint8_t mutability = wt_read_byte(in);
    if (mutability > 1)
        wt_reject(in, "malformed mutability");
    return (wt_global_decl){.type = type, .is_mutable = mutability};
}

static void read_global(decoder *d, wt_reader *in)
{
    wt_global_decl global = read_global_type(in);
    global.initializer = wt_reader_offset(in);
    d->needs_instance = false;
    global.value = wt_read_constant(in, d->module, global.type, &d->scope);
    global.is_known = !global.is_mutable && !d->needs_instance;
    *add(d, globals) = global;
}

static wt_extern_kind read_extern_kind(wt_reader *in)
{
    enum {
        TAG = 4
    };
    uint8_t kind = wt_read_byte(in);
    if (kind == TAG)
        wt_refuse_feature(in, WT_FEATURE_EXCEPTIONS);
    if (kind >= WT_EXTERN_KINDS)
        wt_reject(in, "malformed import or export kind 0x%02x", kind);
    return kind;
}

static void read_import(decoder *d, wt_reader *in)
{
    wt_module *module = d->module;
    wt_import import = {.module = wt_read_name(in)};
    import.field = wt_read_name(in);
    import.kind = read_extern_kind(in);
    if (import.kind == WT_EXTERN_FUNCTION) {
        read_function(d, in);
        module->functions.items[module->functions.count - 1].import = module->imports.count;
    } else if (import.kind == WT_EXTERN_TABLE) {
        read_table_type(d, in);
    } else if (import.kind == WT_EXTERN_MEMORY) {
        read_memory(d, in);
    } else {
        wt_global_decl global = read_global_type(in);
        *add(d, globals) = global;
    }
    import.index = module->imported[import.kind]++;
    *add(d, imports) = import;
}

static void read_export(decoder *d, wt_reader *in)
{
    wt_module *module = d->module;
    const uint32_t counts[WT_EXTERN_KINDS] = {module->functions.count, module->tables.count,
                                              module->memories.count, module->globals.count};
    wt_export export = {.name = wt_read_name(in)};
    export.kind = read_extern_kind(in);
    export.index = wt_read_index(in, counts[export.kind], wt_extern_kind_names[export.kind]);
    if (export.kind == WT_EXTERN_FUNCTION) {
        wt_function_decl *function = &module->functions.items[export.index];
        function->referenced = true;
        if (!function->name.size)
            function->name = export.name;
    }
    *add(d, exports) = export;
}

static void read_start(decoder *d, wt_reader *in)
{
    wt_module *module = d->module;
    module->start = wt_read_index(in, module->functions.count, "function");
    const wt_signature *signature = &module->functions.items[module->start].type->signature;
    if (signature->param_count || signature->result_count)
        wt_reject(in, "start function must have no parameters or results");
}

/* The flags of element and data segments. */
enum {
    NOT_ACTIVE = 1,
    HAS_TARGET = 2,
    HAS_EXPRESSIONS = 4
};

static wt_segment_decl read_segment_mode(decoder *d, wt_reader *in, uint32_t flags,
                                         uint32_t targets, const char *what)
{
    if (flags & NOT_ACTIVE)
        return (wt_segment_decl){.mode =
                                     flags & HAS_TARGET ? WT_SEGMENT_DECLARED : WT_SEGMENT_PASSIVE};
    wt_segment_decl segment = {.mode = WT_SEGMENT_ACTIVE};
    segment.target = wt_check_index(in, flags & HAS_TARGET ? wt_read_u32(in) : 0, targets, what);
    segment.position = wt_reader_offset(in);
    (void)wt_read_constant(in, d->module, WT_I32, &d->scope);
    return segment;
}

static void read_element_segment(decoder *d, wt_reader *in)
{
    wt_module *module = d->module;
    uint32_t flags = wt_read_u32(in);
    if (flags > (NOT_ACTIVE | HAS_TARGET | HAS_EXPRESSIONS))
        wt_reject(in, "malformed element segment kind %u", flags);
    wt_segment_decl segment = read_segment_mode(d, in, flags, module->tables.count, "table");
    segment.has_expressions = flags & HAS_EXPRESSIONS;
    segment.type = WT_FUNCREF;
    if (flags & (NOT_ACTIVE | HAS_TARGET)) {
        if (segment.has_expressions)
            segment.type = wt_read_ref_type(in);
        else if (wt_read_byte(in) != 0)
            wt_reject(in, "malformed element kind");
    }
    if (segment.mode == WT_SEGMENT_ACTIVE &&
        segment.type != module->tables.items[segment.target].type)
        wt_reject(in, "type mismatch: table %u cannot hold %s", segment.target,
                  wt_type_name(segment.type));

    segment.count = wt_read_count(in, WT_MAX_TABLE_ELEMENTS, "elements");
    segment.items = wt_reader_offset(in);
    for (uint32_t i = 0; i < segment.count; i++)
        (void)wt_read_element(in, module, &segment, &d->scope);
    *add(d, elements) = segment;
}

static void read_data_segment(decoder *d, wt_reader *in)
{
    uint32_t flags = wt_read_u32(in);
    if (flags > HAS_TARGET)
        wt_reject(in, "malformed data segment kind %u", flags);
    wt_segment_decl segment = read_segment_mode(d, in, flags, d->module->memories.count, "memory");
    wt_reader bytes = wt_read_sized(in);
    segment.items = wt_reader_offset(&bytes);
    segment.count = (uint32_t)(bytes.end - bytes.pos);
    *add(d, data) = segment;
}

static void read_data_count(decoder *d, wt_reader *in)
{
    d->module->has_data_count = true;
    d->data_count = wt_read_u32(in);
}

static uint32_t missing_bodies(const decoder *d)
{
    return d->module->functions.count - d->module->imported[WT_EXTERN_FUNCTION] - d->bodies;
}

static void read_body(decoder *d, wt_reader *in)
{
    wt_module *module = d->module;
    if (missing_bodies(d) == 0)
        wt_reject(in, "function and code section have inconsistent lengths");
    wt_reader body = wt_read_sized(in);
    if (body.end - body.pos > WT_MAX_FUNCTION_BYTES)
        wt_refuse_size(&body, "bytes in one function", WT_MAX_FUNCTION_BYTES);
    wt_function_decl *function =
        &module->functions.items[module->imported[WT_EXTERN_FUNCTION] + d->bodies++];
    function->body = wt_reader_offset(&body);
    function->end = wt_reader_offset(in);
}

static void read_tag(decoder *d, wt_reader *in)
{
    (void)d;
    wt_refuse_feature(in, WT_FEATURE_EXCEPTIONS);
}

enum {
    CODE_SECTION = 10
};

/* In the order in which they must come. */
static const struct section {
    uint8_t id;
    uint32_t limit; /* of items; 0 where the section is one item, not a list */
    const char *items;
    void (*read_item)(decoder *d, wt_reader *in);
} sections[] = {
    {1, WT_MAX_TYPES, "types", read_type},
    {2, WT_MAX_IMPORTS, "imports", read_import},
    {3, WT_MAX_FUNCTIONS, "functions", read_function},
    {4, WT_MAX_TABLES, "tables", read_table},
    {5, UINT32_MAX, "memories", read_memory},
    {13, UINT32_MAX, "tags", read_tag},
    {6, WT_MAX_GLOBALS, "globals", read_global},
    {7, WT_MAX_EXPORTS, "exports", read_export},
    {8, 0, NULL, read_start},
    {9, WT_MAX_SEGMENTS, "element segments", read_element_segment},
    {12, 0, NULL, read_data_count},
    {CODE_SECTION, WT_MAX_FUNCTIONS, "function bodies", read_body},
    {11, WT_MAX_SEGMENTS, "data segments", read_data_segment},
};

static void read_sections(decoder *d, wt_reader *in)
{
    const struct section *next = sections;
    const struct section *end = sections + WT_COUNT(sections);
    while (in->pos < in->end) {
        uint8_t id = wt_read_byte(in);
        wt_reader content = wt_read_sized(in);
        if (id == WT_CUSTOM_SECTION) {
            (void)wt_read_name(&content);
            continue;
        }
        if (id == CODE_SECTION)
            d->module->code_bytes = (size_t)(content.end - content.pos);

        while (next < end && next->id != id)
            next++;
        if (next == end)
            wt_reject(&content, "section %u is unknown, repeated or out of order", id);
        uint32_t count = next->limit ? wt_read_count(&content, next->limit, next->items) : 1;
        for (uint32_t i = 0; i < count; i++)
            next->read_item(d, &content);
        if (content.pos != content.end)
            wt_reject(&content, "section size mismatch");
        next++;
    }
}

static bool looks_like_text_format(const uint8_t *at)
{
    static const uint8_t byte_order_mark[] = {0xef, 0xbb, 0xbf};
    if (memcmp(at, byte_order_mark, sizeof byte_order_mark) == 0)
        at += sizeof byte_order_mark;
    while (isspace(*at))
        at++;
    return at[0] == '(' || (at[0] == ';' && at[1] == ';');
}

/* Says what a file is, if it is not a module. */
static wt_error *check_magic(const wt_module *module)
{
    const uint8_t *bytes = module->bytes;
    const char *reason = "it does not begin with \\0asm";
    if (module->size == 0)
        reason = "it is empty";
    else if (memcmp(bytes, "\0asm", WT_MIN(module->size, 4)) == 0)
        return NULL;
    else if (looks_like_text_format(bytes))
        reason = "the text format is not supported; convert it with wat2wasm";
    else if (memcmp(bytes, "\x1f\x8b", 2) == 0)
        reason = "it is compressed; unpack it with gunzip";
    else if (memcmp(bytes, "\177ELF", 4) == 0)
        reason = "it is a native program";
    return wt_error_new(WT_ERROR_INVALID, "not a WebAssembly binary: %s", reason);
}

static void read_header(wt_reader *in)
{
    enum {
        MODULE_VERSION = 1,
        COMPONENT_LAYER = 1
    };
    if (in->end - in->pos < WT_HEADER_BYTES)
        wt_reject(in, "unexpected end: truncated in the header");
    uint32_t version = (uint32_t)(wt_load64(wt_read_bytes(in, WT_HEADER_BYTES)) >> 32);
    if (version >> 16 == COMPONENT_LAYER && (uint16_t)version != 0)
        wt_refuse_feature(in, WT_FEATURE_COMPONENTS);
    if (version != MODULE_VERSION)
        wt_reject(in, "unknown binary version %u", version);
}

int wt_name_compare(wt_name a, wt_name b)
{
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size ? memcmp(a.data, b.data, a.size) : 0;
}

static int compare_exports(const void *a, const void *b)
{
    return wt_name_compare(((const wt_export *)a)->name, ((const wt_export *)b)->name);
}

const wt_export *wt_module_find_export(const wt_module *module, wt_name name)
{
    if (!module->exports.count)
        return NULL;
    return bsearch(&(wt_export){.name = name}, module->exports.items, module->exports.count,
                   sizeof(wt_export), compare_exports);
}

static void sort_exports(wt_module *module, wt_reader in)
{
    wt_export *exports = module->exports.items;
    if (!exports)
        return;
    qsort(exports, module->exports.count, sizeof *exports, compare_exports);
    for (uint32_t i = 1; i < module->exports.count; i++) {
        wt_name name = exports[i].name;
        in.pos = (const uint8_t *)name.data;
        if (wt_name_compare(exports[i - 1].name, name) == 0)
            wt_reject(&in, "duplicate export name \"%.*s\"", (int)name.size, name.data);
    }
}

static void decode(void *self)
{
    decoder *d = self;
    wt_module *module = d->module;
    wt_reader in = wt_module_reader(module, 0, &d->failure);
    read_header(&in);
    read_sections(d, &in);
    if (missing_bodies(d))
        wt_reject(&in, "function and code section have inconsistent lengths");
    if (module->has_data_count && d->data_count != module->data.count)
        wt_reject(&in, "data count and data section have inconsistent lengths");
    sort_exports(module, in);
}

wt_error *wt_module_decode(wt_module *module)
{
    decoder d = {.module = module, .scope = {note_global, note_function, &d}};
    module->start = WT_NO_FUNCTION;
    wt_error *error = check_magic(module);
    return error ? error : wt_attempt(&d.failure, decode, &d);
}
