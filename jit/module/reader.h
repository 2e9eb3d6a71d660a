/* Reads the binary format. A read that fails does not return: it leaves through the wt_failure. */
#ifndef WT_JIT_MODULE_READER_H
#define WT_JIT_MODULE_READER_H

#include <wasmtrail/error.h>

#include "frames/vector.h"

/* Readers look this far past their end, so a module's bytes are followed by as many zeros. */
enum {
    WT_READ_AHEAD_BYTES = 32
};

enum {
    WT_NO_FUNCTION = UINT32_MAX
};

typedef struct wt_failure {
    wt_bailout bailout;
    wt_error *error;   /* with WT_BAIL_OTHER */
    uint32_t function; /* being read, for the message; or WT_NO_FUNCTION */
} wt_failure;

/* Runs `work`, and gives the error with which it failed, if any. */
WT_MUST_USE wt_error *wt_attempt(wt_failure *failure, void (*work)(void *), void *argument);

typedef struct wt_reader {
    const uint8_t *pos, *end;
    const uint8_t *file;
    wt_failure *failure; /* may be NULL for bytes that have been validated */
} wt_reader;

typedef enum wt_feature {
    WT_FEATURE_THREADS,
    WT_FEATURE_EXCEPTIONS,
    WT_FEATURE_TAIL_CALLS,
    WT_FEATURE_TYPED_REFERENCES,
    WT_FEATURE_GC,
    WT_FEATURE_MEMORY64,
    WT_FEATURE_MULTI_MEMORY,
    WT_FEATURE_COMPONENTS,
} wt_feature;

#define WT_FAILS __attribute__((noreturn, cold))

/* Each reports the place just before `pos`. */
WT_FAILS void wt_reject(const wt_reader *in, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
WT_FAILS void wt_refuse_feature(const wt_reader *in, wt_feature feature);
WT_FAILS void wt_refuse_size(const wt_reader *in, const char *what, uint32_t limit);

WT_INLINE uint32_t wt_reader_offset(const wt_reader *in)
{
    return (uint32_t)(in->pos - in->file);
}

WT_INLINE const uint8_t *wt_read_bytes(wt_reader *in, size_t size)
{
    const uint8_t *bytes = in->pos;
    if (wt_unlikely(size > (size_t)(in->end - bytes)))
        wt_reject(in, "unexpected end");
    in->pos = bytes + size;
    return bytes;
}

WT_INLINE uint8_t wt_read_byte(wt_reader *in)
{
    return *wt_read_bytes(in, 1);
}

/* Any LEB128 number of at most `bits` bits, which is 32, 33 or 64. */
uint64_t wt_read_leb(wt_reader *in, unsigned bits, bool is_signed);

/* For numbers that nearly always take one byte. */
WT_INLINE uint32_t wt_read_u32(wt_reader *in)
{
    if (wt_likely(in->pos < in->end && *in->pos < 0x80))
        return *in->pos++;
    return (uint32_t)wt_read_leb(in, 32, false);
}

/* For numbers that mostly take one byte or two, too evenly to branch on which. */
WT_INLINE uint64_t wt_read_short_number(wt_reader *in, unsigned bits, bool is_signed)
{
    const uint8_t *pos = in->pos;
    int64_t two_bytes = (int8_t)pos[0] >> 7;
    int64_t last = pos[-two_bytes];
    if (wt_unlikely(last >= 0x80 || pos - two_bytes >= in->end))
        return wt_read_leb(in, bits, is_signed);
    in->pos = pos - two_bytes + 1;
    if (is_signed)
        last = (last ^ 0x40) - 0x40;
    return (uint64_t)(last + (two_bytes & (last * 127 + (pos[0] & 0x7f))));
}

/* An index into something that has `count` items, such as a "global". */
WT_INLINE uint32_t wt_check_index(const wt_reader *in, uint32_t index, uint32_t count,
                                  const char *what)
{
    if (wt_unlikely(index >= count))
        wt_reject(in, "unknown %s %u", what, index);
    return index;
}

WT_INLINE uint32_t wt_read_index(wt_reader *in, uint32_t count, const char *what)
{
    return wt_check_index(in, wt_read_u32(in), count, what);
}

/* The immediate of a numeric constant: its bits, sign-extended if it has 32. */
WT_INLINE int64_t wt_read_literal(wt_reader *in, wt_type type)
{
    if (type == WT_F32)
        return (int32_t)wt_load32(wt_read_bytes(in, sizeof(float)));
    if (type == WT_F64)
        return (int64_t)wt_load64(wt_read_bytes(in, sizeof(double)));
    return (int64_t)wt_read_short_number(in, type == WT_I32 ? 32 : 64, true);
}

/* The length of a list, which is never more than the bytes that are left. */
uint32_t wt_read_count(wt_reader *in, uint32_t limit, const char *what);

/* A size, and a reader for that many bytes. */
wt_reader wt_read_sized(wt_reader *in);

/* A name that is valid UTF-8. */
wt_name wt_read_name(wt_reader *in);

wt_type wt_read_value_type(wt_reader *in);
wt_type wt_read_ref_type(wt_reader *in);

/* Gives the nullable reference to the heap type. */
wt_type wt_read_heap_type(wt_reader *in);

#endif
