/* Lists a module's imports and exports. */
#include <wasmtrail/externs.h>

#include "jit/module/module.h"

static wt_declaration declare(const wt_module *module, wt_name name, wt_extern_kind kind,
                              uint32_t index)
{
    wt_declaration declaration = {.name = name, .kind = kind};
    switch (kind) {
    case WT_EXTERN_FUNCTION:
        declaration.signature = &module->functions.items[index].type->signature;
        break;
    case WT_EXTERN_TABLE:
        declaration.type = module->tables.items[index].type;
        declaration.limits = module->tables.items[index].limits;
        break;
    case WT_EXTERN_MEMORY:
        declaration.limits = module->memories.items[index];
        break;
    case WT_EXTERN_GLOBAL:
        declaration.type = module->globals.items[index].type;
        declaration.is_mutable = module->globals.items[index].is_mutable;
        break;
    }
    return declaration;
}

bool wt_module_import(const wt_module *module, uint32_t index, wt_declaration *declaration)
{
    if (index >= module->imports.count)
        return false;
    const wt_import *import = &module->imports.items[index];
    *declaration = declare(module, import->field, import->kind, import->index);
    declaration->module = import->module;
    return true;
}

bool wt_module_export(const wt_module *module, uint32_t index, wt_declaration *declaration)
{
    if (index >= module->exports.count)
        return false;
    const wt_export *export = &module->exports.items[index];
    *declaration = declare(module, export->name, export->kind, export->index);
    return true;
}
