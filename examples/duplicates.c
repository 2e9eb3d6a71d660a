/* Counts the distinct visitors in a web server's log, which it first makes up.
 *
 * It has a hash table, so it ought to be quick, yet it takes about a second. Find out why:
 *
 *     wasmtrail record duplicates.wasm && wasmtrail report --format tree
 *
 * Most of the time is in strcmp(), called by find_visitor(): the table's chains are long. The
 * cause is a function that hardly shows in the profile. hash_address() adds up the characters, so
 * all addresses fall into a few dozen buckets. Multiply by 31 before each addition to fix it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Small functions would otherwise vanish into main(). */
#define VISIBLE __attribute__((noinline))

enum {
    REQUESTS = 400000,
    ADDRESSES = 25000,
    BUCKETS = 65536
};

struct visitor {
    struct visitor *next;
    char address[16];
    unsigned requests;
    uint64_t bytes;
};

static struct visitor *buckets[BUCKETS];
static unsigned visitor_count;

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 33);
}

VISIBLE static void make_log_line(char *line, size_t size)
{
    uint32_t host = next_random() % ADDRESSES * 659;
    uint32_t page = next_random() % 500, bytes = next_random() % 50000;
    snprintf(line, size, "10.%u.%u.%u GET /page/%u %u", host >> 16, host >> 8 & 255, host & 255,
             page, bytes);
}

VISIBLE static uint32_t hash_address(const char *address)
{
    uint32_t hash = 0;
    while (*address)
        hash += (unsigned char)*address++;
    return hash;
}

VISIBLE static struct visitor *find_visitor(const char *address)
{
    struct visitor **bucket = &buckets[hash_address(address) % BUCKETS];
    for (struct visitor *visitor = *bucket; visitor; visitor = visitor->next) {
        if (strcmp(visitor->address, address) == 0)
            return visitor;
    }

    struct visitor *visitor = calloc(1, sizeof *visitor);
    if (!visitor)
        abort();
    snprintf(visitor->address, sizeof visitor->address, "%s", address);
    visitor->next = *bucket;
    visitor_count++;
    return *bucket = visitor;
}

VISIBLE static struct visitor *count_request(char *line)
{
    unsigned long bytes = strtoul(strrchr(line, ' '), NULL, 10);
    line[strcspn(line, " ")] = '\0';
    struct visitor *visitor = find_visitor(line);
    visitor->requests++;
    visitor->bytes += bytes;
    return visitor;
}

int main(void)
{
    const struct visitor *busiest = NULL;
    for (int i = 0; i < REQUESTS; i++) {
        char line[64];
        make_log_line(line, sizeof line);
        const struct visitor *visitor = count_request(line);
        if (!busiest || visitor->requests > busiest->requests)
            busiest = visitor;
    }
    printf("%d requests from %u visitors; the busiest, %s, made %u for %llu bytes\n", REQUESTS,
           visitor_count, busiest->address, busiest->requests, (unsigned long long)busiest->bytes);
    return 0;
}
