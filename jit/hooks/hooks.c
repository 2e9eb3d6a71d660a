/* The life of a hook, and the public calls. */
#include "jit/hooks/hooks.h"

#include <stdlib.h>
#include <wasmtrail/module.h>

#include "jit/api/engine.h"

static const wt_call_filter every_call = {WT_NO_FUNCTION, WT_NO_FUNCTION, 0};

/* Its owner's reference is given up outside the lock, so `release` never runs under that. */
static void put(wt_hook *hook)
{
    if (atomic_fetch_sub(&hook->references, 1) != 1)
        return;
    if (hook->callbacks.release)
        hook->callbacks.release(hook->callbacks.data);
    free(hook);
}

static void release_part(wt_code_hook *code)
{
    wt_hook_part *part = (wt_hook_part *)code;
    put(part->hook);
    free((void *)code->links);
    free(part);
}

static wt_error *add_part(wt_hook *hook, wt_module *module, wt_call_filter filter)
{
    wt_hook_part *part = malloc(sizeof *part);
    if (!part)
        return wt_error_no_memory();
    *part = (wt_hook_part){
        {wt_hook_part_enter, wt_hook_part_leave, .release = release_part}, hook, hook->parts};
    hook->references++;
    wt_error *error = wt_aim_code_hook(module, filter, &part->code);
    int failure = error ? 0 : wt_code_hook_attach(&part->code);
    if (error || failure) {
        release_part(&part->code);
        return error ? error : wt_error_from_errno(failure, "cannot patch code");
    }
    hook->parts = part;
    return NULL;
}

static int remove_part(wt_hook_part **place, bool restores)
{
    wt_hook_part *part = *place;
    *place = part->next;
    return wt_code_hook_detach(&part->code, restores);
}

wt_error *wt_hooks_add_module(wt_module *module)
{
    wt_engine *engine = module->engine;
    wt_error *error = NULL;
    wt_hooks_lock();
    module->next = engine->modules;
    if (module->next)
        module->next->place = &module->next;
    *(module->place = &engine->modules) = module;
    for (wt_hook *hook = engine->hooks; hook && !error; hook = hook->next)
        error = add_part(hook, module, every_call);
    wt_hooks_unlock();
    return error;
}

void wt_hooks_remove_module(wt_module *module)
{
    wt_hooks_lock();
    if (module->place)
        *module->place = module->next;
    if (module->next)
        module->next->place = module->place;
    for (wt_hook *hook = module->engine->hooks; hook; hook = hook->next) {
        wt_hook_part **place = &hook->parts;
        while (*place && (*place)->code.segment != &module->code)
            place = &(*place)->next;
        if (*place)
            (void)remove_part(place, false);
    }
    wt_hooks_unlock();
}

wt_error *wt_hook_detach(wt_hook *hook)
{
    if (!hook)
        return NULL;
    int failure = 0;
    wt_hooks_lock();
    while (hook->parts) {
        int result = remove_part(&hook->parts, true);
        failure = failure ? failure : result;
    }
    for (wt_hook **place = hook->engine ? &hook->engine->hooks : NULL; place && *place;
         place = &(*place)->next) {
        if (*place == hook) {
            *place = hook->next;
            break;
        }
    }
    wt_hooks_unlock();
    wt_module_release(hook->module);
    wt_engine_release(hook->engine);
    put(hook);
    return failure ? wt_error_from_errno(failure, "cannot restore code") : NULL;
}

static wt_error *add_parts(wt_hook *hook, wt_call_filter filter)
{
    if (!hook->engine)
        return add_part(hook, hook->module, filter);
    hook->next = hook->engine->hooks;
    hook->engine->hooks = hook;
    wt_error *error = NULL;
    for (wt_module *module = hook->engine->modules; module && !error; module = module->next)
        error = add_part(hook, module, filter);
    return error;
}

static wt_error *refuse(const wt_hook_callbacks *callbacks, wt_error *error)
{
    if (callbacks->release)
        callbacks->release(callbacks->data);
    return error;
}

static wt_error *attach(wt_engine *engine, wt_module *module, wt_call_filter filter,
                        const wt_hook_callbacks *callbacks, wt_hook **result)
{
    wt_hook *hook = malloc(sizeof *hook);
    if (!hook)
        return refuse(callbacks, wt_error_no_memory());
    *hook = (wt_hook){.callbacks = *callbacks,
                      .references = 1,
                      .engine = engine ? wt_engine_retain(engine) : NULL,
                      .module = module ? wt_module_retain(module) : NULL};
    wt_hooks_lock();
    wt_error *error = add_parts(hook, filter);
    wt_hooks_unlock();
    if (error)
        wt_error_free(wt_hook_detach(hook));
    else
        *result = hook;
    return error;
}

wt_error *wt_hook_engine(wt_engine *engine, const wt_hook_callbacks *callbacks, wt_hook **hook)
{
    return attach(engine, NULL, every_call, callbacks, hook);
}

wt_error *wt_hook_module(wt_module *module, const wt_hook_callbacks *callbacks, wt_hook **hook)
{
    return attach(NULL, module, every_call, callbacks, hook);
}

static wt_error *attach_to_callee(wt_module *module, wt_call_filter filter,
                                  const wt_hook_callbacks *callbacks, wt_hook **hook)
{
    if (filter.callee >= module->functions.count)
        return refuse(callbacks, wt_error_new(WT_ERROR_ARGUMENT, "the module has no function %u",
                                              filter.callee));
    return attach(NULL, module, filter, callbacks, hook);
}

wt_error *wt_hook_function(wt_module *module, uint32_t function_index,
                           const wt_hook_callbacks *callbacks, wt_hook **hook)
{
    return attach_to_callee(module, (wt_call_filter){function_index, WT_NO_FUNCTION, 0}, callbacks,
                            hook);
}

wt_error *wt_hook_edge(wt_module *module, uint32_t caller_index, uint32_t callee_index,
                       const wt_hook_callbacks *callbacks, wt_hook **hook)
{
    if (caller_index < module->imported[WT_EXTERN_FUNCTION] ||
        caller_index >= module->functions.count)
        return refuse(callbacks,
                      wt_error_new(WT_ERROR_ARGUMENT, "the module does not define function %u",
                                   caller_index));
    return attach_to_callee(module, (wt_call_filter){callee_index, caller_index, 0}, callbacks,
                            hook);
}

wt_error *wt_hook_call_site(wt_module *module, uint32_t offset, const wt_hook_callbacks *callbacks,
                            wt_hook **hook)
{
    wt_call_filter filter;
    if (!wt_filter_for_call_site(module, offset, &filter))
        return refuse(callbacks,
                      wt_error_new(WT_ERROR_ARGUMENT, "there is no call at offset 0x%x", offset));
    return attach(NULL, module, filter, callbacks, hook);
}
