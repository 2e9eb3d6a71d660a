/* libiberty trusts its input more than we can. A short name may expand exponentially, so output is
 * capped; it may also spin without output, which each language guards against in its own way. */
#include "profiler/symbols/demangle.h"

#include "profiler/symbols/deadline.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

typedef int demangler(const char *mangled, int options, demangle_callbackref emit, void *opaque);

struct attempt {
    demangler *demangle;
    const char *mangled;
    struct wt_short_name *result;
    bool succeeded;
    jmp_buf when_full;
};

static void clear(struct wt_short_name *name)
{
    name->size = 0;
    name->cut = false;
}

static void append(struct wt_short_name *name, const char *text, size_t size)
{
    size_t room = sizeof name->text - name->size;
    if (size > room) {
        size = room;
        name->cut = true;
    }
    memcpy(name->text + name->size, text, size);
    name->size += size;
}

static bool is_ascii(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!isascii((unsigned char)text[i]))
            return false;
    return true;
}

static void emit(const char *text, size_t size, void *opaque)
{
    struct attempt *attempt = opaque;
    append(attempt->result, text, size);
    /* A demangler holds heap memory only while it emits a Unicode identifier. */
    if (attempt->result->cut && is_ascii(text, size))
        longjmp(attempt->when_full, 1);
}

static void run(void *opaque)
{
    struct attempt *attempt = opaque;
    clear(attempt->result);
    if (setjmp(attempt->when_full))
        attempt->succeeded = true;
    else
        attempt->succeeded = attempt->demangle(attempt->mangled, DMGL_PARAMS, emit, attempt);
}

/* The C++ demangler has too many ways to spin to rule them out, and puts megabytes on the stack.
 * It allocates nothing, so it can be stopped anywhere. */
static bool demangle_cxx(const char *mangled, struct wt_short_name *result)
{
    struct attempt attempt = {
        .demangle = cplus_demangle_v3_callback, .mangled = mangled, .result = result};
    return wt_run_with_deadline(run, &attempt) && attempt.succeeded;
}

static bool demangle_rust_legacy(const char *mangled, struct wt_short_name *result)
{
    struct attempt attempt = {
        .demangle = rust_demangle_callback, .mangled = mangled, .result = result};
    run(&attempt);
    return attempt.succeeded;
}

/* For v0 the demangler recurses, and we may be on a host's small stack. */
static bool try_rust_v0(const char *mangled, struct wt_short_name *result)
{
    struct attempt attempt = {
        .demangle = rust_demangle_callback, .mangled = mangled, .result = result};
    return wt_run_on_large_stack(run, &attempt) && attempt.succeeded;
}

/* In "FG" or "DG" and a number, v0 binds that many lifetimes, and the demangler counts through
 * them even where it prints nothing. The same letters may be part of a hash or an identifier. To
 * tell, try first with a letter that is as good there, but an error in place of a binder. */
static bool demangle_rust_v0(const char *mangled, struct wt_short_name *result)
{
    char defused[WT_NAME_MAX + 1];
    snprintf(defused, sizeof defused, "%s", mangled);
    for (char *g = strchr(defused, 'G'); g; g = strchr(g + 1, 'G')) {
        bool few = g[1] == '_' || (isdigit((unsigned char)g[1]) && g[2] == '_');
        if ((g[-1] == 'F' || g[-1] == 'D') && !few)
            *g = 'Z';
    }
    return try_rust_v0(defused, result) &&
           (!strcmp(defused, mangled) || try_rust_v0(mangled, result));
}

/* Finds the "::h0123456789abcdef" that ends a Rust path, but for a suffix like " (.llvm.123)". */
static const char *find_rust_hash(const char *name)
{
    enum {
        DIGITS = 16
    };
    for (const char *at = strstr(name, "::h"); at; at = strstr(at + 1, "::h")) {
        const char *digits = at + strlen("::h");
        if (strspn(digits, "0123456789abcdef") == DIGITS && strchr(" .", digits[DIGITS]))
            return at;
    }
    return NULL;
}

/* wasm-ld takes a legacy Rust name for C++, which leaves its hash and escapes such as "$LT$".
 * Mangling the path again lets the right demangler finish. */
static bool finish_rust_legacy(const char *name, struct wt_short_name *result)
{
    const char *hash = find_rust_hash(name);
    if (!hash || hash == name)
        return false;

    static const char last_part[] = "17h0123456789abcdefE";
    /* A length takes at most two bytes more than the "::" that it replaces. */
    char mangled[(size_t)2 * WT_NAME_MAX + sizeof last_part] = "_ZN";
    size_t size = strlen(mangled);
    for (const char *part = name; part < hash;) {
        int length = (int)(strstr(part, "::") - part);
        size +=
            (size_t)snprintf(mangled + size, sizeof mangled - size, "%d%.*s", length, length, part);
        part += length + strlen("::");
    }
    memcpy(mangled + size, last_part, sizeof last_part);

    if (!demangle_rust_legacy(mangled, result)) {
        clear(result);
        append(result, name, (size_t)(hash - name));
    }
    return true;
}

static bool demangle(const char *name, struct wt_short_name *result)
{
    if (!strncmp(name, "_R", 2))
        return demangle_rust_v0(name, result);
    if (!strncmp(name, "_Z", 2))
        return demangle_rust_legacy(name, result) || demangle_cxx(name, result);
    return finish_rust_legacy(name, result);
}

void wt_demangle(wt_name name, struct wt_short_name *result)
{
    if (name.size <= WT_NAME_MAX && !memchr(name.data, '\0', name.size)) {
        char terminated[WT_NAME_MAX + 1];
        *(char *)mempcpy(terminated, name.data, name.size) = '\0';
        if (demangle(terminated, result) && result->size)
            return;
    }
    clear(result);
    append(result, name.data, name.size);
}
