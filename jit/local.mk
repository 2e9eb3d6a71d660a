libwasmtrail_a_SOURCES += \
	include/wasmtrail/error.h \
	include/wasmtrail/labels.h \
	include/wasmtrail/module.h \
	include/wasmtrail/place.h \
	include/wasmtrail/store.h \
	jit/api/engine.c \
	jit/api/engine.h \
	jit/api/error.c \
	jit/api/error.h \
	jit/api/module.c \
	jit/api/place.c \
	jit/api/store.c \
	jit/compile/abi.c \
	jit/compile/abi.h \
	jit/compile/backend.h \
	jit/compile/calls.c \
	jit/compile/calls.h \
	jit/compile/compile.c \
	jit/compile/compile.h \
	jit/compile/compiler.h \
	jit/compile/control.c \
	jit/compile/control.h \
	jit/compile/division.c \
	jit/compile/division.h \
	jit/compile/function.c \
	jit/compile/homes.c \
	jit/compile/homes.h \
	jit/compile/memory.c \
	jit/compile/moves.c \
	jit/compile/moves.h \
	jit/compile/numeric.c \
	jit/compile/operations.h \
	jit/compile/ranges.h \
	jit/compile/scan.c \
	jit/compile/scan.h \
	jit/compile/shuffles.c \
	jit/compile/shuffles.h \
	jit/compile/stack.c \
	jit/compile/stack.h \
	jit/compile/stubs.c \
	jit/compile/stubs.h \
	jit/compile/tables.c \
	jit/compile/tables.h \
	jit/compile/variables.c \
	jit/compile/vector_operations.h \
	jit/compile/vectors.c \
	jit/compile/vectors.h \
	jit/module/constant.c \
	jit/module/constant.h \
	jit/module/decode.c \
	jit/module/instruction.c \
	jit/module/instruction.h \
	jit/module/limits.h \
	jit/module/module.h \
	jit/module/names.c \
	jit/module/opcodes.h \
	jit/module/print.c \
	jit/module/reader.c \
	jit/module/reader.h \
	jit/module/types.c \
	jit/module/types.h \
	jit/module/vector_opcodes.h \
	jit/runtime/boxed.c \
	jit/runtime/boxed.h \
	jit/runtime/context.h \
	jit/runtime/helpers.c \
	jit/runtime/helpers.h \
	jit/runtime/instance.c \
	jit/runtime/instance.h \
	jit/runtime/labels.c \
	jit/runtime/labels.h \
	jit/runtime/link.c \
	jit/runtime/memory.c \
	jit/runtime/memory.h \
	jit/runtime/table.c \
	jit/runtime/table.h \
	jit/runtime/traps.c \
	jit/runtime/traps.h

if X64
libwasmtrail_a_SOURCES += \
	jit/x64/calls.c \
	jit/x64/conversions.c \
	jit/x64/emit.h \
	jit/x64/floats.c \
	jit/x64/floats.h \
	jit/x64/integers.c \
	jit/x64/lanes.c \
	jit/x64/registers.h \
	jit/x64/vectors.c \
	jit/x64/vectors.h
endif

if ARM64
libwasmtrail_a_SOURCES += \
	jit/arm64/calls.c \
	jit/arm64/conversions.c \
	jit/arm64/emit.h \
	jit/arm64/floats.c \
	jit/arm64/floats.h \
	jit/arm64/integers.c \
	jit/arm64/lanes.c \
	jit/arm64/registers.h \
	jit/arm64/vectors.c \
	jit/arm64/vectors.h
endif
