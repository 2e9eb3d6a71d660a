# Every test speaks TAP: C programs through cmocka, Python files through tests/support/tap.py.
TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = bash $(srcdir)/tests/support/cmocka.sh $(EMULATOR)
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(srcdir)/tests/support/tap.py
AM_TESTS_ENVIRONMENT = export \
	BUILD_DIR='$(abs_builddir)' SOURCE_DIR='$(abs_srcdir)' ARCH='$(ARCH)' EMULATOR='$(EMULATOR)';
EXTRA_DIST += tests/support/built.py tests/support/cmocka.sh tests/support/tap.py

SUFFIXES = .wat .wasm
.wat.wasm:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && wat2wasm --debug-names $< -o $@

# Compiled and linked apart: given -O2 to link with, clang runs any wasm-opt that it finds, which
# drops the names.
.c.wasm:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(WASM_CC) -O2 -g -Wall -Wextra -c $< -o $@.o && \
		$(WASM_CC) $@.o -o $@ && rm $@.o

include tests/api/local.mk
include tests/bench/local.mk
include tests/cli/local.mk
include tests/embedding/local.mk
include tests/encoders/local.mk
include tests/engine/local.mk
include tests/frames/local.mk
include tests/pages/local.mk
include tests/hooks/local.mk
include tests/hosts/local.mk
include tests/install/local.mk
include tests/sampler/local.mk
include tests/spec/local.mk
include tests/wasi/local.mk
