#include "tests/frames/hooked.h"

#include <stdlib.h>

#include "jit/api/engine.h"
#include "tests/hooks/ledger.h"

enum {
    MAX_HOOKS = 128
};

static wt_hook *hooks[MAX_HOOKS];
static size_t hook_count;

static wt_hook **next_hook(void)
{
    assert_true(hook_count < MAX_HOOKS);
    return &hooks[hook_count++];
}

static void hook_module(wt_module *module)
{
    wt_hook_callbacks callbacks = ledger_callbacks();
    assert_ok(wt_hook_module(module, &callbacks, next_hook()));
}

/* An edge with several calls gets as many hooks. */
static void hook_edges(wt_module *module)
{
    static const char call[] = "call ";
    wt_function_code code;
    for (uint32_t caller = wt_module_get_info(module).imported_functions;
         wt_module_function_code(module, caller, &code); caller++) {
        for (uint32_t at = code.first_instruction_offset; at < code.end_offset;) {
            char text[32];
            at = wt_module_print_instruction(module, at, text, sizeof text);
            if (strncmp(text, call, strlen(call)) != 0)
                continue;
            uint32_t callee = (uint32_t)strtoul(text + strlen(call), NULL, 10);
            wt_hook_callbacks callbacks = ledger_callbacks();
            assert_ok(wt_hook_edge(module, caller, callee, &callbacks, next_hook()));
        }
    }
}

void open_hooked_guest(guest *g, hooking how)
{
    wt_engine *engine = new_engine(DEFAULTS);
    engine->direct_reach = how == HOOKED_EDGES_THROUGH_THUNKS;
    open_guest_in(g, engine);
    hook_count = 0;
    void (*hook)(wt_module *) = how == HOOKED_MODULES ? hook_module : hook_edges;
    hook(g->main.module);
    hook(g->library);
}

void close_hooked_guest(guest *g)
{
    while (hook_count)
        assert_ok(wt_hook_detach(hooks[--hook_count]));
    close_guest(g);
    assert_int_equal(ledger.mistakes, 0);
    assert_int_equal(ledger.unreleased, 0);
}
