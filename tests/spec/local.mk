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
