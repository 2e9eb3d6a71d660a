/* Draws Perlin noise, enlarges it, encodes and decodes it as JPEG, and encodes half of it as PNG.
 */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stb_perlin.h>

#include "support.h"

enum {
    SMALL = 768,
    LARGE = 1600,
    RGB = 3,
};

static uint8_t small[SMALL * SMALL * RGB], large[LARGE * LARGE * RGB], encoded[1 << 24];
static int encoded_size;

static void append(void *context, void *bytes, int size)
{
    memcpy(encoded + encoded_size, bytes, size);
    encoded_size += size;
}

static void show(const char *format)
{
    printf("%s %d %08x\n", format, encoded_size, fnv1a(encoded, encoded_size));
}

int main(void)
{
    for (int i = 0; i < SMALL * SMALL * RGB; i++) {
        float x = i / RGB % SMALL / 64.f, y = i / RGB / SMALL / 64.f, z = i % RGB + .5f;
        small[i] = 128 + 60 * stb_perlin_fbm_noise3(x, y, z, 2, .5f, 4);
    }
    stbir_resize_uint8_srgb(small, SMALL, SMALL, 0, large, LARGE, LARGE, 0, RGB,
                            STBIR_ALPHA_CHANNEL_NONE, 0);
    stbi_write_jpg_to_func(append, NULL, LARGE, LARGE, RGB, large, 92);
    show("jpeg");

    int width, height;
    uint8_t *decoded = stbi_load_from_memory(encoded, encoded_size, &width, &height, NULL, RGB);
    CHECK(decoded);
    encoded_size = 0;
    stbi_write_png_to_func(append, NULL, width, height / 2, RGB, decoded, width * RGB);
    show("png");
}
