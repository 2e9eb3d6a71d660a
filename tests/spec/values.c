#include "tests/spec/values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const wt_type types[] = {WT_I32, WT_I64, WT_F32, WT_F64, WT_FUNCREF, WT_EXTERNREF};

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_reference(wt_type type)
{
    return type == WT_FUNCREF || type == WT_EXTERNREF;
}

static bool is_narrow(wt_type type)
{
    return type == WT_I32 || type == WT_F32;
}

/* Floats are only ever handled as bits, which keeps a signalling NaN as it is. */
static uint64_t bits_of(wt_value value)
{
    if (is_reference(value.type))
        return (uintptr_t)value.ref;
    return is_narrow(value.type) ? (uint32_t)value.i32 : (uint64_t)value.i64;
}

wt_error *parse_value(const json_t *json, wt_value *value)
{
    const char *type = text_at(json, "type"), *text = text_at(json, "value");
    *value = (wt_value){0};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(type, wt_type_name(types[i])) == 0)
            value->type = types[i];
    if (is_reference(value->type) && strcmp(text, "null") == 0)
        return NULL;

    char *end;
    errno = 0;
    uint64_t bits = strtoull(text, &end, 10);
    if (!value->type || value->type == WT_FUNCREF || errno || end == text || *end)
        return wt_error_new(WT_ERROR_ARGUMENT, "cannot make the %s \"%s\"", type, text);
    if (value->type == WT_EXTERNREF)
        value->ref = (void *)(uintptr_t)(bits + 1); /* host value 0 is not null */
    else if (is_narrow(value->type))
        value->i32 = (int32_t)bits;
    else
        value->i64 = (int64_t)bits;
    return NULL;
}

static bool matches(const json_t *expected, wt_value actual)
{
    const char *type = text_at(expected, "type"), *text = text_at(expected, "value");
    if (strcmp(type, "nullref") == 0)
        return is_reference(actual.type) && !actual.ref;
    if (strcmp(type, wt_type_name(actual.type)) != 0)
        return false;
    if (is_reference(actual.type) && !*text)
        return actual.ref;

    uint64_t bits = bits_of(actual);
    uint64_t sign = UINT64_C(1) << (is_narrow(actual.type) ? 31 : 63);
    uint64_t quiet_nan = is_narrow(actual.type) ? 0x7fc00000 : UINT64_C(0x7ff8000000000000);
    if (strcmp(text, "nan:canonical") == 0)
        return (bits & ~sign) == quiet_nan;
    if (strcmp(text, "nan:arithmetic") == 0)
        return (bits & quiet_nan) == quiet_nan;

    wt_value exact;
    wt_error *error = parse_value(expected, &exact);
    bool same = !error && bits_of(exact) == bits;
    wt_error_free(error);
    return same;
}

wt_error *check_value(const json_t *expected, wt_value actual)
{
    if (matches(expected, actual))
        return NULL;
    return wt_error_new(WT_ERROR_ARGUMENT, "expected %s %s, got %s %" PRIu64 " (0x%" PRIx64 ")",
                        text_at(expected, "type"), text_at(expected, "value"),
                        wt_type_name(actual.type), bits_of(actual), bits_of(actual));
}
