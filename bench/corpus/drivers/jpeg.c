/* Decodes a smooth picture many times with stb_image's SSE2 code: the inverse DCT, upsampling and
 * colour conversion. Detail would move the time to Huffman decoding, which is scalar. */
#define STBI__X64_TARGET
#define STBI_ONLY_JPEG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

#include "support.h"

enum {
    SIDE = 768,
    RGBA = 4,
    ROUNDS = 400,
};

static uint8_t picture[SIDE * SIDE * RGBA], encoded[1 << 20];
static int encoded_size;

static void append(void *context, void *bytes, int size)
{
    memcpy(encoded + encoded_size, bytes, size);
    encoded_size += size;
}

int main(void)
{
    for (int i = 0; i < SIDE * SIDE * RGBA; i++) {
        int x = i / RGBA % SIDE, y = i / RGBA / SIDE, channel = i % RGBA;
        picture[i] = abs((x * x + (channel + 1) * y * y) / 2048 % 510 - 255);
    }
    stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, RGBA, picture, 60);

    uint32_t hash = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int width, height;
        uint8_t *decoded =
            stbi_load_from_memory(encoded, encoded_size, &width, &height, NULL, RGBA);
        CHECK(decoded);
        hash = hash * 31 + fnv1a(decoded + round * SIDE / ROUNDS * SIDE * RGBA, SIDE * RGBA);
        stbi_image_free(decoded);
    }
    printf("%d %08x\n", encoded_size, hash);
}
