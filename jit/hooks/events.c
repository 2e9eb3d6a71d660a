/* Turns a probe's registers and stack into a hook's arguments or results. */
#include "frames/probes.h"
#include "jit/compile/abi.h"
#include "jit/compile/ranges.h"
#include "jit/hooks/hooks.h"

static void report(const wt_code_hook *code, const wt_hooked_frame *frame, wt_call_state state)
{
    const wt_hook_callbacks *callbacks = &((const wt_hook_part *)code)->hook->callbacks;
    bool enters = state == WT_CALL_ENTERED;
    if (!(enters ? callbacks->enter : callbacks->leave))
        return;

    const wt_module *module = code->segment->owner;
    uint32_t function = wt_function_of_range(module, code->wrapped ? code->wrapped : frame->range);
    const wt_func_type *type = module->functions.items[function].type;
    const wt_type *types = enters ? type->signature.params : type->signature.results;
    const wt_arg_place *places = enters ? type->places : type->result_places;
    size_t count = !frame->probe_fp ? 0
                   : enters         ? type->signature.param_count
                                    : type->signature.result_count;
    wt_value values[count + 1];
    for (size_t i = 0; i < count; i++)
        values[i] = wt_value_at(
            types[i], places[i].on_stack ? (void *)(frame->fp + WT_RECORD_BYTES + places[i].offset)
                                         : wt_probed_register(frame->probe_fp, places[i].reg));
    wt_hook_event event = {state, module, function, values, count};
    (enters ? callbacks->enter : callbacks->leave)(callbacks->data, &event);
}

void wt_hook_part_enter(wt_code_hook *part, const wt_hooked_frame *frame)
{
    report(part, frame, WT_CALL_ENTERED);
}

void wt_hook_part_leave(wt_code_hook *part, const wt_hooked_frame *frame, wt_leaving why)
{
    static const wt_call_state states[] = {[WT_LEAVING_RETURNED] = WT_CALL_RETURNED,
                                           [WT_LEAVING_UNWOUND] = WT_CALL_UNWOUND,
                                           [WT_LEAVING_DETACHED] = WT_CALL_DETACHED};
    report(part, frame, states[why]);
}
