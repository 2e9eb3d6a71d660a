/* Custom sections, and the function names in one of them. */
#include <wasmtrail/module.h>
#include <wasmtrail/store.h>

#include "jit/module/module.h"

wt_name wt_name_of(const char *text)
{
    return (wt_name){text, strlen(text)};
}

/* Whoever shows a name makes it safe, so one that is not UTF-8 is better kept than lost. */
static wt_name read_unchecked_name(wt_reader *in)
{
    wt_reader text = wt_read_sized(in);
    return (wt_name){(const char *)text.pos, (size_t)(text.end - text.pos)};
}

bool wt_module_custom_section(const wt_module *module, const char *name, const uint8_t **payload,
                              size_t *size)
{
    wt_reader in = wt_module_reader(module, WT_HEADER_BYTES, NULL);
    while (in.pos < in.end) {
        uint8_t id = wt_read_byte(&in);
        wt_reader content = wt_read_sized(&in);
        if (id == WT_CUSTOM_SECTION &&
            wt_name_compare(read_unchecked_name(&content), wt_name_of(name)) == 0) {
            *payload = content.pos;
            *size = (size_t)(content.end - content.pos);
            return true;
        }
    }
    return false;
}

typedef struct name_reader {
    wt_module *module;
    wt_reader in;
} name_reader;

static void read_function_names(void *self)
{
    enum {
        FUNCTION_NAMES = 1
    };
    name_reader *reader = self;
    wt_module *module = reader->module;
    while (reader->in.pos < reader->in.end) {
        uint8_t id = wt_read_byte(&reader->in);
        wt_reader names = wt_read_sized(&reader->in);
        for (uint32_t left = id == FUNCTION_NAMES ? wt_read_u32(&names) : 0; left; left--) {
            uint32_t index = wt_read_u32(&names);
            wt_name name = read_unchecked_name(&names);
            if (index < module->functions.count && name.size)
                module->functions.items[index].name = name;
        }
    }
}

void wt_module_name_functions(wt_module *module)
{
    wt_failure failure;
    name_reader reader = {module, wt_module_reader(module, 0, &failure)};
    size_t size = 0;
    if (!wt_module_custom_section(module, "name", &reader.in.pos, &size))
        return;
    reader.in.end = reader.in.pos + size;
    wt_error_free(wt_attempt(&failure, read_function_names, &reader));
}

wt_name wt_module_function_name(const wt_module *module, uint32_t function_index)
{
    if (function_index >= module->functions.count)
        return (wt_name){0};
    return module->functions.items[function_index].name;
}
