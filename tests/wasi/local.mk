check_PROGRAMS += tests/wasi/host tests/wasi/kernel
tests_wasi_host_LDADD = $(ENGINE_LIBS)

WASI_GUESTS = \
	tests/wasi/guests/files.wasm \
	tests/wasi/guests/paths.wasm \
	tests/wasi/guests/pointers.wasm \
	tests/wasi/guests/process.wasm \
	tests/wasi/guests/streams.wasm
check_DATA += $(WASI_GUESTS)
$(WASI_GUESTS): tests/wasi/guests/guest.h

WASI_TEST_FILES = tests/wasi/test_calls.py tests/wasi/test_paths.py tests/wasi/test_streams.py
TESTS += $(WASI_TEST_FILES)
EXTRA_DIST += $(WASI_TEST_FILES) $(WASI_GUESTS:.wasm=.c) tests/wasi/guests/guest.h \
	tests/wasi/harness.py tests/wasi/go-tests.sh
