#include "tests/spec/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const wt_type types[] = {WT_I32, WT_I64, WT_F32, WT_F64, WT_V128, WT_FUNCREF, WT_EXTERNREF};

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_reference(wt_type type)
{
    return type == WT_FUNCREF || type == WT_EXTERNREF;
}

/* A number is taken as a vector of one lane. Floats are only ever handled as bits, which keeps a
 * signalling NaN as it is. */
struct lanes {
    const json_t *texts;
    size_t count, bytes;
};

static struct lanes lanes_of(const json_t *json)
{
    const json_t *texts = json_object_get(json, "value");
    bool is_vector = json_is_array(texts);
    const char *type = text_at(json, is_vector ? "lane_type" : "type");
    struct lanes lanes = {texts, is_vector ? json_array_size(texts) : 1, sizeof(void *)};
    if (*type && isdigit((unsigned char)type[1]))
        lanes.bytes = strtoul(type + 1, NULL, 10) / CHAR_BIT;
    if (lanes.bytes > sizeof(uint64_t) || lanes.count * lanes.bytes > sizeof((wt_value){0}.v128))
        lanes.count = 0;
    return lanes;
}

static const char *lane_text(struct lanes lanes, size_t i)
{
    const char *text = json_string_value(json_is_array(lanes.texts) ? json_array_get(lanes.texts, i)
                                                                    : lanes.texts);
    return text ? text : "";
}

static bool parse_bits(const char *text, wt_type type, uint64_t *bits)
{
    char *end;
    errno = 0;
    /* Host value 0 is not null. */
    *bits = strtoull(text, &end, 10) + (type == WT_EXTERNREF);
    if (is_reference(type) && strcmp(text, "null") == 0) {
        *bits = 0;
        return true;
    }
    return type && type != WT_FUNCREF && !errno && end != text && !*end;
}

wt_error *parse_value(const json_t *json, wt_value *value)
{
    const char *type = text_at(json, "type");
    memset(value, 0, sizeof *value);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(type, wt_type_name(types[i])) == 0)
            value->type = types[i];
    struct lanes lanes = lanes_of(json);
    size_t done = 0;
    for (uint64_t bits;
         done < lanes.count && parse_bits(lane_text(lanes, done), value->type, &bits); done++)
        memcpy(value->v128 + done * lanes.bytes, &bits, lanes.bytes);
    if (done == 0 || done < lanes.count)
        return wt_error_new(WT_ERROR_ARGUMENT, "cannot make the %s \"%s\"", type,
                            lane_text(lanes, done));
    return NULL;
}

static bool lane_matches(struct lanes lanes, size_t i, wt_value actual)
{
    const char *text = lane_text(lanes, i);
    uint64_t bits = 0, exact;
    memcpy(&bits, actual.v128 + i * lanes.bytes, lanes.bytes);
    uint64_t sign = UINT64_C(1) << (lanes.bytes * CHAR_BIT - 1);
    uint64_t quiet_nan = lanes.bytes == sizeof(float) ? 0x7fc00000 : UINT64_C(0x7ff8000000000000);
    if (strcmp(text, "nan:canonical") == 0)
        return (bits & ~sign) == quiet_nan;
    if (strcmp(text, "nan:arithmetic") == 0)
        return (bits & quiet_nan) == quiet_nan;
    return parse_bits(text, actual.type, &exact) && exact == bits;
}

static bool matches(const json_t *expected, wt_value actual)
{
    const char *type = text_at(expected, "type");
    if (strcmp(type, "nullref") == 0)
        return is_reference(actual.type) && !actual.ref;
    if (strcmp(type, wt_type_name(actual.type)) != 0)
        return false;
    if (is_reference(actual.type) && !*text_at(expected, "value"))
        return actual.ref;

    struct lanes lanes = lanes_of(expected);
    for (size_t i = 0; i < lanes.count; i++)
        if (!lane_matches(lanes, i, actual))
            return false;
    return lanes.count > 0;
}

wt_error *check_value(const json_t *expected, wt_value actual)
{
    const json_t *option;
    size_t i;
    json_array_foreach (expected, i, option)
        if (matches(option, actual))
            return NULL;
    if (matches(expected, actual))
        return NULL;

    uint64_t halves[2];
    memcpy(halves, actual.v128, sizeof halves);
    char *text = json_dumps(expected, JSON_COMPACT);
    wt_error *error = wt_error_new(
        WT_ERROR_ARGUMENT, "expected %s, got %s %" PRIu64 " (0x%016" PRIx64 "%016" PRIx64 ")",
        text ? text : "?", wt_type_name(actual.type), halves[0], halves[1], halves[0]);
    free(text);
    return error;
}
