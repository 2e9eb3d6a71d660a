# Also for the tests in tests/frames.
check_LIBRARIES = tests/api/libharness.a
tests_api_libharness_a_SOURCES = \
	tests/api/binary.c tests/api/binary.h \
	tests/api/harness.c tests/api/harness.h
API_TEST_LIBS = tests/api/libharness.a $(ENGINE_LIBS) $(CMOCKA_LIBS)

API_TESTS = tests/api/test_call tests/api/test_compile tests/api/test_link tests/api/test_vectors
check_PROGRAMS += $(API_TESTS)
TESTS += $(API_TESTS)
check_DATA += tests/api/host.wasm tests/api/library.wasm tests/api/vectors.wasm
EXTRA_DIST += tests/api/host.wat tests/api/library.wat tests/api/vectors.wat
tests_api_test_call_LDADD = $(API_TEST_LIBS)
tests_api_test_compile_LDADD = $(API_TEST_LIBS)
tests_api_test_link_LDADD = $(API_TEST_LIBS)
tests_api_test_vectors_LDADD = $(API_TEST_LIBS)
