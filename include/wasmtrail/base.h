/* Conventions and small types that all of wasmtrail's headers share.
 *
 * A call that can fail returns a wt_error, NULL on success, which the caller owns. Its output
 * parameters are set only on success. No call is async-signal-safe unless its comment says so.
 * Every function that frees or releases accepts NULL. */
#ifndef WASMTRAIL_BASE_H
#define WASMTRAIL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The shared libraries export what is declared between these. */
// clang-format off
#ifdef __cplusplus
#define WT_BEGIN_DECLS _Pragma("GCC visibility push(default)") extern "C" {
#define WT_END_DECLS } _Pragma("GCC visibility pop")
#else
#define WT_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define WT_END_DECLS _Pragma("GCC visibility pop")
#endif
// clang-format on

#define WT_MUST_USE __attribute__((warn_unused_result))

typedef struct wt_engine wt_engine;
typedef struct wt_error wt_error;
typedef struct wt_function wt_function;
typedef struct wt_instance wt_instance;
typedef struct wt_module wt_module;
typedef struct wt_store wt_store;

/* Borrowed text, not terminated. If it comes from a module it is untrusted: it may hold NUL,
 * control characters or invalid UTF-8. */
typedef struct wt_name {
    const char *data;
    size_t size;
} wt_name;

/* A value type. The constants are the bytes of the binary format; the bits above them are left
 * for the heap type of a typed reference. */
typedef uint32_t wt_type;
enum {
    WT_I32 = 0x7f,
    WT_I64 = 0x7e,
    WT_F32 = 0x7d,
    WT_F64 = 0x7c,
    WT_V128 = 0x7b,
    WT_FUNCREF = 0x70,
    WT_EXTERNREF = 0x6f,
};

typedef struct wt_signature {
    const wt_type *params;
    const wt_type *results;
    uint32_t param_count;
    uint32_t result_count;
} wt_signature;

typedef struct wt_value {
    wt_type type;
    union {
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
        uint8_t v128[16]; /* as in memory: lane 0 first, little-endian */
        void *ref; /* a wt_function of the same store, or any host pointer; NULL is ref.null */
    };
} wt_value;

WT_BEGIN_DECLS

/* The type's name in the text format, as a static string. Async-signal-safe. */
const char *wt_type_name(wt_type type);

WT_END_DECLS

#endif
