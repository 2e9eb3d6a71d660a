/* A module's life, from its bytes to its release. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wasmtrail/module.h>

#include "frames/mapping.h"
#include "jit/api/engine.h"
#include "jit/compile/compile.h"
#include "jit/compile/ranges.h"
#include "jit/hooks/hooks.h"
#include "jit/module/limits.h"

static wt_module *new_module(wt_engine *engine, const char *name)
{
    wt_module *module = calloc(1, sizeof *module);
    char *copy = strdup(name ? name : "");
    if (!module || !copy) {
        free(module);
        free(copy);
        return NULL;
    }
    module->references = 1;
    module->engine = wt_engine_retain(engine);
    module->name = copy;
    return module;
}

wt_module *wt_module_retain(const wt_module *module)
{
    wt_module *shared = (wt_module *)module;
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void wt_module_release(wt_module *module)
{
    if (!module || atomic_fetch_sub(&module->references, 1) != 1)
        return;
    wt_hooks_remove_module(module);
    /* First, as observers may still look up names. */
    wt_code_segment_destroy(&module->code);
    for (uint32_t i = 0; i < module->types.count; i++)
        wt_type_release(&module->engine->types, module->types.items[i]);
    free(module->types.items);
    free(module->imports.items);
    free(module->functions.items);
    free(module->tables.items);
    free(module->memories.items);
    free(module->globals.items);
    free(module->exports.items);
    free(module->elements.items);
    free(module->data.items);
    if (module->bytes)
        munmap(module->bytes, module->mapped);
    free(module->wrapped);
    free(module->name);
    wt_engine_release(module->engine);
    free(module);
}

/* The bytes are a copy, not a mapping of the file, which may be rebuilt while the guest runs.
 * What follows them is zero. */
static wt_error *reserve_bytes(wt_module *module, size_t size)
{
    if (size > WT_MAX_MODULE_BYTES)
        return wt_error_new(WT_ERROR_LIMIT, "too large: the limit is %d bytes",
                            WT_MAX_MODULE_BYTES);
    void *bytes = module->bytes;
    if (!wt_mapping_grow(&bytes, &module->mapped, size + WT_READ_AHEAD_BYTES + 1))
        return wt_error_no_memory();
    module->bytes = bytes;
    return NULL;
}

static wt_error *read_all(wt_module *module, int fd)
{
    struct stat status;
    size_t expected = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    for (;;) {
        wt_error *error = reserve_bytes(module, WT_MAX(expected, module->size));
        if (error)
            return error;
        size_t room = module->mapped - WT_READ_AHEAD_BYTES - module->size;
        ssize_t count = read(fd, module->bytes + module->size, room);
        if (count == 0)
            return NULL;
        if (count > 0)
            module->size += (size_t)count;
        else if (errno != EINTR)
            return wt_error_from_errno(errno, "cannot read");
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Takes the module, and any error from filling it with bytes. */
static wt_error *finish(wt_module *module, wt_error *error, wt_module **result)
{
    wt_mapping_trim(module->bytes, &module->mapped, module->size + WT_READ_AHEAD_BYTES);
    double start = now();
    if (!error)
        error = wt_module_decode(module);
    if (!error) {
        wt_module_name_functions(module);
        error = wt_compile_module(module);
    }
    module->compile_seconds = now() - start;
    if (!error)
        error = wt_hooks_add_module(module);
    if (error)
        wt_module_release(module);
    else
        *result = module;
    return error;
}

wt_error *wt_module_compile(wt_engine *engine, const char *name, const void *bytes, size_t size,
                            wt_module **module)
{
    wt_module *created = new_module(engine, name);
    if (!created)
        return wt_error_no_memory();
    wt_error *error = reserve_bytes(created, size);
    if (!error && size) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it ignores returns_nonnull */
        memcpy(created->bytes, bytes, created->size = size);
    }
    return finish(created, error, module);
}

wt_error *wt_module_load(wt_engine *engine, const char *path, wt_module **module)
{
    wt_module *created = new_module(engine, path);
    if (!created)
        return wt_error_no_memory();
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return finish(created, wt_error_from_errno(errno, "cannot open"), module);
    wt_error *error = read_all(created, fd);
    close(fd);
    return finish(created, error, module);
}

wt_module_info wt_module_get_info(const wt_module *module)
{
    uint32_t imported = module->imported[WT_EXTERN_FUNCTION];
    return (wt_module_info){
        .name = module->name,
        .bytes = module->bytes,
        .size = module->size,
        .imported_functions = imported,
        .defined_functions = module->functions.count - imported,
        .code_bytes = module->code_bytes,
        .machine_bytes = module->code.size,
        .compile_seconds = module->compile_seconds,
    };
}

bool wt_module_function_code(const wt_module *module, uint32_t function_index,
                             wt_function_code *code)
{
    if (function_index < module->imported[WT_EXTERN_FUNCTION] ||
        function_index >= module->functions.count)
        return false;
    const wt_function_decl *function = &module->functions.items[function_index];
    const wt_code_range *range =
        &module->code.ranges.items[wt_function_range(module, function_index)];
    wt_reader in = wt_module_reader(module, function->body, NULL);
    for (uint32_t groups = wt_read_u32(&in); groups; groups--) {
        (void)wt_read_u32(&in);
        (void)wt_read_value_type(&in);
    }
    *code = (wt_function_code){
        .machine_code = module->code.base + range->begin,
        .machine_size = wt_code_range_end(&module->code, range) - range->begin,
        .instruction_size = range->data_at - range->begin,
        .body_offset = function->body,
        .first_instruction_offset = wt_reader_offset(&in),
        .end_offset = function->end,
    };
    return true;
}
