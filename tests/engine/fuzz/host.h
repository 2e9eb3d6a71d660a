/* Host functions that hash their arguments and draw their results from the hash. host.mjs has the
 * same ones. Each is imported from "callback" or "native" under its signature, such as "iI:f". */
#ifndef WT_TESTS_ENGINE_FUZZ_HOST_H
#define WT_TESTS_ENGINE_FUZZ_HOST_H

#include <wasmtrail/store.h>

extern uint64_t host_hash;

/* A value's bits, with one pattern for all NaNs and one for all functions. A vector's halves
 * are summed up in one word, and both made from one. */
uint64_t to_word(wt_value value);
wt_value from_word(wt_type type, uint64_t word);

wt_error *define_callback(wt_store *store, const char *signature);
wt_error *define_natives(wt_store *store);

#endif
