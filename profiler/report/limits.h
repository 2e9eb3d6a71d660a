/* How large a recording may be. A small gzip file can expand a thousandfold, so these limits are
 * what bounds the reader's time and memory. */
#ifndef PROFILER_REPORT_LIMITS_H
#define PROFILER_REPORT_LIMITS_H

enum {
    MAX_RECORDING_MIB = 2048, /* once decompressed */
    MAX_FIELD_MIB = 16,       /* for one sample or one string */
    MAX_TEXT_MIB = 256,       /* for all strings and labels together */
    MAX_LOCATION_LINES = 256,
    MAX_TABLE_SIZE = 1 << 24, /* strings, functions, locations or mappings; also the largest id */
    MAX_CALL_PATHS = 1 << 25, /* nodes in a call tree */
};

#endif
