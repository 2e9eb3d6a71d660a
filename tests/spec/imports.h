/* Reads what a module imports. The engine cannot tell us that for a module which it refuses, so
 * this knows all of WebAssembly 3.0. The module must be valid; if not, the list may end early. */
#ifndef TESTS_SPEC_IMPORTS_H
#define TESTS_SPEC_IMPORTS_H

#include <wasmtrail/store.h>

struct cursor {
    const uint8_t *at, *end;
};

struct import_list {
    struct cursor cursor;
    uint64_t remaining;
    bool has_start, has_elements, has_data;
};

struct import {
    wt_name module;
    bool is_function;
    bool is_mutable;       /* a table, a memory or a mutable global */
    bool touched_at_start; /* instantiation may write it or call it */
};

/* The list borrows the bytes. */
struct import_list imports_of(wt_bytes module);
bool next_import(struct import_list *list, struct import *import);

#endif
