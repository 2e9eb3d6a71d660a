#include "tests/sampler/harness.h"

#include "profiler/support/nanoseconds.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

void assert_ok(wt_error *error)
{
    if (error)
        fail_msg("%s", wt_error_message(error));
}

void assert_error(wt_error *error, const char *message)
{
    assert_non_null(error);
    assert_string_equal(wt_error_message(error), message);
    wt_error_free(error);
}

void burn(int milliseconds)
{
    int64_t end = wt_clock_now(CLOCK_THREAD_CPUTIME_ID) + (int64_t)milliseconds * WT_MILLISECOND;
    /* Reading this clock is a system call, so spin in between to spend the time in user mode. */
    while (wt_clock_now(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int turn = 0; turn < 20000; turn++)
            continue;
}

size_t allocated_bytes(void)
{
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

wt_error *write_nowhere(void *data UNUSED, const void *bytes UNUSED, size_t size UNUSED)
{
    return NULL;
}

static int32_t more(wt_caller *caller)
{
    struct guest *guest = wt_caller_data(caller);
    guest->has_asked = true;
    return wt_clock_now(CLOCK_THREAD_CPUTIME_ID) < guest->deadline;
}

static wt_error *work(wt_caller *caller, const wt_value *args UNUSED, wt_value *results UNUSED)
{
    const struct guest *guest = wt_caller_data(caller);
    guest->work();
    return NULL;
}

void guest_load(struct guest *guest, const char *name)
{
    char bytes[4096];
    FILE *file = fopen("tests/sampler/guest.wasm", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    *guest = (struct guest){0};
    wt_engine *engine;
    assert_ok(wt_engine_new(NULL, &engine));
    assert_ok(wt_module_compile(engine, name, bytes, size, &guest->module));
    assert_ok(wt_store_new(engine, &guest->store));
    wt_engine_release(engine);
    assert_ok(wt_store_define_native(guest->store, "host", "more", ":i", (wt_native *)more, guest));
    assert_ok(wt_store_define_callback(guest->store, "host", "work", ":", work, guest));
    assert_ok(wt_instantiate(guest->store, guest->module, &guest->instance));
}

void guest_free(struct guest *guest)
{
    wt_store_free(guest->store);
    wt_module_release(guest->module);
}

void guest_run(struct guest *guest, const char *export, int32_t argument, int milliseconds)
{
    guest_run_with(guest, NULL, export, argument, milliseconds);
}

void guest_run_with(struct guest *guest, const wt_call_options *options, const char *export,
                    int32_t argument, int milliseconds)
{
    guest->deadline =
        wt_clock_now(CLOCK_THREAD_CPUTIME_ID) + (int64_t)milliseconds * WT_MILLISECOND;
    wt_function *function = wt_instance_function(guest->instance, wt_name_of(export));
    assert_ok(
        wt_call_with(function, options, &(wt_value){.type = WT_I32, .i32 = argument}, 1, NULL));
}

void trial_start(struct trial *trial, wt_sampler_options options)
{
    *trial = (struct trial){.file = tmpfile()};
    assert_non_null(trial->file);
    options.fd = fileno(trial->file);
    assert_ok(wt_sampler_start(&options, &trial->sampler));
}

static Wt__Pprof__Profile *read_file(FILE *written)
{
    /* Opened anew, so as not to move the writer's position. */
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(written));
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    assert_false(gzdirect(file));

    char *bytes, chunk[65536];
    size_t size;
    FILE *joined = open_memstream(&bytes, &size);
    for (int got; (got = gzread(file, chunk, sizeof chunk)) > 0;)
        fwrite(chunk, 1, (size_t)got, joined);
    fclose(joined);
    assert_int_equal(gzclose(file), Z_OK);

    Wt__Pprof__Profile *profile = wt__pprof__profile__unpack(NULL, size, (uint8_t *)bytes);
    assert_non_null(profile);
    free(bytes);
    return profile;
}

Wt__Pprof__Profile *trial_read(const struct trial *trial)
{
    return read_file(trial->file);
}

Wt__Pprof__Profile *read_buffer(const wt_sampler_buffer *buffer)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(buffer->bytes, 1, buffer->size, file), buffer->size);
    fflush(file);
    Wt__Pprof__Profile *profile = read_file(file);
    fclose(file);
    return profile;
}

