/* Round-trips the file argv[1] through zstd at each level that follows. */
#include <string.h>
#include <zstd.h>

#include "support.h"

enum {
    CAPACITY = 1 << 24,
    DECOMPRESSIONS = 3,
};

int main(int argc, char **argv)
{
    char *input = malloc(CAPACITY), *packed = malloc(CAPACITY), *output = malloc(CAPACITY);
    CHECK(input && packed && output);
    size_t size = read_file(argv[1], input, CAPACITY);
    for (int i = 2; i < argc; i++) {
        size_t packed_size = ZSTD_compress(packed, CAPACITY, input, size, atoi(argv[i]));
        CHECK(!ZSTD_isError(packed_size));
        for (int round = 0; round < DECOMPRESSIONS; round++) {
            CHECK(ZSTD_decompress(output, CAPACITY, packed, packed_size) == size);
            CHECK(memcmp(input, output, size) == 0);
        }
        printf("level %s: %zu -> %zu %08x\n", argv[i], size, packed_size,
               fnv1a(packed, packed_size));
    }
}
