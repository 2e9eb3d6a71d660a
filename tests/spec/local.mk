check_PROGRAMS += tests/spec-runner
tests_spec_runner_SOURCES = \
	tests/spec/imports.c tests/spec/imports.h \
	tests/spec/runner.c \
	tests/spec/script.c tests/spec/script.h \
	tests/spec/values.c tests/spec/values.h \
	tests/spec/world.c tests/spec/world.h
tests_spec_runner_LDADD = $(ENGINE_LIBS) $(JANSSON_LIBS)
tests/spec/world.$(OBJEXT): tests/spec/spectest.wasm
CLEANFILES += tests/spec/spectest.wasm
EXTRA_DIST += tests/spec/spectest.wat

SPEC_DIR ?= $(abs_srcdir)/../shared/spec
TEST_EXTENSIONS += .suite
SUITE_LOG_DRIVER = env SPEC_DIR='$(SPEC_DIR)' PYTHONPATH=$(srcdir)/tests/support \
	python3 -B $(srcdir)/tests/spec/suite_driver.py
TESTS += tests/spec/core.suite tests/spec/test_runner.py
EXTRA_DIST += \
	tests/spec/conversion.py \
	tests/spec/core.suite \
	tests/spec/package-lock.json \
	tests/spec/package.json \
	tests/spec/suite_driver.py \
	tests/spec/test_runner.py \
	tests/spec/wast-to-json.mjs

CLEAN_DIRECTORIES += tests/spec/converted
