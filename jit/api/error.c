#include "jit/api/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <wasmtrail/module.h>

#include "jit/module/module.h"

enum {
    MAX_TEXT_BYTES = 1024,
    FRAMES_AT_EACH_END = 128
};

struct wt_error {
    wt_error_kind kind;
    uint32_t exit_status;
    const char *message, *feature;
    wt_backtrace backtrace;
};

static wt_error no_memory = {.kind = WT_ERROR_SYSTEM, .message = "out of memory"};

wt_error *wt_error_no_memory(void)
{
    return &no_memory;
}

/* The C1 controls count too, which UTF-8 writes as C2 80 to C2 9F. */
static bool is_control(const uint8_t *text, size_t i)
{
    return text[i] < ' ' || text[i] == 0x7f || (text[i] == 0xc2 && (text[i + 1] & 0xe0) == 0x80) ||
           (i > 0 && text[i - 1] == 0xc2 && (text[i] & 0xe0) == 0x80);
}

static wt_error *new_error(wt_error_kind kind, const char *detail, const char *format,
                           va_list arguments)
{
    char text[MAX_TEXT_BYTES];
    size_t room = sizeof text - (detail ? WT_MIN(strlen(detail) + 2, sizeof text / 2) : 0);
    (void)vsnprintf(text, room, format, arguments);
    if (detail)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), ": %s", detail);

    wt_error *error = malloc(sizeof *error + strlen(text) * strlen("\\xNN") + 1);
    if (!error)
        return &no_memory;
    char *out = (char *)(error + 1);
    *error = (wt_error){.kind = kind, .message = out};
    for (size_t i = 0; text[i]; i++) {
        if (is_control((const uint8_t *)text, i))
            out += snprintf(out, sizeof "\\xNN", "\\x%02x", (uint8_t)text[i]);
        else
            *out++ = text[i];
    }
    *out = '\0';
    return error;
}

wt_error *wt_error_new(wt_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wt_error *error = new_error(kind, NULL, format, arguments);
    va_end(arguments);
    return error;
}

wt_error *wt_error_from_errno(int errno_value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wt_error *error = new_error(WT_ERROR_SYSTEM, strerror(errno_value), format, arguments);
    va_end(arguments);
    return error;
}

wt_error *wt_error_exit(uint32_t status)
{
    wt_error *error = wt_error_new(WT_ERROR_EXIT, "exit with status %u", status);
    if (error != &no_memory)
        error->exit_status = status;
    return error;
}

void wt_error_free(wt_error *error)
{
    if (!error || error == &no_memory)
        return;
    for (size_t i = 0; i < error->backtrace.count; i++)
        wt_module_release((wt_module *)error->backtrace.frames[i].module);
    free((void *)error->backtrace.frames);
    free(error);
}

void wt_error_set_feature(wt_error *error, const char *feature)
{
    if (error != &no_memory)
        error->feature = feature;
}

static bool next_guest_frame(wt_frame_iter *iter, wt_frame *frame)
{
    while (wt_frame_iter_next(iter, frame))
        if (frame->kind == WT_CODE_FUNCTION || frame->kind == WT_CODE_EXIT)
            return true;
    return false;
}

void wt_error_capture_backtrace(wt_error *error)
{
    if (error == &no_memory || error->backtrace.frames)
        return;
    wt_frame_iter iter;
    wt_frame frame;
    size_t depth = 0;
    for (wt_frame_iter_init(&iter); next_guest_frame(&iter, &frame);)
        depth++;
    size_t kept = WT_MIN(depth, (size_t)2 * FRAMES_AT_EACH_END);
    wt_place *places = kept ? calloc(kept, sizeof *places) : NULL;
    if (!places)
        return;

    wt_backtrace trace = {.frames = places, .omitted = depth - kept};
    wt_frame_iter_init(&iter);
    for (size_t i = 0; next_guest_frame(&iter, &frame); i++) {
        if (i == FRAMES_AT_EACH_END && trace.omitted)
            trace.omitted_at = trace.count;
        bool is_kept = i < FRAMES_AT_EACH_END || i >= FRAMES_AT_EACH_END + trace.omitted;
        if (is_kept && wt_place_at(frame.site, &places[trace.count]))
            wt_module_retain(places[trace.count++].module);
    }
    error->backtrace = trace;
}

wt_error_kind wt_error_kind_of(const wt_error *error)
{
    return error->kind;
}

const char *wt_error_message(const wt_error *error)
{
    return error->message;
}

const char *wt_error_feature(const wt_error *error)
{
    return error->feature;
}

uint32_t wt_error_exit_status(const wt_error *error)
{
    return error->exit_status;
}

wt_backtrace wt_error_backtrace(const wt_error *error)
{
    return error->backtrace;
}
