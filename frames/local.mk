libwasmtrail_frames_a_SOURCES += \
	include/wasmtrail/base.h include/wasmtrail/frames.h \
	frames/activation.c frames/activation.h \
	frames/array.h \
	frames/assembler.c frames/assembler.h \
	frames/code_map.c frames/code_map.h \
	frames/code_range.c frames/code_range.h \
	frames/code_segment.c frames/code_segment.h \
	frames/context.h \
	frames/fork_order.h \
	frames/hooks.c frames/hooks.h \
	frames/iterator.c \
	frames/links.c frames/links.h \
	frames/mapping.c frames/mapping.h \
	frames/operand.h \
	frames/patch.c frames/patch.h \
	frames/probes.c frames/probes.h \
	frames/prologue.h \
	frames/signals.c frames/signals.h \
	frames/source_table.c frames/source_table.h \
	frames/support.h \
	frames/threads.c frames/threads.h \
	frames/vector.c frames/vector.h

if X64
libwasmtrail_frames_a_SOURCES += \
	frames/x64/context.c \
	frames/x64/cpu.c frames/x64/cpu.h \
	frames/x64/encode.h \
	frames/x64/fixups.h \
	frames/x64/layout.h \
	frames/x64/operand.h \
	frames/x64/prologue.c
endif

if ARM64
libwasmtrail_frames_a_SOURCES += \
	frames/arm64/context.c \
	frames/arm64/cpu.c frames/arm64/cpu.h \
	frames/arm64/encode.c frames/arm64/encode.h \
	frames/arm64/fixups.h \
	frames/arm64/instructions.h \
	frames/arm64/layout.h \
	frames/arm64/operand.h \
	frames/arm64/prologue.c
endif
