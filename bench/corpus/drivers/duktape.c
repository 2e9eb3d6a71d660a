/* Runs the JavaScript file argv[1] and prints its last value. */
#include <duktape.h>

#include "support.h"

int main(int argc, char **argv)
{
    static char source[1 << 16];
    read_file(argv[1], source, sizeof source);
    duk_context *context = duk_create_heap_default();
    CHECK(context);
    duk_eval_string(context, source);
    puts(duk_to_string(context, -1));
    duk_destroy_heap(context);
}
