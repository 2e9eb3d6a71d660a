/* The values of a converted script: {"type": "f32", "value": "1065353216"}. A number is its bits
 * in decimal, and a vector has a "lane_type" and an array of those. Both calls give a
 * WT_ERROR_ARGUMENT. */
#ifndef TESTS_SPEC_VALUES_H
#define TESTS_SPEC_VALUES_H

#include <jansson.h>
#include <wasmtrail/error.h>

/* The string at `key`, or "" if there is none. */
const char *text_at(const json_t *object, const char *key);

wt_error *parse_value(const json_t *json, wt_value *value);

/* An expectation may also be a class of NaNs, any null, any reference that is not null, or an
 * array of expectations of which one must hold. */
wt_error *check_value(const json_t *expected, wt_value actual);

#endif
