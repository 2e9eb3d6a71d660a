TESTS += tests/hosts/test_hosts.py
check_DATA += tests/hosts/guest.wasm
EXTRA_DIST += \
	tests/hosts/exceptions.cc \
	tests/hosts/guest.wat \
	tests/hosts/host.go \
	tests/hosts/test_hosts.py

# The test builds these itself, against an installed copy.
LINTED_SOURCES += \
	tests/hosts/backtraces.c \
	tests/hosts/extension.c \
	tests/hosts/faults.c \
	tests/hosts/guest.c tests/hosts/guest.h \
	tests/hosts/loader.c

CLEAN_DIRECTORIES += tests/hosts/go-cache
