#include "profiler/pprof/output.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GZIP_WINDOW_BITS = MAX_WBITS + 16,
    DEFAULT_MEMORY_LEVEL = 8
};

static wt_sampler_buffer *_Atomic open_buffer; /* a process writes one recording at a time */

static void empty(wt_sampler_buffer *buffer)
{
    if (buffer)
        *buffer = (wt_sampler_buffer){.limit = buffer->limit};
}

bool wt_output_is_filling(const wt_sampler_buffer *buffer)
{
    return buffer && buffer == open_buffer;
}

void wt_output_clear(const wt_sampler_options *destination)
{
    if (!wt_output_is_filling(destination->buffer))
        empty(destination->buffer);
}

void wt_output_open(struct wt_output *output, const wt_sampler_options *destination)
{
    *output = (struct wt_output){.destination = *destination};
    empty(destination->buffer);
    open_buffer = destination->buffer;
    if (deflateInit2(&output->deflater, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS,
                     DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        output->error = wt_error_no_memory();
}

wt_error *wt_output_close(struct wt_output *output)
{
    if (wt_output_is_filling(output->destination.buffer))
        open_buffer = NULL;
    deflateEnd(&output->deflater);
    return output->error;
}

static wt_error *write_to_fd(int fd, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return wt_error_from_errno(errno, "cannot write the recording");
    }
    return NULL;
}

static wt_error *write_to_buffer(wt_sampler_buffer *buffer, const uint8_t *bytes, size_t size)
{
    size_t limit = buffer->limit ? buffer->limit : WT_SAMPLER_DEFAULT_BUFFER_LIMIT;
    if (size > limit - buffer->size)
        return wt_error_new(WT_ERROR_LIMIT, "the recording has outgrown its %zu bytes", limit);
    uint8_t *grown = realloc(buffer->bytes, buffer->size + size);
    if (!grown)
        return wt_error_no_memory();
    memcpy(grown + buffer->size, bytes, size);
    buffer->bytes = grown;
    buffer->size += size;
    return NULL;
}

static wt_error *deliver(const wt_sampler_options *to, const uint8_t *bytes, size_t size)
{
    if (to->write)
        return to->write(to->write_data, bytes, size);
    return to->buffer ? write_to_buffer(to->buffer, bytes, size) : write_to_fd(to->fd, bytes, size);
}

void wt_output_write(struct wt_output *output, const uint8_t *bytes, size_t size)
{
    if (output->error || !size)
        return;
    z_stream *deflater = &output->deflater;
    size_t room = deflateBound(deflater, size);
    uint8_t *member = malloc(room);
    deflater->next_in = (uint8_t *)bytes;
    deflater->avail_in = (uInt)size;
    deflater->next_out = member;
    deflater->avail_out = (uInt)room;
    if (!member)
        output->error = wt_error_no_memory();
    else if (deflate(deflater, Z_FINISH) == Z_STREAM_END)
        output->error = deliver(&output->destination, member, deflater->total_out);
    else
        output->error = wt_error_new(WT_ERROR_SYSTEM, "cannot compress the recording");
    deflateReset(deflater);
    free(member);
}
