#include <wasmtrail/place.h>

#include "jit/compile/ranges.h"

static void describe_range(const wt_module *module, uint32_t range, wt_place *place)
{
    if (place->kind == WT_CODE_FUNCTION) {
        place->function_index = wt_function_of_range(module, range);
        place->name = module->functions.items[place->function_index].name;
    } else if (range >= WT_FIRST_IMPORT_RANGE) {
        place->function_index = wt_function_of_range(module, range);
        const wt_import *import =
            &module->imports.items[module->functions.items[place->function_index].import];
        place->name = import->field;
        place->import_module = import->module;
    } else if (range >= WT_FIRST_HELPER_RANGE) {
        place->name = wt_name_of(wt_helpers[range - WT_FIRST_HELPER_RANGE].name);
    } else if (range >= WT_FIRST_TRAP_RANGE) {
        place->name = wt_name_of(wt_trap_texts[range - WT_FIRST_TRAP_RANGE]);
    }
}

bool wt_place_at(uintptr_t site, wt_place *place)
{
    wt_code_location at = wt_code_locate(site);
    const wt_module *module = wt_module_at(at);
    if (!module)
        return false;
    *place = (wt_place){.module = module,
                        .kind = at.range->kind,
                        .exit_reason = at.range->reason,
                        .function_index = WT_NO_FUNCTION,
                        .machine_offset = at.offset - at.range->begin};
    if (place->kind != WT_CODE_THUNK && place->kind != WT_CODE_PROBE)
        describe_range(module, wt_range_index(at), place);
    if (place->kind == WT_CODE_FUNCTION)
        place->offset = wt_source_at(at);
    return true;
}

/* snprintf is not async-signal-safe. */
typedef struct label {
    char *buffer;
    size_t size, length;
} label;

static void put(label *out, wt_name text)
{
    if (text.size && out->length < out->size)
        memcpy(out->buffer + out->length, text.data, WT_MIN(text.size, out->size - out->length));
    out->length += text.size;
}

static void put_numbered_function(label *out, uint32_t index)
{
    char digits[sizeof "4294967295"];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + index % 10);
    while (index /= 10);
    put(out, wt_name_of("wasm-function["));
    put(out, (wt_name){digits + start, sizeof digits - start});
    put(out, wt_name_of("]"));
}

size_t wt_place_label(const wt_place *place, char *buffer, size_t size)
{
    static const char *const prefixes[] = {
        [WT_EXIT_NONE] = "",
        [WT_EXIT_IMPORT_JIT] = "[import fast] ",
        [WT_EXIT_IMPORT_INTERP] = "[import] ",
        [WT_EXIT_NATIVE] = "[native] ",
        [WT_EXIT_TRAP] = "[trap] ",
    };
    static const char *const stubs[] = {
        [WT_CODE_ENTRY] = "[entry]", [WT_CODE_PROBE] = "[probe]", [WT_CODE_THUNK] = "[thunk]"};
    label out = {buffer, size, 0};
    put(&out, wt_name_of(stubs[place->kind] ? stubs[place->kind] : prefixes[place->exit_reason]));
    if (place->import_module.data) {
        put(&out, place->import_module);
        put(&out, wt_name_of("."));
    }
    if (place->kind == WT_CODE_FUNCTION && !place->name.size)
        put_numbered_function(&out, place->function_index);
    put(&out, place->name);
    if (size)
        buffer[WT_MIN(out.length, size - 1)] = '\0';
    return out.length;
}