void trial_stop(struct trial *trial)
{
    assert_ok(wt_sampler_stop(trial->sampler, &trial->stats));
    trial->profile = trial_read(trial);
    check_profile(trial->profile, &trial->stats);
}

void check_profile(const Wt__Pprof__Profile *profile, const wt_sampler_stats *stats)
{
    assert_string_equal(profile->string_table[0], "");
    assert_string_equal(profile->string_table[profile->clock], stats->clock);
    assert_non_null(profile->summary);
    assert_int_equal(profile->summary->samples, stats->samples);
    assert_int_equal(samples_in(profile, "*"), stats->samples);
    assert_int_equal(samples_in(profile, "(dropped)"), stats->dropped);
    assert_int_equal(samples_in(profile, "*omitted)*") + samples_in(profile, "(unknown)*"),
                     stats->cut);
    for (size_t i = 0; i < profile->n_sample; i++) {
        const int64_t *values = profile->sample[i]->value;
        assert_int_equal(values[WT_PPROF_VALUE_TIME],
                         values[WT_PPROF_VALUE_COUNT] * profile->period);
    }

    /* No time is lost or charged twice. */
    int64_t error =
        (int64_t)stats->samples * profile->period - (int64_t)profile->summary->sampled_nanos;
    assert_in_range(labs(error), 0, 2 * profile->period + WT_MILLISECOND);
}

void trial_free(struct trial *trial)
{
    wt__pprof__profile__free_unpacked(trial->profile, NULL);
    fclose(trial->file);
}

const Wt__Pprof__Label *label_of(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                                 const char *key)
{
    for (size_t i = 0; i < sample->n_label; i++)
        if (!strcmp(profile->string_table[sample->label[i]->key], key))
            return sample->label[i];
    return NULL;
}

const Wt__Pprof__Location *location_at(const Wt__Pprof__Profile *profile,
                                       const Wt__Pprof__Sample *sample, size_t frame)
{
    uint64_t id = sample->location_id[frame];
    assert_in_range(id, 1, profile->n_location);
    assert_int_equal(profile->location[id - 1]->id, id);
    return profile->location[id - 1];
}

const Wt__Pprof__Function *function_at(const Wt__Pprof__Profile *profile,
                                       const Wt__Pprof__Sample *sample, size_t frame)
{
    uint64_t id = location_at(profile, sample, frame)->line[0]->function_id;
    assert_in_range(id, 1, profile->n_function);
    assert_int_equal(profile->function[id - 1]->id, id);
    return profile->function[id - 1];
}

const char *name_at(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                    size_t frame)
{
    return profile->string_table[function_at(profile, sample, frame)->name];
}

static char *describe(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (size_t frame = sample->n_location_id; frame > 0;) {
        const char *name = name_at(profile, sample, --frame);
        size_t run = 1;
        for (; frame > 0 && name_at(profile, sample, frame - 1) == name; frame--)
            run++;
        for (const char *c = name; *c; c++)
            fputc(*c == '[' ? '(' : *c == ']' ? ')' : *c, out);
        if (run > 1)
            fprintf(out, " x%zu", run);
        if (frame > 0)
            fputc(';', out);
    }
    fclose(out);
    return text;
}

void print_stacks(const Wt__Pprof__Profile *profile)
{
    for (size_t i = 0; i < profile->n_sample; i++) {
        char *stack = describe(profile, profile->sample[i]);
        print_message("# %s\n", stack);
        free(stack);
    }
}

bool stack_matches(const Wt__Pprof__Profile *profile, const Wt__Pprof__Sample *sample,
                   const char *pattern)
{
    char *stack = describe(profile, sample);
    bool matches = !fnmatch(pattern, stack, 0);
    free(stack);
    return matches;
}

uint64_t samples_in(const Wt__Pprof__Profile *profile, const char *pattern)
{
    uint64_t total = 0;
    for (size_t i = 0; i < profile->n_sample; i++)
        if (stack_matches(profile, profile->sample[i], pattern))
            total += (uint64_t)profile->sample[i]->value[WT_PPROF_VALUE_COUNT];
    return total;
}
