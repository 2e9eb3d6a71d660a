"""Hosts with signal handlers and unwinders of their own, built against the installed libraries.

Each checks its own side and the guest's traps. Here we check the recordings that it leaves."""

import shutil
import unittest

from built import ARCH, BUILD_DIR, EMULATOR
from installed import BUILD_FLAGS, CC, SOURCE_DIR, build, output, prefix, run, scratch, stacks

HOSTS = SOURCE_DIR / "tests/hosts"
GUEST = HOSTS / "guest.c"
CXX = CC[0].replace("gcc", "g++") if EMULATOR else "g++"


class Hosts(unittest.TestCase):
    def stacks_in_sum(self, recording):
        samples = stacks(recording)
        in_sum = [stack for stack in samples if stack[-1] == "sum"]
        self.assertGreater(sum(samples[stack] for stack in in_sum), 20, samples)
        return in_sum

    def check(self, host, *arguments, **variables):
        shutil.copy(BUILD_DIR / "tests/hosts/guest.wasm", host.parent)
        run(host, *arguments, **variables)
        for stack in self.stacks_in_sum(host.parent / "guest.pb.gz"):
            self.assertEqual(stack[-2:], ("work", "sum"))
        for stack in self.stacks_in_sum(host.parent / "native.pb.gz"):
            self.assertRegex(";".join(stack), r"\bguest_work;.*;\[entry\];work;sum$")

    def need(self, compiler):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")

    def test_cxx_exceptions(self):
        self.need(CXX)
        self.check(build("-x", "c", GUEST, "-x", "c++", HOSTS / "exceptions.cc", compiler=[CXX]))

    def test_go(self):
        self.need("go")
        directory = scratch()
        for name in ["guest.c", "guest.h", "host.go"]:
            shutil.copy(HOSTS / name, directory)
        (directory / "go.mod").write_text("module host\n")
        output("go", "build", cwd=directory, CC=" ".join(CC), CGO_ENABLED="1",
               GOARCH="amd64" if ARCH == "x64" else ARCH,
               CGO_LDFLAGS=" ".join(BUILD_FLAGS), PKG_CONFIG_PATH=prefix() / "lib/pkgconfig",
               GOCACHE=BUILD_DIR / "tests/hosts/go-cache", GOPATH=directory / "path")
        self.check(directory / "host")

    def test_a_fault_handler_from_before_ours(self):
        self.check(build(GUEST, HOSTS / "faults.c"))

    def test_a_fault_handler_from_after_ours(self):
        self.check(build(GUEST, HOSTS / "faults.c"), "last")

    def test_backtrace_in_a_profiling_handler(self):
        # On ARM64, backtrace() crashes in glibc 2.36's lazy binding, with or without us.
        self.check(build(GUEST, HOSTS / "backtraces.c"), LD_BIND_NOW="1")

    def test_dlopen_and_dlclose(self):
        extension = build("-shared", "-fPIC", GUEST, HOSTS / "extension.c")
        self.check(build("-UNDEBUG", HOSTS / "loader.c", package=None), extension)
