/* Compiles a module on several threads.
 *
 * The functions are cut into jobs by size alone, and each job is compiled into a batch of its
 * own. Batches join the segment strictly in order. No thread waits for its turn: it leaves its
 * batch with the job, and whoever finishes the job that is due appends all that are ready. */
#include "jit/compile/compile.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "jit/api/engine.h"
#include "jit/compile/compiler.h"
#include "jit/compile/stubs.h"

enum {
    /* Jobs shrink towards the end, so that the threads finish together. */
    MAX_JOB_BYTES = 16 << 10,
    MIN_JOB_BYTES = 1 << 10,
    JOBS_IN_THE_REST = 8,
    MIN_BYTES_PER_THREAD = 24 << 10,
    MAX_THREADS = 64,
    THREAD_STACK_BYTES = 256 << 10,
    /* Generous guesses, for the first size of the segment. */
    MACHINE_BYTES_PER_BYTE = 3,
    STUB_BYTES = 64 << 10,
    BYTES_PER_SOURCE_BLOCK = 32,
};

const char wt_module_tag;

typedef struct output {
    wt_code_batch batch;
    struct output *next_spare;
} output;

typedef struct job {
    uint32_t first, end;
    bool done;
    output *output;
    wt_error *error;
} job;

typedef struct build {
    wt_module *module;
    wt_failure failure; /* of whoever is appending */
    WT_VECTOR(job) jobs;
    cpu_set_t cpus;       /* the caller's, if its own was kept from the others at first */
    pthread_mutex_t lock; /* guards the rest, and each job's `done` */
    uint32_t started, appended;
    bool appending, stopping;
    output *spares;
    wt_error *error;
} build;

typedef struct worker {
    wt_compiler compiler;
    job *job;
    bool has_stubs;
} worker;

static void plan_jobs(void *self)
{
    build *b = self;
    wt_module *module = b->module;
    const wt_function_decl *functions = module->functions.items;
    uint32_t next = module->imported[WT_EXTERN_FUNCTION];
    size_t rest = module->code_bytes;
    do {
        uint32_t first = next;
        size_t wanted = WT_MIN(rest / JOBS_IN_THE_REST + MIN_JOB_BYTES, MAX_JOB_BYTES);
        size_t size = 0;
        for (; next < module->functions.count && size < wanted; next++)
            size += functions[next].end - functions[next].body;
        rest -= size;
        *wt_vector_add(&b->failure.bailout, b->jobs) = (job){.first = first, .end = next};
    } while (next < module->functions.count);

    size_t guess = module->code_bytes * MACHINE_BYTES_PER_BYTE + STUB_BYTES + WT_SPARE_CODE_BYTES;
    wt_code_segment_reserve(&b->failure.bailout, &module->code, WT_MIN(guess, WT_MAX_CODE_BYTES));
    wt_vector_reserve(&b->failure.bailout, module->code.ranges,
                      wt_function_range(module, module->functions.count) + WT_SPARE_RANGES);
    wt_vector_reserve(&b->failure.bailout, module->code.sources,
                      module->code_bytes / BYTES_PER_SOURCE_BLOCK);
}

static void compile_job(void *self)
{
    worker *w = self;
    wt_code_batch *batch = &w->job->output->batch;
    wt_code_batch_clear(batch);
    if (w->has_stubs)
        wt_compile_stubs(&w->compiler.code, w->compiler.module, batch);
    for (uint32_t i = w->job->first; i < w->job->end; i++)
        wt_compile_function(&w->compiler, i, batch);
}

static void append_due_job(void *self)
{
    build *b = self;
    wt_code_segment_append(&b->failure.bailout, &b->module->code,
                           &b->jobs.items[b->appended].output->batch);
}

/* Called with the lock held, which it releases while it copies. */
static void append_ready_jobs(build *b)
{
    if (b->appending)
        return;
    b->appending = true;
    for (; b->appended < b->started && b->jobs.items[b->appended].done; b->appended++) {
        job *due = &b->jobs.items[b->appended];
        if (b->error) {
            wt_error_free(due->error);
        } else {
            pthread_mutex_unlock(&b->lock);
            wt_error *error = due->error ? due->error : wt_attempt(&b->failure, append_due_job, b);
            pthread_mutex_lock(&b->lock);
            b->error = error;
            b->stopping |= error != NULL;
        }
        if (due->output) {
            due->output->next_spare = b->spares;
            b->spares = due->output;
        }
    }
    b->appending = false;
}

