/* Where to patch. A hook on the callee, which looks at who called, sees every kind of call, but
 * slows its other callers too. So if all the wanted calls are direct, they go to a wrapper. */
#include <errno.h>
#include <stdlib.h>
#include <wasmtrail/module.h>

#include "frames/activation.h"
#include "jit/compile/compiler.h"
#include "jit/compile/stubs.h"
#include "jit/hooks/hooks.h"

/* Finds the next call from `in` on. `callee` is WT_NO_FUNCTION if it is indirect. */
static bool next_call(wt_reader *in, wt_call_filter *call, uint32_t *type)
{
    while (in->pos < in->end) {
        call->offset = wt_reader_offset(in);
        wt_instruction instruction = wt_read_instruction(in);
        if (instruction.opcode == WT_OP_CALL || instruction.opcode == WT_OP_CALL_INDIRECT) {
            call->callee =
                instruction.opcode == WT_OP_CALL ? instruction.indices[0] : WT_NO_FUNCTION;
            *type = instruction.indices[0];
            return true;
        }
    }
    return false;
}

static wt_reader instructions_of(const wt_module *module, uint32_t function)
{
    wt_function_code code;
    wt_module_function_code(module, function, &code);
    wt_reader in = wt_module_reader(module, code.first_instruction_offset, NULL);
    in.end = in.file + code.end_offset;
    return in;
}

bool wt_filter_for_call_site(const wt_module *module, uint32_t offset, wt_call_filter *filter)
{
    filter->caller = module->imported[WT_EXTERN_FUNCTION];
    while (filter->caller < module->functions.count &&
           module->functions.items[filter->caller].end <= offset)
        filter->caller++;
    if (filter->caller == module->functions.count)
        return false;
    wt_reader in = instructions_of(module, filter->caller);
    for (uint32_t type; next_call(&in, filter, &type);)
        if (filter->offset == offset)
            return true;
    return false;
}

static bool suits_a_wrapper(const wt_module *module, wt_call_filter filter)
{
    if (filter.caller == WT_NO_FUNCTION || filter.callee == WT_NO_FUNCTION ||
        filter.callee < module->imported[WT_EXTERN_FUNCTION])
        return false;
    const wt_func_type *wanted = module->functions.items[filter.callee].type;
    wt_reader in = instructions_of(module, filter.caller);
    wt_call_filter call;
    for (uint32_t type; !filter.offset && next_call(&in, &call, &type);)
        if (call.callee == WT_NO_FUNCTION && module->types.items[type] == wanted)
            return false;
    return wanted->arg_bytes + wanted->result_bytes <= WT_UNCHECKED_FRAME_BYTES;
}

typedef struct wrapping {
    wt_module *module;
    wt_call_filter filter;
    wt_compiler compiler;
    wt_code_batch batch;
    WT_VECTOR(uint32_t) links;
    uint32_t wrapper; /* its range, or 0 if there can be none */
    int failure;
} wrapping;

/* A segment keeps no list of its links, but compiling a function again gives the same code. */
static bool find_links(wrapping *w)
{
    const wt_code_segment *segment = &w->module->code;
    wt_compile_function(&w->compiler, w->filter.caller, &w->batch);
    uint32_t shift = segment->ranges.items[wt_function_range(w->module, w->filter.caller)].begin -
                     w->batch.ranges.items[0].begin;
    for (uint32_t i = 0; i < w->batch.links.count; i++) {
        wt_code_link link = w->batch.links.items[i];
        if (link.range != wt_function_range(w->module, w->filter.callee) ||
            (w->filter.offset &&
             wt_source_table_find(&w->batch.sources, link.at) != w->filter.offset))
            continue;
        if (!wt_link_can_be_wrapped(segment, link.at + shift))
            return false;
        *wt_vector_add(&w->compiler.failure.bailout, w->links) = link.at + shift;
    }
    return true;
}

/* A wrapper stays for as long as its module, since a frame may always be in it. */
static void find_wrapper(wrapping *w)
{
    wt_module *module = w->module;
    uint32_t first = wt_function_range(module, module->functions.count);
    uint32_t count = module->code.ranges.count - first;
    for (uint32_t i = 0; i < count; i++)
        if (module->wrapped[i] == w->filter.callee)
            w->wrapper = first + i;
    if (w->wrapper)
        return;

    uint32_t *wrapped = reallocarray(module->wrapped, count + 1, sizeof *wrapped);
    if (!wrapped)
        longjmp(w->compiler.failure.bailout.jump, WT_BAIL_NO_MEMORY);
    module->wrapped = wrapped;
    wrapped[count] = w->filter.callee;
    wt_code_batch_clear(&w->batch);
    wt_compile_wrapper(&w->compiler.code, module->functions.items[w->filter.callee].type,
                       wt_range_code(module, wt_function_range(module, w->filter.callee)) +
                           WT_NORMAL_ENTRY_AT,
                       &w->batch);
    w->failure = wt_code_segment_extend(&module->code, &w->batch);
    w->wrapper = w->failure ? 0 : first + count;
}

static void prepare(void *self)
{
    if (find_links(self))
        find_wrapper(self);
}

static wt_error *aim_at_wrapper(wt_module *module, wt_call_filter filter, wt_code_hook *hook)
{
    wrapping w = {.module = module, .filter = filter};
    wt_compiler_init(&w.compiler, module);
    wt_error *error = wt_attempt(&w.compiler.failure, prepare, &w);
    wt_code_batch_destroy(&w.batch);
    wt_compiler_destroy(&w.compiler);
    if (!w.wrapper) {
        free(w.links.items);
        return w.failure && w.failure != ENOSPC
                   ? wt_error_from_errno(w.failure, "cannot patch code")
                   : error;
    }
    hook->wrapped = hook->first_range;
    hook->first_range = w.wrapper;
    hook->end_range = w.wrapper + 1;
    hook->links = w.links.items;
    hook->link_count = w.links.count;
    return NULL;
}

static uint32_t first_range_of(const wt_module *module, uint32_t function)
{
    bool is_import = function < module->imported[WT_EXTERN_FUNCTION];
    return is_import ? wt_import_range(function, false) : wt_function_range(module, function);
}

wt_error *wt_aim_code_hook(wt_module *module, wt_call_filter filter, wt_code_hook *hook)
{
    bool is_any = filter.callee == WT_NO_FUNCTION;
    hook->segment = &module->code;
    hook->first_range = first_range_of(module, is_any ? 0 : filter.callee);
    hook->end_range = first_range_of(module, is_any ? module->functions.count : filter.callee + 1);
    hook->caller = filter.caller == WT_NO_FUNCTION ? 0 : wt_function_range(module, filter.caller);
    hook->caller_source = filter.offset;
    return suits_a_wrapper(module, filter) ? aim_at_wrapper(module, filter, hook) : NULL;
}
