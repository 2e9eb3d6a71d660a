#include "tests/api/binary.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct speller {
    char *text;
    uint8_t *data;
    size_t size, capacity;
} speller;

static void insert(speller *s, size_t at, const void *bytes, size_t size)
{
    if (s->size + size > s->capacity) {
        s->capacity = 2 * (s->size + size);
        s->data = realloc(s->data, s->capacity);
        if (!s->data)
            abort();
    }
    memmove(s->data + at + size, s->data + at, s->size - at);
    memcpy(s->data + at, bytes, size);
    s->size += size;
}

static void insert_number(speller *s, size_t at, uint64_t number)
{
    uint8_t bytes[10];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    insert(s, at, bytes, size);
}

/* Up to a closing bracket, or the end. */
static void spell_group(speller *s, unsigned long turn)
{
    while (*s->text) {
        char next = *s->text++;
        size_t begin = s->size;
        if (next == ')' || next == ']')
            return;
        if (next == '(') {
            spell_group(s, turn);
            insert_number(s, begin, s->size - begin);
        } else if (next == '[') {
            char *group;
            unsigned long times = strtoul(s->text, &group, 10);
            for (unsigned long i = 0; i < times; i++) {
                s->text = group;
                spell_group(s, i);
            }
        } else if (next == '#') {
            insert_number(s, begin, strtoull(s->text, &s->text, 10));
        } else if (next == '$') {
            insert_number(s, begin, turn);
        } else if (next == '\'') {
            size_t size = strcspn(s->text, "'");
            insert_number(s, begin, size);
            insert(s, s->size, s->text, size);
            s->text += size + 1;
        } else if (next != ' ') {
            insert(s, begin, &(uint8_t){(uint8_t)strtoul(s->text - 1, &s->text, 16)}, 1);
        }
    }
}

wt_bytes spell(const char *text)
{
    speller s = {.text = (char *)text};
    spell_group(&s, 0);
    return (wt_bytes){s.data, s.size};
}

wt_error *compile_hex(wt_engine *engine, wt_module **module, const char *format, ...)
{
    char text[2048] = HEADER;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(HEADER), sizeof text - strlen(HEADER), format, arguments);
    va_end(arguments);
    wt_bytes bytes = spell(text);
    wt_error *error = wt_module_compile(engine, "spelt", bytes.data, bytes.size, module);
    free(bytes.data);
    return error;
}
