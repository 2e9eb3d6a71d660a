/* Times a walk over 32 frames: of wasm by our iterator, or of native code by libunwind. */
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <stdio.h>
#include <string.h>
#include <wasmtrail/frames.h>

#include "bench/host.h"

enum {
    FRAMES = 32,
    WALKS = 20000
};

static int walk_wasm(void)
{
    wt_frame_iter iter;
    wt_frame frame;
    int frames = 0;
    wt_frame_iter_init(&iter);
    while (frames < FRAMES && wt_frame_iter_next(&iter, &frame))
        frames++;
    return frames;
}

static int walk_native(void)
{
    unw_context_t context;
    unw_cursor_t cursor;
    unw_word_t pc;
    int frames = 0;
    unw_getcontext(&context);
    unw_init_local(&cursor, &context);
    while (frames < FRAMES && unw_step(&cursor) > 0 && unw_get_reg(&cursor, UNW_REG_IP, &pc) == 0)
        frames++;
    return frames;
}

static int (*walk)(void);

static void time_walks(void)
{
    unw_set_caching_policy(unw_local_addr_space, UNW_CACHE_PER_THREAD);
    walk(); /* fills libunwind's cache */
    double start = now_seconds();
    for (int i = 0; i < WALKS; i++)
        if (walk() != FRAMES)
            errx(EXIT_FAILURE, "a walk was too short");
    printf("{\"nanoseconds\":%f}\n", (now_seconds() - start) * 1e9 / WALKS);
}

__attribute__((noinline)) static void descend(int frames)
{
    if (frames)
        descend(frames - 1);
    else
        time_walks();
    __asm__ volatile(""); /* so that neither is a tail call */
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: timed-walk descend.wasm (wasm | native)");
    walk = strcmp(argv[2], "wasm") == 0 ? walk_wasm : walk_native;
    if (walk == walk_native)
        descend(FRAMES);
    else
        check(wt_call(exported(load_descend(argv[1], time_walks), "visit"),
                      &(wt_value){WT_I32, .i32 = FRAMES}, 1, NULL));
    return EXIT_SUCCESS;
}
