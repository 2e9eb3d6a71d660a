#include "jit/module/reader.h"

#include <stdarg.h>
#include <stdio.h>

#include "frames/arch/layout.h"
#include "frames/code_range.h"
#include "jit/api/error.h"
#include "jit/module/types.h"

wt_error *wt_attempt(wt_failure *failure, void (*work)(void *), void *argument)
{
    failure->function = WT_NO_FUNCTION;
    switch (setjmp(failure->bailout.jump)) {
    case 0:
        work(argument);
        return NULL;
    case WT_BAIL_NO_MEMORY:
        return wt_error_no_memory();
    case WT_BAIL_TOO_MUCH_CODE:
        return wt_error_new(WT_ERROR_LIMIT, "too much machine code: the limit is %d bytes",
                            WT_MAX_CODE_BYTES);
    case WT_BAIL_RANGE_TOO_LARGE:
        return wt_error_new(WT_ERROR_LIMIT,
                            "too much machine code in a function: the limit is %d bytes",
                            WT_MAX_BATCH_BYTES);
    default:
        return failure->error;
    }
}

WT_FAILS static void fail(const wt_reader *in, wt_error_kind kind, const char *feature,
                          const char *lead, const char *cause)
{
    wt_failure *failure = in->failure;
    uint32_t offset = WT_MAX(wt_reader_offset(in), 1) - 1;
    if (failure->function == WT_NO_FUNCTION)
        failure->error = wt_error_new(kind, "%s%s (at offset 0x%x)", lead, cause, offset);
    else
        failure->error = wt_error_new(kind, "%s%s (in function %u, at offset 0x%x)", lead, cause,
                                      failure->function, offset);
    if (feature)
        wt_error_set_feature(failure->error, feature);
    longjmp(failure->bailout.jump, WT_BAIL_OTHER);
}

enum {
    CAUSE_BYTES = 256
};

void wt_reject(const wt_reader *in, const char *format, ...)
{
    char cause[CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail(in, WT_ERROR_INVALID, NULL, "invalid module: ", cause);
}

void wt_refuse_feature(const wt_reader *in, wt_feature feature)
{
    static const struct {
        const char *name, *verb;
    } features[] = {
        [WT_FEATURE_THREADS] = {"threads", "are"},
        [WT_FEATURE_EXCEPTIONS] = {"exception handling", "is"},
        [WT_FEATURE_TAIL_CALLS] = {"tail calls", "are"},
        [WT_FEATURE_TYPED_REFERENCES] = {"typed function references", "are"},
        [WT_FEATURE_GC] = {"GC", "is"},
        [WT_FEATURE_MEMORY64] = {"64-bit memories or tables", "are"},
        [WT_FEATURE_MULTI_MEMORY] = {"multiple memories", "are"},
        [WT_FEATURE_COMPONENTS] = {"the component model", "is"},
    };
    char cause[CAUSE_BYTES];
    (void)snprintf(cause, sizeof cause, "%s, which %s not supported", features[feature].name,
                   features[feature].verb);
    fail(in, WT_ERROR_UNSUPPORTED, features[feature].name, "uses ", cause);
}

void wt_refuse_size(const wt_reader *in, const char *what, uint32_t limit)
{
    char cause[CAUSE_BYTES];
    (void)snprintf(cause, sizeof cause, "%s: the limit is %u", what, limit);
    fail(in, WT_ERROR_LIMIT, NULL, "too many ", cause);
}

WT_COLD static uint64_t read_leb_bytewise(wt_reader *in, unsigned bits, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 7) {
        uint8_t byte = wt_read_byte(in);
        if (byte & 0x80) {
            value |= (uint64_t)(byte & 0x7f) << shift;
            continue;
        }
        int64_t digit = is_signed && byte & 0x40 ? byte - 0x80 : byte;
        int64_t excess = digit >> WT_MIN(bits - shift - is_signed, 7);
        if (excess != 0 && excess != -1)
            wt_reject(in, "integer too large");
        return value | (uint64_t)digit << shift;
    }
    wt_reject(in, "integer representation too long");
}

