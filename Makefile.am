# One non-recursive build. Each part lists its own files in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir) -I$(builddir) \
	$(PPROF_CFLAGS) $(JANSSON_CFLAGS) $(CMOCKA_CFLAGS)
# GCC would join a struct's stores into one vector, and the compiler's next load would wait for it.
# Binding a function lazily takes kilobytes of stack, which a signal handler may not have.
AM_CFLAGS = -std=gnu11 -pthread -fno-tree-slp-vectorize -fPIC -fno-semantic-interposition -fno-plt \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ARFLAGS = cr
# These export only what the public headers declare. All of frames/ is there for other JITs.
jit/%.o profiler/%.o: AM_CFLAGS += -fvisibility=hidden

lib_LIBRARIES = libwasmtrail-profiler.a libwasmtrail.a libwasmtrail-frames.a
libwasmtrail_frames_a_SOURCES =
libwasmtrail_a_SOURCES =
libwasmtrail_profiler_a_SOURCES =
nodist_libwasmtrail_profiler_a_SOURCES =
ENGINE_LIBS = libwasmtrail.a libwasmtrail-frames.a
SAMPLER_LIBS = $(PPROF_LIBS) $(DEMANGLE_LIBS)
PROFILER_LIBS = libwasmtrail-profiler.a $(ENGINE_LIBS) $(SAMPLER_LIBS)

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_DATA =
noinst_HEADERS =
TESTS =
BUILT_SOURCES =
CLEANFILES = $(check_DATA) $(EXTRA_PROGRAMS)
CLEAN_DIRECTORIES =
# Compiled here only for the linters' sake.
LINTED_SOURCES =
EXTRA_DIST = .clang-format .clang-tidy .eslintrc.json CHANGELOG.md LICENSE dev docs

include bench/local.mk
include examples/embedding/local.mk
include examples/tiny-jit/local.mk
include frames/local.mk
include jit/local.mk
include jit/wasi/local.mk
include packaging/local.mk
include profiler/local.mk
include profiler/sampler/local.mk
include tests/local.mk

# Automake does not notice when the flags above change.
$(libwasmtrail_frames_a_OBJECTS) $(libwasmtrail_a_OBJECTS) $(libwasmtrail_profiler_a_OBJECTS): \
	Makefile.am

# For ./dev lint: every program, built but not run, and clang-tidy on every file that is ours.
.PHONY: programs tidy tidy-arch
programs: $(check_PROGRAMS) $(EXTRA_PROGRAMS) liblinted.a
EXTRA_LIBRARIES = liblinted.a
liblinted_a_SOURCES = $(LINTED_SOURCES)

OTHER_ARCH = $(filter-out $(ARCH),x64 arm64)
OUR_C_FILES = $(sort $(filter-out %.pb-c.c,$(filter %.c,$(SOURCES))))
TIDY_STAMPS = $(foreach file,$(OUR_C_FILES),$(if $(findstring /$(OTHER_ARCH)/,$(file)),,$(file:.c=.tidy)))
tidy: $(TIDY_STAMPS)
tidy-arch: $(foreach stamp,$(TIDY_STAMPS),$(if $(findstring /$(ARCH)/,$(stamp)),$(stamp)))
%.tidy: %.c .clang-tidy $(filter %.h,$(DIST_SOURCES) $(HEADERS)) $(BUILT_SOURCES)
	$(AM_V_GEN)clang-tidy --quiet $< -- --target=$(host_triplet) $(DEFS) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) \
		-fno-caret-diagnostics
	@$(MKDIR_P) $(@D) && touch $@
CLEANFILES += $(TIDY_STAMPS) liblinted.a

clean-local:
	rm -rf $(CLEAN_DIRECTORIES)

DISTCLEANFILES = frames/arch jit/arch
