/* A host that is not linked with us. Twice, a thread that is older than the library runs an
 * extension, and gets signals and exits after that is closed. Usage: loader EXTENSION */
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>

static pthread_barrier_t turn;
static void (*run_extension)(void);
static volatile sig_atomic_t received;

static void on_signal(int signal)
{
    (void)signal;
    received++;
}

static void *work(void *unused)
{
    pthread_barrier_wait(&turn); /* opened */
    run_extension();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn); /* closed */
    received = 0;
    raise(SIGSEGV);
    raise(SIGPROF);
    assert(received == 2);
    return unused;
}

static void open_run_and_close(const char *path)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, work, NULL);
    void *extension = dlopen(path, RTLD_LAZY);
    assert(!failure && extension);
    run_extension = (void (*)(void))dlsym(extension, "run_extension");
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    dlclose(extension);
    extension = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    assert(!extension);
    pthread_barrier_wait(&turn);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    assert(argc == 2);
    signal(SIGSEGV, on_signal);
    signal(SIGPROF, on_signal);
    pthread_barrier_init(&turn, NULL, 2);
    open_run_and_close(argv[1]);
    open_run_and_close(argv[1]);
    return 0;
}
