/* Errors, traps and their backtraces. */
#ifndef WASMTRAIL_ERROR_H
#define WASMTRAIL_ERROR_H

#include <wasmtrail/base.h>
#include <wasmtrail/place.h>

WT_BEGIN_DECLS

typedef enum wt_error_kind {
    WT_ERROR_SYSTEM,      /* a system call or an allocation failed */
    WT_ERROR_ARGUMENT,    /* the caller broke a rule of this API */
    WT_ERROR_INVALID,     /* the input is malformed or does not validate */
    WT_ERROR_UNSUPPORTED, /* the input uses a feature that we lack */
    WT_ERROR_LIMIT,       /* the input is past one of our limits */
    WT_ERROR_LINK,        /* an import is missing or has the wrong type */
    WT_ERROR_TRAP,        /* the guest trapped */
    WT_ERROR_INTERRUPTED, /* the host stopped the guest */
    WT_ERROR_EXIT,        /* the guest asked to exit */
} wt_error_kind;

/* The stack on which a guest stopped, innermost first. A deep one keeps both of its ends:
 * `omitted` frames are left out just before frames[omitted_at]. */
typedef struct wt_backtrace {
    const wt_place *frames;
    size_t count;
    size_t omitted;
    size_t omitted_at;
} wt_backtrace;

/* The caller owns the result of these three. They never return NULL: without memory for the
 * error, they return one that says so. */
wt_error *wt_error_new(wt_error_kind kind, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
/* A WT_ERROR_SYSTEM whose message ends with ": " and the text for `errno_value`. */
wt_error *wt_error_from_errno(int errno_value, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
wt_error *wt_error_exit(uint32_t status) __attribute__((returns_nonnull));

/* A WT_ERROR_SYSTEM that needs no allocation. It is freed like any other. */
wt_error *wt_error_no_memory(void) __attribute__((returns_nonnull));

void wt_error_free(wt_error *error);

wt_error_kind wt_error_kind_of(const wt_error *error);

/* One line, owned by the error. Control characters, which may come from a module, read \xNN. */
const char *wt_error_message(const wt_error *error);

/* The missing feature of a WT_ERROR_UNSUPPORTED, such as "SIMD", as a static string; else NULL. */
const char *wt_error_feature(const wt_error *error);

/* The status of a WT_ERROR_EXIT. */
uint32_t wt_error_exit_status(const wt_error *error);

/* Empty unless the error unwound wasm frames. The error owns the frames and keeps their modules
 * alive. They are wasm functions and the imports and helpers among them. */
wt_backtrace wt_error_backtrace(const wt_error *error);

WT_END_DECLS

#endif
