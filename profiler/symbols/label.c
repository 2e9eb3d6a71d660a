#include "profiler/symbols/label.h"

#include "profiler/symbols/demangle.h"
#include "profiler/symbols/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool looks_like_ours(const char *name)
{
    static const char unnamed[] = "wasm-function[";
    name += strspn(name, " ");
    return *name == '[' || !strncmp(name, unnamed, strlen(unnamed));
}

char *wt_readable_label(const wt_place *place)
{
    struct wt_short_name name;
    bool from_module = place->kind == WT_CODE_FUNCTION && place->name.size;
    if (from_module) {
        wt_demangle(place->name, &name);
    } else {
        size_t size = wt_place_label(place, name.text, sizeof name.text);
        name.cut = size >= sizeof name.text;
        name.size = name.cut ? sizeof name.text - 1 : size;
    }

    char *printable = wt_printable((wt_name){name.text, name.size});
    if (!printable)
        return NULL;
    const char *quote = from_module && looks_like_ours(printable) ? "\"" : "";
    char *label;
    if (asprintf(&label, "%s%s%s%s", quote, printable, name.cut ? "..." : "", quote) < 0)
        label = NULL;
    free(printable);
    return label;
}
