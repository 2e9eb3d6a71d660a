#include "tests/spec/imports.h"

enum {
    HEADER_SIZE = 8,
    SECTION_IMPORT = 2,
    SECTION_START = 8,
    SECTION_ELEMENT = 9,
    SECTION_DATA = 11,
    TYPE_REF_NULL = 0x63,
    TYPE_REF = 0x64,
    LIMITS_HAVE_MAXIMUM = 1,
};

enum import_kind {
    IMPORT_FUNCTION,
    IMPORT_TABLE,
    IMPORT_MEMORY,
    IMPORT_GLOBAL,
    IMPORT_TAG,
};

static uint8_t read_byte(struct cursor *cursor)
{
    return cursor->at < cursor->end ? *cursor->at++ : 0;
}

static uint64_t read_leb(struct cursor *cursor)
{
    uint64_t value = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; shift < 64 && (byte & 0x80); shift += 7) {
        byte = read_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

static struct cursor take(struct cursor *cursor, uint64_t size)
{
    struct cursor part = *cursor;
    if (size < (uint64_t)(part.end - part.at))
        part.end = part.at + size;
    cursor->at = part.end;
    return part;
}

static wt_name read_name(struct cursor *cursor)
{
    struct cursor text = take(cursor, read_leb(cursor));
    return (wt_name){(const char *)text.at, (size_t)(text.end - text.at)};
}

static void skip_type(struct cursor *cursor)
{
    uint8_t type = read_byte(cursor);
    if (type == TYPE_REF || type == TYPE_REF_NULL)
        read_leb(cursor);
}

static void skip_limits(struct cursor *cursor)
{
    if (read_byte(cursor) & LIMITS_HAVE_MAXIMUM)
        read_leb(cursor);
    read_leb(cursor);
}

struct import_list imports_of(wt_bytes module)
{
    struct import_list list = {0};
    struct cursor file = {module.data, module.data + module.size};
    take(&file, HEADER_SIZE);
    while (file.at < file.end) {
        uint8_t id = read_byte(&file);
        struct cursor section = take(&file, read_leb(&file));
        if (id == SECTION_IMPORT) {
            list.remaining = read_leb(&section);
            list.cursor = section;
        }
        list.has_start |= id == SECTION_START;
        list.has_elements |= id == SECTION_ELEMENT;
        list.has_data |= id == SECTION_DATA;
    }
    return list;
}

bool next_import(struct import_list *list, struct import *import)
{
    struct cursor *cursor = &list->cursor;
    if (list->remaining == 0 || cursor->at == cursor->end)
        return false;
    list->remaining--;

    *import = (struct import){.module = read_name(cursor), .touched_at_start = list->has_start};
    read_name(cursor);
    switch ((enum import_kind)read_byte(cursor)) {
    case IMPORT_FUNCTION:
        read_leb(cursor);
        import->is_function = true;
        break;
    case IMPORT_TABLE:
        skip_type(cursor);
        skip_limits(cursor);
        import->is_mutable = true;
        import->touched_at_start |= list->has_elements;
        break;
    case IMPORT_MEMORY:
        skip_limits(cursor);
        import->is_mutable = true;
        import->touched_at_start |= list->has_data;
        break;
    case IMPORT_GLOBAL:
        skip_type(cursor);
        import->is_mutable = read_byte(cursor);
        break;
    case IMPORT_TAG:
        read_byte(cursor);
        read_leb(cursor);
        break;
    }
    return true;
}
