/* What the C drivers share. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : die(#condition))

static inline void die(const char *what)
{
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static inline uint32_t fnv1a(const void *data, size_t size)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 16777619u;
    return hash;
}

/* Adds a terminator, and returns the size without it. */
static inline size_t read_file(const char *path, char *buffer, size_t capacity)
{
    FILE *file = path ? fopen(path, "rb") : NULL;
    CHECK(file);
    size_t size = fread(buffer, 1, capacity - 1, file);
    CHECK(feof(file));
    fclose(file);
    buffer[size] = '\0';
    return size;
}
