check_PROGRAMS += tests/hooks/test_hooks
TESTS += tests/hooks/test_hooks
check_DATA += tests/hooks/guest.wasm
EXTRA_DIST += tests/hooks/guest.wat
tests_hooks_test_hooks_LDADD = $(API_TEST_LIBS)
