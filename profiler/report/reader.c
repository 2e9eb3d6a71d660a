#include "profiler/report/reader.h"

#include <errno.h>
#include <inttypes.h>
#define ZLIB_CONST
#include <zlib.h>

#include "frames/array.h"
#include "profiler/report/fields.h"
#include "profiler/report/limits.h"

enum {
    CHUNK_SIZE = 32 * 1024,
    GZIP_ONLY = MAX_WBITS + 16,
    GZIP_FIRST_BYTE = 0x1f, /* no protobuf message starts with it */
};

struct reader {
    struct recording recording;
    wt_error *error;
    wt_error *suspicion; /* an error in the current member, which may yet prove damaged */
    z_stream inflater;
    bool gzipped, inside_member;
    bool refers_ahead; /* it uses entries before defining them, as other tools' files do */
    uint8_t *unparsed; /* the start of a field, and room for a chunk */
    size_t unparsed_size, unparsed_capacity;
    uint64_t position;      /* in the file */
    uint64_t whole_until;   /* the position at the last commit */
    uint64_t message_bytes; /* so far, decompressed */
};

static void reader_free(struct reader *reader)
{
    recording_free(&reader->recording);
    wt_error_free(reader->suspicion);
    inflateEnd(&reader->inflater);
    free(reader->unparsed);
    free(reader);
}

wt_error *reader_new(struct profile *profile, struct reader **result)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return wt_error_no_memory();
    wt_error *error = recording_init(&reader->recording, profile);
    if (!error && inflateInit2(&reader->inflater, GZIP_ONLY) != Z_OK)
        error = wt_error_no_memory();
    if (error)
        reader_free(reader);
    else
        *result = reader;
    return error;
}

/* Where the next chunk of the message goes, or NULL without memory. */
static uint8_t *chunk_space(struct reader *reader)
{
    size_t needed = reader->unparsed_size + CHUNK_SIZE;
    if (!wt_array_reserve(reader->unparsed, reader->unparsed_capacity, needed))
        return NULL;
    return reader->unparsed + reader->unparsed_size;
}

static wt_error *count_chunk(struct reader *reader, size_t size)
{
    reader->message_bytes += size;
    if (reader->message_bytes <= (uint64_t)MAX_RECORDING_MIB << 20)
        return NULL;
    return wt_error_new(WT_ERROR_LIMIT, "is larger than the limit of %d MiB, decompressed",
                        MAX_RECORDING_MIB);
}

static wt_error *parse_chunk(struct reader *reader, size_t size)
{
    size_t used = 0;
    reader->unparsed_size += size;
    wt_error *error =
        add_whole_fields(&reader->recording, reader->unparsed, reader->unparsed_size, &used);
    if (used > 0) {
        reader->unparsed_size -= used;
        memmove(reader->unparsed, reader->unparsed + used, reader->unparsed_size);
    }
    return error;
}

static wt_error *commit(struct reader *reader)
{
    reader->whole_until = reader->position - (reader->gzipped ? 0 : reader->unparsed_size);
    return recording_commit(&reader->recording);
}

/* Checking a file that refers ahead again and again would take quadratic time. */
static wt_error *commit_early(struct reader *reader)
{
    if (!reader->refers_ahead && !recording_is_resolved(&reader->recording))
        reader->refers_ahead = true;
    return reader->refers_ahead ? NULL : commit(reader);
}

static wt_error *feed_plain(struct reader *reader, const uint8_t *bytes, size_t size)
{
    uint8_t *space = chunk_space(reader);
    if (!space)
        return wt_error_no_memory();
    memcpy(space, bytes, size);
    reader->position += size;
    wt_error *error = count_chunk(reader, size);
    if (!error)
        error = parse_chunk(reader, size);
    return error ? error : commit_early(reader);
}

/* Damage can make a member look like anything, even past a limit. Where earlier members would be
 * lost by a refusal, the checksum at this one's end decides. */
static wt_error *parse_member_chunk(struct reader *reader, size_t size)
{
    wt_error *error = reader->suspicion ? reader->suspicion : parse_chunk(reader, size);
    reader->suspicion = NULL;
    if (error && reader->inside_member && reader->recording.has_commit) {
        reader->suspicion = error;
        return NULL;
    }
    if (error || reader->inside_member)
        return error;
    inflateReset(&reader->inflater);
    return commit_early(reader);
}

