#include "profiler/pprof/stream.h"

#include <stdlib.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    DEFAULT_MEMORY_LEVEL = 8
};

void wt_stream_open(struct wt_stream *stream, wt_stream_sink *sink, void *sink_data)
{
    *stream = (struct wt_stream){.sink = sink, .sink_data = sink_data};
    if (deflateInit2(&stream->deflater, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        wt_stream_fail(stream, wt_error_no_memory());
    wt_stream_add_string(stream, "");
}

wt_error *wt_stream_close(struct wt_stream *stream)
{
    deflateEnd(&stream->deflater);
    free(stream->pending.bytes);
    free(stream->member.bytes);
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

void wt_stream_flush(struct wt_stream *stream)
{
    z_stream *deflater = &stream->deflater;
    if (!stream->pending.size ||
        !reserve(stream, &stream->member, deflateBound(deflater, stream->pending.size)))
        return;

    deflater->next_in = stream->pending.bytes;
    deflater->avail_in = (uInt)stream->pending.size;
    deflater->next_out = stream->member.bytes;
    deflater->avail_out = (uInt)stream->member.capacity;
    if (deflate(deflater, Z_FINISH) == Z_STREAM_END)
        stream->error = stream->sink(stream->sink_data, stream->member.bytes, deflater->total_out);
    else
        stream->error = wt_error_new(WT_ERROR_SYSTEM, "cannot compress the recording");
    deflateReset(deflater);
    stream->pending.size = 0;
}
