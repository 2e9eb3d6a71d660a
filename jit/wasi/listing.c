/* fd_readdir. */
#include "jit/wasi/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdalign.h>
#include <string.h>
#include <unistd.h>

#include "frames/array.h"
#include "frames/support.h"
#include "jit/wasi/blocking.h"
#include "jit/wasi/convert.h"
#include "jit/wasi/descriptors.h"

enum {
    BATCH_BYTES = 8192
};

void wt_wasi_listing_free(wasi_listing *listing)
{
    free(listing->bytes);
    free(listing->starts);
}

static wasi_filetype type_of(int directory, const struct dirent64 *entry)
{
    /* Not every file system fills in the type, and Go does not look further. */
    struct stat status;
    if (entry->d_type == DT_UNKNOWN &&
        fstatat(directory, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return wt_wasi_from_mode(status.st_mode);
    return wt_wasi_from_mode(DTTOIF(entry->d_type));
}

static void append(wasi_listing *listing, int directory, const struct dirent64 *entry)
{
    wasi_dirent *header = (wasi_dirent *)(listing->bytes + listing->size);
    listing->starts[listing->count++] = listing->size;
    *header = (wasi_dirent){
        .next_cookie = listing->count,
        .inode = entry->d_ino,
        .name_size = strlen(entry->d_name),
        .type = type_of(directory, entry),
    };
    memcpy(header + 1, entry->d_name, header->name_size);
    listing->size += sizeof *header + header->name_size;
}

static void read_batch(wasi_call *call, wasi_listing *listing, int directory)
{
    /* Room comes first, so that no entry is read and then lost. A host's entry is no smaller than
     * our header, and holds the name. */
    size_t most_entries = BATCH_BYTES / sizeof(wasi_dirent);
    size_t most_bytes = most_entries * sizeof(wasi_dirent) + BATCH_BYTES;
    if (!wt_array_reserve(listing->starts, listing->start_capacity,
                          listing->count + most_entries) ||
        !wt_array_reserve(listing->bytes, listing->byte_capacity, listing->size + most_bytes)) {
        wasi_fail(call, WASI_ENOMEM);
        return;
    }
    alignas(struct dirent64) char batch[BATCH_BYTES];
    ssize_t size = WASI_SYSCALL(call, getdents64(directory, batch, sizeof batch));
    listing->complete = size == 0;
    for (ssize_t offset = 0; offset < size;) {
        const struct dirent64 *entry = (const struct dirent64 *)(batch + offset);
        append(listing, directory, entry);
        offset += entry->d_reclen;
    }
}

static size_t bytes_from(const wasi_listing *listing, uint64_t cookie)
{
    return cookie < listing->count ? listing->size - listing->starts[cookie] : 0;
}

static wasi_errno fd_readdir(wt_caller *caller, uint32_t fd, wasi_address buffer_at,
                             uint32_t capacity, uint64_t cookie, wasi_address used_at)
{
    wasi_call call = wasi_begin(caller);
    wasi_descriptor *directory = wt_wasi_descriptor(&call, fd, WASI_RIGHT_READDIR);
    uint8_t *buffer = wasi_bytes(&call, buffer_at, capacity);
    wasi_u32 *used = WASI_OBJECT(&call, wasi_u32, used_at);
    if (call.error)
        return call.error;

    wasi_listing *listing = &directory->listing;
    if (cookie == 0 && listing->count > 0 &&
        WASI_SYSCALL(&call, lseek(directory->host_fd, 0, SEEK_SET)) == 0) {
        listing->size = listing->count = 0;
        listing->complete = false;
    }
    /* A buffer that is not full means the end, so the last entry is cut to fill it. */
    while (bytes_from(listing, cookie) < capacity && !listing->complete &&
           wt_wasi_may_resume(&call))
        read_batch(&call, listing, directory->host_fd);
    if (call.error)
        return call.error;

    size_t size = WT_MIN(bytes_from(listing, cookie), capacity);
    if (size > 0)
        memcpy(buffer, listing->bytes + listing->starts[cookie], size);
    *used = (uint32_t)size;
    return WASI_OK;
}

const wasi_function wt_wasi_listing_functions[] = {
    WASI_FUNCTION(fd_readdir, "iiiIi:i"),
    {0},
};