static wt_error *inflate_chunk(struct reader *reader)
{
    z_stream *inflater = &reader->inflater;
    inflater->next_out = chunk_space(reader);
    inflater->avail_out = CHUNK_SIZE;
    if (!inflater->next_out)
        return wt_error_no_memory();
    size_t offered = inflater->avail_in;
    int status = inflate(inflater, Z_NO_FLUSH);
    reader->position += offered - inflater->avail_in;
    reader->inside_member = status != Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        return wt_error_no_memory();
    if (status == Z_DATA_ERROR)
        return wt_error_new(WT_ERROR_INVALID, "gzip: %s", inflater->msg);

    size_t size = CHUNK_SIZE - inflater->avail_out;
    wt_error *error = count_chunk(reader, size);
    return error ? error : parse_member_chunk(reader, size);
}

static wt_error *feed_gzip(struct reader *reader, const uint8_t *bytes, size_t size)
{
    z_stream *inflater = &reader->inflater;
    inflater->next_in = bytes;
    inflater->avail_in = (uInt)size;
    wt_error *error;
    do
        error = inflate_chunk(reader);
    while (!error && (inflater->avail_in > 0 || (reader->inside_member && !inflater->avail_out)));
    return error;
}

static wt_error *recognize(struct reader *reader, const uint8_t *bytes, size_t size)
{
    static const char wasm_magic[4] = "\0asm";
    reader->gzipped = bytes[0] == GZIP_FIRST_BYTE;
    if (size >= sizeof wasm_magic && memcmp(bytes, wasm_magic, sizeof wasm_magic) == 0)
        return wt_error_new(WT_ERROR_UNSUPPORTED,
                            "is a module, not a recording; make one with 'wasmtrail record'");
    return NULL;
}

bool reader_feed(struct reader *reader, const void *bytes, size_t size)
{
    if (!reader->error && reader->position == 0 && size > 0)
        reader->error = recognize(reader, bytes, size);
    for (size_t at = 0; !reader->error && at < size; at += CHUNK_SIZE) {
        size_t chunk = size - at < CHUNK_SIZE ? size - at : CHUNK_SIZE;
        reader->error =
            (reader->gzipped ? feed_gzip : feed_plain)(reader, (const uint8_t *)bytes + at, chunk);
    }
    return !reader->error;
}

static wt_error *cut_short(const struct reader *reader)
{
    if (!reader->recording.has_commit)
        return wt_error_new(WT_ERROR_INVALID,
                            "is not a recording, or is cut short before any part of it is whole");
    reader->recording.source->flaw = wt_error_new(
        WT_ERROR_INVALID, "is cut short; only its first %" PRIu64 " bytes are reported",
        reader->whole_until);
    return NULL;
}

static wt_error *damaged(const struct reader *reader, const char *cause)
{
    if (!reader->recording.has_commit)
        return wt_error_new(WT_ERROR_INVALID, "is not a recording (%s)", cause);
    reader->recording.source->flaw = wt_error_new(
        WT_ERROR_INVALID, "is damaged (%s); only its first %" PRIu64 " bytes are reported", cause,
        reader->whole_until);
    return NULL;
}

static wt_error *read_end(struct reader *reader)
{
    const struct recording *recording = &reader->recording;
    if (reader->position == 0)
        return wt_error_new(WT_ERROR_INVALID, "is empty");
    if (reader->inside_member || reader->unparsed_size > 0)
        return cut_short(reader);
    if (!recording_is_resolved(recording))
        return damaged(reader, "it refers to an entry that it lacks");
    wt_error *error = commit(reader);
    if (!error && recording->source->clock && !recording->source->has_summary)
        return cut_short(reader);
    return error;
}

wt_error *reader_finish(struct reader *reader)
{
    wt_error *error = reader->error;
    if (!error) {
        error = read_end(reader);
    } else if (wt_error_kind_of(error) == WT_ERROR_INVALID) {
        error = damaged(reader, wt_error_message(reader->error));
        wt_error_free(reader->error);
    }
    reader_free(reader);
    return error;
}

wt_error *read_recording(struct profile *profile, FILE *stream)
{
    struct reader *reader = NULL;
    wt_error *error = reader_new(profile, &reader);
    if (!reader)
        return error;
    uint8_t chunk[CHUNK_SIZE];
    size_t size;
    do
        size = fread(chunk, 1, sizeof chunk, stream);
    while (size > 0 && !ferror(stream) && reader_feed(reader, chunk, size));
    if (ferror(stream))
        reader->error = wt_error_from_errno(errno, "cannot read");
    return reader_finish(reader);
}
