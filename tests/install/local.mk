AM_TESTS_ENVIRONMENT += export CC='$(CC)' BUILD_FLAGS='$(CFLAGS) $(LDFLAGS)';
INSTALL_TESTS = tests/install/test_examples.py tests/install/test_install.py
TESTS += $(INSTALL_TESTS)
EXTRA_DIST += $(INSTALL_TESTS) tests/support/installed.py
