/* Engines, and the modules that they compile. Both may be used from any number of threads. */
#ifndef WASMTRAIL_MODULE_H
#define WASMTRAIL_MODULE_H

#include <wasmtrail/base.h>

WT_BEGIN_DECLS

/* Zero is the default for each field. */
typedef struct wt_engine_options {
    /* Threads that compile one module. Default: one for each CPU that the process may use. */
    unsigned compile_threads;
    /* Check each memory access in code, instead of reserving 8 GiB of addresses for a memory.
     * Default: only if the process's address space is limited. */
    bool explicit_bounds_checks;
    /* Use no instruction beyond those of the oldest supported CPU. */
    bool baseline_cpu;
    /* The real-time signal that wt_store_interrupt() sends. Default: SIGRTMIN + 6. */
    int interrupt_signal;
} wt_engine_options;

/* `options` may be NULL. The caller releases *engine; its modules and stores keep it alive. */
WT_MUST_USE wt_error *wt_engine_new(const wt_engine_options *options, wt_engine **engine);
void wt_engine_release(wt_engine *engine);

/* Decodes, validates and compiles a whole module. The bytes and the name, which is for reports,
 * are copied. The caller releases *module; its instances keep it alive. A message gives the
 * cause and the byte offset, but not the name. */
WT_MUST_USE wt_error *wt_module_compile(wt_engine *engine, const char *name, const void *bytes,
                                        size_t size, wt_module **module);
/* The same for a file, whose path becomes the name. */
WT_MUST_USE wt_error *wt_module_load(wt_engine *engine, const char *path, wt_module **module);
void wt_module_release(wt_module *module);

typedef struct wt_module_info {
    const char *name;
    const uint8_t *bytes; /* the whole file */
    size_t size;
    uint32_t imported_functions;
    uint32_t defined_functions; /* their indices follow those of the imports */
    size_t code_bytes;          /* of the Code section */
    size_t machine_bytes;
    double compile_seconds; /* decoding, validation and compilation */
} wt_module_info;

/* The module owns all that the following calls point to. */
wt_module_info wt_module_get_info(const wt_module *module);

/* The function's entry in the name section, else its first export name, else an empty name.
 * Async-signal-safe. */
wt_name wt_module_function_name(const wt_module *module, uint32_t function_index);

/* Finds the payload of the first custom section with this name. */
bool wt_module_custom_section(const wt_module *module, const char *name, const uint8_t **payload,
                              size_t *size);

typedef struct wt_function_code {
    const uint8_t *machine_code; /* wt_place_at() maps each of its addresses to an instruction */
    size_t machine_size;
    size_t instruction_size; /* the bytes after these are tables and padding */
    uint32_t body_offset;    /* file offsets: the local declarations; the prologue maps here */
    uint32_t first_instruction_offset;
    uint32_t end_offset;
} wt_function_code;

/* Returns false unless the module defines this function. */
bool wt_module_function_code(const wt_module *module, uint32_t function_index,
                             wt_function_code *code);

/* Writes the instruction at a file offset in the text format, cut to fit `size` bytes with its
 * terminator, and returns the offset of the next. `offset` must be that of an instruction. */
uint32_t wt_module_print_instruction(const wt_module *module, uint32_t offset, char *buffer,
                                     size_t size);

WT_END_DECLS

#endif