/* Reads up to five bytes at once, since linkers pad addresses and indices to that. */
uint64_t wt_read_leb(wt_reader *in, unsigned bits, bool is_signed)
{
    uint64_t word = wt_load64(in->pos);
    unsigned size = (unsigned)__builtin_ctzll((~word & 0x8080808080) | 1ULL << 47) / 8 + 1;
    uint64_t digits = (word & 0x7f) | (word >> 1 & 0x7fULL << 7) | (word >> 2 & 0x7fULL << 14) |
                      (word >> 3 & 0x7fULL << 21) | (word >> 4 & 0x7fULL << 28);
    unsigned unused = 64 - 7 * size;
    uint64_t value =
        is_signed ? (uint64_t)((int64_t)(digits << unused) >> unused) : digits << unused >> unused;
    bool fits = bits == 64 || (is_signed ? wt_fits_int32((int64_t)value) : value <= UINT32_MAX);
    if (wt_unlikely(size > 5 || !fits || in->pos + size > in->end))
        return read_leb_bytewise(in, bits, is_signed);
    in->pos += size;
    return value;
}

uint32_t wt_read_count(wt_reader *in, uint32_t limit, const char *what)
{
    uint32_t count = wt_read_u32(in);
    if (count > (size_t)(in->end - in->pos))
        wt_reject(in, "unexpected end: no room for %u %s", count, what);
    if (count > limit)
        wt_refuse_size(in, what, limit);
    return count;
}

wt_reader wt_read_sized(wt_reader *in)
{
    uint32_t size = wt_read_u32(in);
    if (size > (size_t)(in->end - in->pos))
        wt_reject(in, "unexpected end: truncated after %td of %u bytes", in->end - in->pos, size);
    wt_reader part = *in;
    part.end = in->pos += size;
    return part;
}

/* mbrtowc would depend on the host's locale, and iconv would load a module at start-up. */
static bool is_utf8(const uint8_t *at, const uint8_t *end)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    while (at < end) {
        uint8_t lead = *at++;
        if (lead < 0x80)
            continue;
        unsigned followers = (lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0);
        if (followers == 0 || followers > end - at)
            return false;
        uint32_t point = lead & 0x7f >> followers;
        for (unsigned i = 0; i < followers; i++, at++) {
            if ((*at & 0xc0) != 0x80)
                return false;
            point = point << 6 | (*at & 0x3f);
        }
        if (point < smallest[followers] || point > 0x10ffff || (point >= 0xd800 && point < 0xe000))
            return false;
    }
    return true;
}

wt_name wt_read_name(wt_reader *in)
{
    wt_reader text = wt_read_sized(in);
    if (!is_utf8(text.pos, text.end))
        wt_reject(in, "malformed UTF-8 encoding");
    return (wt_name){(const char *)text.pos, (size_t)(text.end - text.pos)};
}

/* The byte of an abstract heap type is also that of its nullable reference. */
static wt_type abstract_reference(const wt_reader *in, uint8_t byte, const char *what)
{
    enum {
        EXN = 0x69,
        NO_EXN = 0x74
    };
    if (wt_type_is_ref(byte))
        return byte;
    if (byte == EXN || byte == NO_EXN)
        wt_refuse_feature(in, WT_FEATURE_EXCEPTIONS);
    if (byte > EXN && byte < NO_EXN)
        wt_refuse_feature(in, WT_FEATURE_GC);
    wt_reject(in, "malformed %s type 0x%02x", what, byte);
}

wt_type wt_read_heap_type(wt_reader *in)
{
    const uint8_t *first = in->pos;
    if ((int64_t)wt_read_leb(in, 33, true) >= 0)
        wt_refuse_feature(in, WT_FEATURE_TYPED_REFERENCES);
    return abstract_reference(in, *first, "heap");
}

static wt_type finish_ref_type(wt_reader *in, uint8_t byte, const char *what)
{
    enum {
        REF_NULL = 0x63,
        REF = 0x64
    };
    if (byte != REF_NULL && byte != REF)
        return abstract_reference(in, byte, what);
    (void)wt_read_heap_type(in);
    wt_refuse_feature(in, WT_FEATURE_TYPED_REFERENCES);
}

wt_type wt_read_ref_type(wt_reader *in)
{
    return finish_ref_type(in, wt_read_byte(in), "reference");
}

wt_type wt_read_value_type(wt_reader *in)
{
    uint8_t byte = wt_read_byte(in);
    if (byte >= WT_V128 && byte <= WT_I32)
        return byte;
    return finish_ref_type(in, byte, "value");
}
