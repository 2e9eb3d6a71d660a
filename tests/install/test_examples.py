"""The examples, built with pkg-config's flags alone."""

import unittest

from built import ARCH, BUILD_DIR
from installed import SOURCE_DIR, build, run, stacks

EXAMPLES = SOURCE_DIR / "examples/embedding"
PLUGIN = BUILD_DIR / "examples/embedding/plugin.wasm"


def printed_by(name):
    return run(build(EXAMPLES / f"{name}.c"), PLUGIN)


class Examples(unittest.TestCase):
    def test_calls(self):
        self.assertEqual(printed_by("calls"), "hello\necho returned 12\n")

    def test_limits(self):
        self.assertRegex(printed_by("limits"),
                         r"^growing past 1 MiB gives -1\ninteger divide by zero\n"
                         r"  in divide at 0x\w+\n  in share at 0x\w+\nthe next call gives 25\n$")

    def test_interrupt(self):
        self.assertEqual(printed_by("interrupt"), "the plugin ran out of time\n")

    def test_hooks(self):
        self.assertEqual(printed_by("hooks"),
                         "share(4)\n  divide(100)\n  = 25\n= 25\nuntraced: 20\n")

    def test_own_profiler(self):
        printed = printed_by("own_profiler")
        self.assertRegex(printed, r"^(\[entry\](;fib)*\n){10}$")
        self.assertIn("fib;fib", printed)

    def test_sampling(self):
        program = build(EXAMPLES / "sampling.c")
        run(program, PLUGIN)
        self.assertTrue(any("fib" in stack for stack in stacks(program.parent / "plugin.pb.gz")))

    def test_tiny_jit(self):
        directory = SOURCE_DIR / "examples/tiny-jit"
        sources = [*directory.glob("*.c"), *directory.glob(f"{ARCH}/*.c")]
        for package in ["wasmtrail-frames", "wasmtrail"]:
            self.assertIn("= 6765\n", run(build(*sources, package=package)))

    def test_each_has_a_test(self):
        self.assertEqual([path.name for path in EXAMPLES.glob("*.c")
                          if not hasattr(self, f"test_{path.stem}")], [])
