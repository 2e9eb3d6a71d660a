libwasmtrail_a_SOURCES += \
	include/wasmtrail/wasi.h \
	jit/wasi/abi.h \
	jit/wasi/beneath.c \
	jit/wasi/beneath.h \
	jit/wasi/blocking.c \
	jit/wasi/blocking.h \
	jit/wasi/call.h \
	jit/wasi/context.c \
	jit/wasi/context.h \
	jit/wasi/convert.c \
	jit/wasi/convert.h \
	jit/wasi/descriptors.c \
	jit/wasi/descriptors.h \
	jit/wasi/files.c \
	jit/wasi/io.c \
	jit/wasi/listing.c \
	jit/wasi/listing.h \
	jit/wasi/paths.c \
	jit/wasi/poll.c \
	jit/wasi/process.c \
	jit/wasi/sockets.c \
	jit/wasi/transfer.c \
	jit/wasi/transfer.h
