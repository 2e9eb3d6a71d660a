/* Value types and function types. */
#ifndef WT_JIT_MODULE_TYPES_H
#define WT_JIT_MODULE_TYPES_H

#include <wasmtrail/base.h>

#include "frames/support.h"

/* What unreachable code finds on an empty stack. It matches every type. */
enum {
    WT_ANY_TYPE = 1
};

/* A vector counts as a float, whose registers it shares. */
WT_INLINE bool wt_type_is_float(wt_type type)
{
    return type - WT_V128 <= WT_F32 - WT_V128;
}

WT_INLINE bool wt_type_is_wide(wt_type type)
{
    return (type | 2) != WT_I32;
}

WT_INLINE unsigned wt_type_bytes(wt_type type)
{
    return 4U << (wt_type_is_wide(type) + (type == WT_V128));
}

WT_INLINE bool wt_type_is_ref(wt_type type)
{
    return type == WT_FUNCREF || type == WT_EXTERNREF;
}

/* A value of any type, with zeros above it. */
typedef unsigned __int128 wt_bits __attribute__((aligned(8), may_alias));

WT_INLINE wt_bits wt_bits_for(wt_type type, const void *value)
{
    if (wt_unlikely(type == WT_V128))
        return *(const wt_bits *)value;
    return wt_type_is_wide(type) ? wt_load64(value) : wt_load32(value);
}

WT_INLINE wt_value wt_value_at(wt_type type, const void *bits)
{
    wt_value value = {.type = type};
    *(wt_bits *)value.v128 = wt_bits_for(type, bits);
    return value;
}

/* Where an argument or a result is passed: see jit/compile/abi.h. */
typedef struct wt_arg_place {
    bool on_stack;
    uint8_t reg;
    uint16_t offset; /* from the first stack argument */
} wt_arg_place;

/* An engine holds each function type once, so types are equal if their pointers or ids are. */
typedef struct wt_func_type {
    wt_signature signature;
    const wt_arg_place *places, *result_places;
    uint32_t arg_bytes, result_bytes; /* on the stack */
    uint32_t call_bytes;              /* the most that a call takes there: see wt_place_values() */
    uint32_t id;                      /* never 0 */
    uint32_t references;
} wt_func_type;

/* Zeroed memory is an empty one. Any thread may use it. */
typedef struct wt_type_registry {
    void *tree;
    uint32_t last_id;
} wt_type_registry;

/* Gives a reference to the type, or NULL without memory. */
const wt_func_type *wt_type_intern(wt_type_registry *registry, const wt_signature *signature);
void wt_type_release(wt_type_registry *registry, const wt_func_type *type);

/* The same for a signature in the letters of wt_store_define_callback(). */
WT_MUST_USE wt_error *wt_type_intern_text(wt_type_registry *registry, const char *text,
                                          const wt_func_type **type);

/* Writes "(i32, i32) -> (f64)", cut to fit. Returns the buffer. */
const char *wt_signature_format(const wt_signature *signature, char *buffer, size_t size);

#endif
