check_PROGRAMS += examples/tiny-jit/tiny-jit
examples_tiny_jit_tiny_jit_LDADD = libwasmtrail-frames.a
examples_tiny_jit_tiny_jit_SOURCES = \
	examples/tiny-jit/compile.c \
	examples/tiny-jit/machine.h \
	examples/tiny-jit/main.c \
	examples/tiny-jit/run.c \
	examples/tiny-jit/sample.c \
	examples/tiny-jit/tiny.h

if X64
examples_tiny_jit_tiny_jit_SOURCES += examples/tiny-jit/x64/machine.c
endif
if ARM64
examples_tiny_jit_tiny_jit_SOURCES += examples/tiny-jit/arm64/machine.c
endif
