EMBEDDING_TESTS = \
	tests/embedding/test_externs \
	tests/embedding/test_interrupt \
	tests/embedding/test_labels \
	tests/embedding/test_limits \
	tests/embedding/test_stacks
check_PROGRAMS += $(EMBEDDING_TESTS)
TESTS += $(EMBEDDING_TESTS) tests/embedding/test_headers.py
EMBEDDING_GUESTS = \
	tests/embedding/client.wasm \
	tests/embedding/externs.wasm \
	tests/embedding/endless.wasm \
	tests/embedding/plugin.wasm \
	tests/embedding/storage.wasm
check_DATA += $(EMBEDDING_GUESTS)
EXTRA_DIST += $(EMBEDDING_GUESTS:.wasm=.wat) tests/embedding/test_headers.py
tests_embedding_test_externs_LDADD = $(API_TEST_LIBS)
tests_embedding_test_interrupt_LDADD = $(API_TEST_LIBS)
tests_embedding_test_labels_LDADD = $(API_TEST_LIBS)
tests_embedding_test_limits_LDADD = $(API_TEST_LIBS)
tests_embedding_test_stacks_LDADD = $(API_TEST_LIBS)