static void work(build *b)
{
    worker w;
    wt_compiler_init(&w.compiler, b->module);
    pthread_mutex_lock(&b->lock);
    while (!b->stopping && b->started < b->jobs.count) {
        w.has_stubs = b->started == 0;
        w.job = &b->jobs.items[b->started++];
        output *spare = b->spares;
        b->spares = spare ? spare->next_spare : NULL;
        pthread_mutex_unlock(&b->lock);

        w.job->output = spare ? spare : calloc(1, sizeof(output));
        w.job->error =
            w.job->output ? wt_attempt(&w.compiler.failure, compile_job, &w) : wt_error_no_memory();

        pthread_mutex_lock(&b->lock);
        w.job->done = true;
        b->stopping |= w.job->error != NULL;
        append_ready_jobs(b);
    }
    pthread_mutex_unlock(&b->lock);
    wt_compiler_destroy(&w.compiler);
}

/* Linux often queues a new thread behind its creator, where it waits for milliseconds. */
static void start_elsewhere(build *b, pthread_attr_t *attributes)
{
    if (sched_getaffinity(0, sizeof b->cpus, &b->cpus) != 0)
        return;
    cpu_set_t others = b->cpus;
    CPU_CLR(sched_getcpu(), &others);
    if (CPU_COUNT(&others) == 0 ||
        pthread_attr_setaffinity_np(attributes, sizeof others, &others) != 0)
        CPU_ZERO(&b->cpus);
}

static void *run_thread(void *self)
{
    build *b = self;
    if (CPU_COUNT(&b->cpus))
        (void)sched_setaffinity(0, sizeof b->cpus, &b->cpus);
    work(b);
    return NULL;
}

/* Gives the number that started. They block every signal: those are for the host's own threads. */
static unsigned start_threads(build *b, pthread_t *threads, unsigned wanted)
{
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0)
        return 0;
    start_elsewhere(b, &attributes);
    sigset_t all;
    sigfillset(&all);
    unsigned started = 0;
    if (pthread_attr_setsigmask_np(&attributes, &all) == 0 &&
        pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES) == 0)
        while (started < wanted &&
               pthread_create(&threads[started], &attributes, run_thread, b) == 0)
            started++;
    pthread_attr_destroy(&attributes);
    return started;
}

static void run_jobs(build *b)
{
    size_t worthwhile = WT_MIN(b->module->code_bytes / MIN_BYTES_PER_THREAD, MAX_THREADS);
    unsigned wanted =
        (unsigned)WT_MIN(b->module->engine->compile_threads, WT_MIN(worthwhile, b->jobs.count));
    pthread_t threads[MAX_THREADS];
    unsigned count = wanted ? start_threads(b, threads, wanted - 1) : 0;
    work(b);
    while (count)
        pthread_join(threads[--count], NULL);
    while (b->spares) {
        output *spare = b->spares;
        b->spares = spare->next_spare;
        wt_code_batch_destroy(&spare->batch);
        free(spare);
    }
}

static void seal(void *self)
{
    build *b = self;
    wt_code_segment *code = &b->module->code;
    code->owner_tag = &wt_module_tag;
    code->owner = b->module;
    int errno_value = wt_code_segment_seal(&b->failure.bailout, code);
    if (errno_value)
        b->error = wt_error_from_errno(errno_value, "cannot make code executable");
}

wt_error *wt_compile_module(wt_module *module)
{
    build b = {.module = module, .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    module->code.probes = WT_FIRST_PROBE_RANGE;
    module->code.direct_reach = module->engine->direct_reach;
    b.error = wt_attempt(&b.failure, plan_jobs, &b);
    if (!b.error)
        run_jobs(&b);
    free(b.jobs.items);
    wt_error *error = b.error ? NULL : wt_attempt(&b.failure, seal, &b);
    return error ? error : b.error;
}
