/* Modules that no assembler would write: broken, huge, or newer than it is. They are spelt out:
 *
 *     6a          a byte, in hex             'text'     a name, with its length
 *     #300        a number, in LEB128        (...)      the size of what is inside, and then that
 *     [5 ...]     five times                 $          which time it is, from 0, in LEB128 */
#ifndef WT_TESTS_API_BINARY_H
#define WT_TESTS_API_BINARY_H

#include "tests/api/harness.h"

#define HEADER "00 61 73 6d 01 00 00 00 "
#define VOID_TYPE "01 (01 60 00 00) "
/* A whole module. The body starts with its local declarations, at offset 0x16. */
#define ONE_FUNCTION(body) VOID_TYPE "03 (01 00) 0a (01 (" body ")) "

/* The caller frees the data. */
wt_bytes spell(const char *text);

/* Compiles HEADER and then the sections. */
wt_error *compile_hex(wt_engine *engine, wt_module **module, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
