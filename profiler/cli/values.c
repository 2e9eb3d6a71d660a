#include "profiler/cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `max` is the type's largest unsigned value. */
static bool parse_integer(const char *text, uint64_t max, uint64_t *bits)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    *bits = negative ? -magnitude : magnitude;
    return isdigit((unsigned char)*digits) && !*end && !errno &&
           magnitude <= (negative ? max / 2 + 1 : max);
}

/* A float that is read as a double first would be rounded twice. */
static bool parse_float(const char *text, wt_type type, double *number)
{
    char *end;
    errno = 0;
    *number = type == WT_F32 ? strtof(text, &end) : strtod(text, &end);
    return end != text && !*end && !(errno == ERANGE && isinf(*number));
}

static bool parse_vector(const char *text, wt_value *value)
{
    size_t length = strlen(text);
    if (strncasecmp(text, "0x", 2) != 0 || length == 2 || length - 2 > 2 * sizeof value->v128)
        return false;
    memset(value->v128, 0, sizeof value->v128);
    for (size_t i = 0; i < length - 2; i++) {
        const char digit[] = {text[length - 1 - i], '\0'};
        if (!isxdigit((unsigned char)*digit))
            return false;
        value->v128[i / 2] |= (uint8_t)(strtoul(digit, NULL, 16) << i % 2 * 4);
    }
    return true;
}

bool parse_value(const char *text, wt_type type, wt_value *value)
{
    uint64_t bits;
    double number;
    bool valid;
    *value = (wt_value){.type = type};
    switch (type) {
    case WT_I32:
        valid = parse_integer(text, UINT32_MAX, &bits);
        value->i32 = (int32_t)bits;
        return valid;
    case WT_I64:
        valid = parse_integer(text, UINT64_MAX, &bits);
        value->i64 = (int64_t)bits;
        return valid;
    case WT_F32:
        valid = parse_float(text, type, &number);
        value->f32 = (float)number;
        return valid;
    case WT_F64:
        return parse_float(text, type, &value->f64);
    case WT_V128:
        return parse_vector(text, value);
    default:
        value->ref = NULL;
        return strcmp(text, "null") == 0;
    }
}

static void print_float(FILE *out, wt_type type, double number)
{
    char text[32];
    for (int digits = type == WT_F32 ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        double read_back;
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (parse_float(text, type, &read_back) && read_back == number)
            break;
    }
    fputs(text, out);
}

void print_value(FILE *out, wt_value value)
{
    switch (value.type) {
    case WT_I32:
        fprintf(out, "%" PRId32, value.i32);
        break;
    case WT_I64:
        fprintf(out, "%" PRId64, value.i64);
        break;
    case WT_F32:
        print_float(out, value.type, value.f32);
        break;
    case WT_F64:
        print_float(out, value.type, value.f64);
        break;
    case WT_V128:
        fputs("0x", out);
        for (size_t i = sizeof value.v128; i--;)
            fprintf(out, "%02x", value.v128[i]);
        break;
    default:
        fputs(value.ref ? wt_type_name(value.type) : "null", out);
    }
}
