#include "profiler/pprof/stream.h"

#include <stdlib.h>

void wt_stream_open(struct wt_stream *stream)
{
    *stream = (struct wt_stream){0};
    wt_stream_add_string(stream, "");
}

wt_error *wt_stream_close(struct wt_stream *stream)
{
    free(stream->pending.bytes);
    return stream->error;
}

void wt_stream_fail(struct wt_stream *stream, wt_error *error)
{
    if (stream->error)
        wt_error_free(error);
    else
        stream->error = error;
}

static bool reserve(struct wt_stream *stream, struct wt_stream_buffer *buffer, size_t extra)
{
    if (stream->error)
        return false;
    if (buffer->capacity - buffer->size >= extra)
        return true;
    size_t capacity = 2 * (buffer->size + extra);
    uint8_t *bytes = realloc(buffer->bytes, capacity);
    if (!bytes) {
        wt_stream_fail(stream, wt_error_no_memory());
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void wt_stream_add(struct wt_stream *stream, const Wt__Pprof__Profile *part)
{
    struct wt_stream_buffer *pending = &stream->pending;
    if (reserve(stream, pending, wt__pprof__profile__get_packed_size(part)))
        pending->size += wt__pprof__profile__pack(part, pending->bytes + pending->size);
}

int64_t wt_stream_add_string(struct wt_stream *stream, const char *text)
{
    Wt__Pprof__Profile part = WT__PPROF__PROFILE__INIT;
    part.n_string_table = 1;
    part.string_table = (char **)&text;
    wt_stream_add(stream, &part);
    return stream->strings++;
}

int64_t wt_stream_add_owned_string(struct wt_stream *stream, char *text)
{
    if (!text) {
        wt_stream_fail(stream, wt_error_no_memory());
        return 0;
    }
    int64_t index = wt_stream_add_string(stream, text);
    free(text);
    return index;
}

struct wt_stream_buffer wt_stream_take(struct wt_stream *stream)
{
    if (stream->error)
        return (struct wt_stream_buffer){0};
    struct wt_stream_buffer taken = stream->pending;
    stream->pending = (struct wt_stream_buffer){0};
    return taken;
}
