/* The host's side: what wasmtrail/wasi.h declares. */
#include "jit/wasi/context.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <wasmtrail/error.h>

/* Nothing here lets the guest truncate a log, shut down the host's socket, or open files through
 * a directory that was given as standard input. */
enum {
    STDIO_RIGHTS = WASI_RIGHT_READ | WASI_RIGHT_WRITE | WASI_RIGHT_SEEK | WASI_RIGHT_TELL |
                   WASI_RIGHT_SET_FLAGS | WASI_RIGHT_SYNC | WASI_RIGHT_DATASYNC |
                   WASI_RIGHT_ADVISE | WASI_RIGHT_STAT | WASI_RIGHT_POLL | WASI_RIGHT_ACCEPT,
};

static wt_error *copy_strings(wasi_strings *copy, const char *const *strings, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(strings[i]) + 1;
    if (size > UINT32_MAX)
        return wt_error_new(WT_ERROR_LIMIT, "the guest's arguments or environment exceed 4 GiB");
    if (size == 0)
        return NULL;
    char *text = malloc(size);
    if (!text)
        return wt_error_no_memory();
    *copy = (wasi_strings){text, (uint32_t)size, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        text = stpcpy(text, strings[i]) + 1;
    return NULL;
}

static wt_error *add_stdio(wt_wasi *wasi, const int *stdio)
{
    for (int fd = 0; fd < 3; fd++) {
        bool given = stdio && fcntl(stdio[fd], F_GETFD) >= 0;
        int host_fd = given ? stdio[fd] : open("/dev/null", O_RDWR | O_CLOEXEC);
        if (host_fd < 0 || wt_wasi_table_add(&wasi->table, host_fd, given, STDIO_RIGHTS) < 0)
            return wt_error_from_errno(errno, "cannot give the guest its descriptor %d", fd);
    }
    return NULL;
}

static bool is_ignored(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

wt_error *wt_wasi_new(const wt_wasi_options *options, wt_wasi **wasi)
{
    static const wt_wasi_options nothing;
    if (!options)
        options = &nothing;
    wt_wasi *context = calloc(1, sizeof *context);
    if (!context)
        return wt_error_no_memory();
    context->host_ignores_sigpipe = is_ignored(SIGPIPE);

    wt_error *error = copy_strings(&context->args, options->args, options->arg_count);
    if (!error)
        error = copy_strings(&context->env, options->env, options->env_count);
    if (!error)
        error = add_stdio(context, options->stdio);
    if (error)
        wt_wasi_free(context);
    else
        *wasi = context;
    return error;
}

void wt_wasi_free(wt_wasi *wasi)
{
    if (!wasi)
        return;
    wt_wasi_table_free(&wasi->table);
    free(wasi->args.text);
    free(wasi->env.text);
    free(wasi);
}

wt_error *wt_wasi_preopen(wt_wasi *wasi, const char *host_path, const char *guest_name)
{
    size_t size = strlen(guest_name);
    if (size == 0)
        return wt_error_new(WT_ERROR_ARGUMENT, "the guest's name for directory '%s' is empty",
                            host_path);
    /* Go matches names as text, and would not find "/data" under the name "/data/". */
    while (size > 1 && guest_name[size - 1] == '/')
        size--;
    char *name = strndup(guest_name, size);
    if (!name)
        return wt_error_no_memory();

    int host_fd = (int)TEMP_FAILURE_RETRY(open(host_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    int fd = host_fd < 0 ? -1 : wt_wasi_table_add(&wasi->table, host_fd, false, WASI_ALL_RIGHTS);
    if (fd < 0) {
        wt_error *error = wt_error_from_errno(errno, "cannot open directory '%s'", host_path);
        free(name);
        return error;
    }
    wasi->table.slots[fd]->preopen_name = name;
    return NULL;
}

wt_error *wt_wasi_define(wt_wasi *wasi, wt_store *store)
{
    static const wasi_function *const lists[] = {
        wt_wasi_file_functions,    wt_wasi_io_functions,
        wt_wasi_listing_functions, wt_wasi_path_functions,
        wt_wasi_poll_functions,    wt_wasi_process_functions,
        wt_wasi_socket_functions,  NULL,
    };
    for (size_t i = 0; lists[i]; i++) {
        for (const wasi_function *function = lists[i]; function->name; function++) {
            wt_error *error =
                wt_store_define_native(store, "wasi_snapshot_preview1", function->name,
                                       function->signature, function->native, wasi);
            if (error)
                return error;
        }
    }
    return NULL;
}
