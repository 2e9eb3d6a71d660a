AC_INIT([wasmtrail], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([include/wasmtrail/base.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
PKG_PROG_PKG_CONFIG

AS_CASE([$host],
  [x86_64-*linux*], [ARCH=x64],
  [aarch64-*linux*], [ARCH=arm64],
  [AC_MSG_ERROR([wasmtrail runs on Linux for x86-64 and ARM64, not on $host])])
AC_SUBST([ARCH])
AM_CONDITIONAL([X64], [test "$ARCH" = x64])
AM_CONDITIONAL([ARM64], [test "$ARCH" = arm64])
# Portable code includes "frames/arch/NAME.h": these links choose the architecture.
AC_CONFIG_COMMANDS([arch], [
  for part in frames jit; do
    mkdir -p $part && ln -sfn "$ac_abs_top_srcdir/$part/$ARCH" $part/arch
  done], [ARCH=$ARCH])

PKG_CHECK_MODULES([PPROF], [libprotobuf-c zlib])
PKG_CHECK_MODULES([JANSSON], [jansson])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing (Debian: protobuf-c-compiler)])])
AC_CHECK_LIB([iberty], [cplus_demangle], [AC_SUBST([DEMANGLE_LIBS], [-liberty])],
  [AC_MSG_ERROR([libiberty is missing (Debian: libiberty-dev)])])
dnl Not linked: see profiler/symbols/libunwind.h. LLVM has a libunwind.h too, without this type.
AC_CHECK_TYPE([unw_accessors_t], [], [AC_MSG_ERROR([libunwind is missing (Debian: libunwind-dev)])],
  [#include <libunwind.h>])
AS_IF([test "$ARCH" = x64], [
  AC_CHECK_LIB([Zydis], [ZydisDecoderInit], [AC_SUBST([DISASM_LIBS], [-lZydis])],
    [AC_MSG_ERROR([Zydis is missing (Debian: libzydis-dev)])])
], [
  AC_CHECK_LIB([capstone], [cs_open], [AC_SUBST([DISASM_LIBS], [-lcapstone])],
    [AC_MSG_ERROR([Capstone is missing (Debian: libcapstone-dev)])])
])

# Only `make check` needs these.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [AC_MSG_WARN([cmocka is missing, so the tests will not build (Debian: libcmocka-dev)])])
AC_ARG_VAR([WASM_CC], [C compiler for the WASI programs of the tests and examples])
: "${WASM_CC:=clang --target=wasm32-wasi --sysroot=/usr}"

AC_ARG_VAR([EMULATOR], [command that runs the tests' programs in a cross build])
dnl The man page is made from what the program prints.
AM_CONDITIONAL([CAN_RUN], [test "$cross_compiling" = no || test -n "$EMULATOR"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
