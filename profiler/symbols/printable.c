#include "profiler/symbols/printable.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* Names are UTF-8 whatever the host's locale is. */
static locale_t utf8;

static void load_utf8(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* These count as printable, yet reorder the rest of the line. */
static bool changes_direction(wchar_t c)
{
    return c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* The size of the first character, or 0 if it must not be shown. */
static size_t printable_size(const char *text, size_t available)
{
    if (*text >= ' ' && *text <= '~')
        return 1;
    mbstate_t state = {0};
    wchar_t c;
    size_t size = mbrtowc(&c, text, available, &state);
    return size <= available && iswprint((wint_t)c) && !changes_direction(c) ? size : 0;
}

char *wt_printable(wt_name text)
{
    enum {
        ESCAPE_SIZE = sizeof "\\xNN" - 1
    };
    char *result = reallocarray(NULL, text.size + 1, ESCAPE_SIZE);
    if (!result)
        return NULL;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    locale_t previous = uselocale(utf8);
    char *end = result;
    for (size_t at = 0; at < text.size;) {
        size_t size = printable_size(text.data + at, text.size - at);
        if (size) {
            end = mempcpy(end, text.data + at, size);
            at += size;
        } else {
            end += snprintf(end, ESCAPE_SIZE + 1, "\\x%02x", (unsigned char)text.data[at++]);
        }
    }
    *end = '\0';
    uselocale(previous);

    char *trimmed = realloc(result, (size_t)(end - result) + 1);
    return trimmed ? trimmed : result;
}
