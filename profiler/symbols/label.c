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

static char *present(const struct wt_short_name *name, bool is_foreign)
{
    char *printable = wt_printable((wt_name){name->text, name->size});
    if (!printable)
        return NULL;
    const char *quote = is_foreign && looks_like_ours(printable) ? "\"" : "";
    char *label;
    if (asprintf(&label, "%s%s%s%s", quote, printable, name->cut ? "..." : "", quote) < 0)
        label = NULL;
    free(printable);
    return label;
}

char *wt_readable_name(wt_name symbol)
{
    struct wt_short_name name;
    wt_demangle(symbol, &name);
    return present(&name, true);
}

char *wt_readable_label(const wt_place *place)
{
    if (place->kind == WT_CODE_FUNCTION && place->name.size)
        return wt_readable_name(place->name);
    struct wt_short_name name;
    size_t size = wt_place_label(place, name.text, sizeof name.text);
    name.cut = size >= sizeof name.text;
    name.size = name.cut ? sizeof name.text - 1 : size;
    return present(&name, false);
}
