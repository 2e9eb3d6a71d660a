if ARM64
check_PROGRAMS += tests/pages/page_size
TESTS += tests/pages/test_page_sizes.py
endif
EXTRA_DIST += tests/pages/test_page_sizes.py
