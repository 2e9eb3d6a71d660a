/* What an address in generated code means in its module. All of it is async-signal-safe. */
#ifndef WASMTRAIL_PLACE_H
#define WASMTRAIL_PLACE_H

#include <wasmtrail/base.h>
#include <wasmtrail/frames.h>

WT_BEGIN_DECLS

/* The module owns the names. */
typedef struct wt_place {
    const wt_module *module;
    wt_code_kind kind;
    wt_exit_reason exit_reason;
    uint32_t function_index; /* of a function or an import, counting imports; else UINT32_MAX */
    uint32_t offset;         /* in a function: the file offset of the instruction; else 0 */
    uint32_t machine_offset; /* from the start of the code range */
    wt_name name;            /* function (see wt_module_function_name), field, helper or trap */
    wt_name import_module;   /* of an import */
} wt_place;

/* Describes the `site` of a wt_frame, or any other address in a module's code. Returns false
 * for an address outside. The module must not be freed during the call. */
bool wt_place_at(uintptr_t site, wt_place *place);

/* Writes the label, as snprintf would, and returns its whole length: a function's name (still
 * mangled and untrusted) or "wasm-function[N]", "[import] module.field", "[import fast]
 * module.field", "[native] memory.grow", "[trap] integer divide by zero", "[entry]", "[probe]"
 * or "[thunk]". */
size_t wt_place_label(const wt_place *place, char *buffer, size_t size);

WT_END_DECLS

#endif
