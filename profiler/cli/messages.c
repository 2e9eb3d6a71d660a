#include "profiler/cli/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>
#include <wasmtrail/store.h>

#include "profiler/symbols/printable.h"

void say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text;
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);

    char *line = text ? wt_printable(wt_name_of(text)) : NULL;
    /* parse_options() diverts the stream for a while. */
    dprintf(STDERR_FILENO, "wasmtrail: %s\n", line ? line : "out of memory");
    free(line);
    free(text);
}

int complain(const char *subject, wt_error *error)
{
    if (!error)
        return 0;
    if (subject)
        say("%s: %s", subject, wt_error_message(error));
    else
        say("%s", wt_error_message(error));
    wt_error_kind kind = wt_error_kind_of(error);
    wt_error_free(error);
    return kind == WT_ERROR_ARGUMENT ? STATUS_WRONG_CALL : STATUS_UNUSABLE;
}

int close_output(FILE *stream, const char *name)
{
    bool failed_earlier = ferror(stream);
    if (fclose(stream) == 0 && !failed_earlier)
        return 0;
    return complain(name, wt_error_from_errno(errno, "cannot write"));
}

int close_stdout(void)
{
    return close_output(stdout, "standard output");
}
