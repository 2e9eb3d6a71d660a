#include "profiler/report/fields.h"

#include <libiberty/objalloc.h>

#include "profiler/report/limits.h"

enum {
    MAX_VARINT_BYTES = 10
};

struct cursor {
    const uint8_t *bytes;
    size_t size;
    size_t at; /* beyond `size` once the bytes have run out */
};

/* One that is too long is left for protobuf-c to refuse. */
static uint64_t read_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < MAX_VARINT_BYTES && cursor->at++ < cursor->size; i++) {
        uint8_t byte = cursor->bytes[cursor->at - 1];
        value |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80)
            break;
    }
    return value;
}

static wt_error *malformed(void)
{
    return wt_error_new(WT_ERROR_INVALID, "the data is not in the pprof format");
}

static wt_error *skip_field(struct cursor *cursor)
{
    uint64_t key = read_varint(cursor), size;
    if (cursor->at > cursor->size)
        return NULL;
    if (key >> 3 == 0)
        return malformed();
    switch (key & 7) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        read_varint(cursor);
        return NULL;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        cursor->at += sizeof(uint32_t);
        return NULL;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        cursor->at += sizeof(uint64_t);
        return NULL;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        size = read_varint(cursor);
        if (size > (size_t)MAX_FIELD_MIB << 20)
            return wt_error_new(WT_ERROR_INVALID, "a field is larger than the limit of %d MiB",
                                MAX_FIELD_MIB);
        cursor->at += size;
        return NULL;
    default:
        return malformed();
    }
}

/* A sample takes seven allocations, which makes an arena much faster than malloc(). */
struct arena {
    struct objalloc *objects;
    bool exhausted;
};

static void *arena_allocate(void *data, size_t size)
{
    struct arena *arena = data;
    void *object = objalloc_alloc(arena->objects, size);
    arena->exhausted |= !object;
    return object;
}

static void arena_keep(void *data, void *object)
{
    (void)data, (void)object;
}

static wt_error *unpack(struct recording *recording, const uint8_t *bytes, size_t size)
{
    struct arena arena = {.objects = objalloc_create()};
    if (!arena.objects)
        return wt_error_no_memory();
    ProtobufCAllocator allocator = {arena_allocate, arena_keep, &arena};
    const Wt__Pprof__Profile *part = wt__pprof__profile__unpack(&allocator, size, bytes);
    wt_error *error;
    if (part)
        error = recording_add(recording, part);
    else
        error = arena.exhausted ? wt_error_no_memory() : malformed();
    objalloc_free(arena.objects);
    return error;
}

wt_error *add_whole_fields(struct recording *recording, const uint8_t *bytes, size_t size,
                           size_t *used)
{
    struct cursor cursor = {.bytes = bytes, .size = size};
    while (cursor.at <= size) {
        *used = cursor.at;
        wt_error *error = skip_field(&cursor);
        if (error)
            return error;
    }
    return *used > 0 ? unpack(recording, bytes, *used) : NULL;
}
