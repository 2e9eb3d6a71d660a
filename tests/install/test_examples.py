"""The examples, built with pkg-config's flags alone, and the guide that quotes them."""

import gzip
import re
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
        recording = program.parent / "plugin.pb.gz"
        self.assertRegex(run(program, PLUGIN), r"^[1-9]\d* samples by the ")
        in_fib = [";".join(stack) for stack in stacks(recording) if "fib" in stack]
        self.assertTrue(in_fib)
        for stack in in_fib:
            self.assertRegex(stack, r"\bforever(;fib)+$")
        self.assertIn(b"acme", gzip.decompress(recording.read_bytes()))

    def test_tiny_jit(self):
        directory = SOURCE_DIR / "examples/tiny-jit"
        sources = [*directory.glob("*.c"), *directory.glob(f"{ARCH}/*.c")]
        for package in ["wasmtrail-frames", "wasmtrail"]:
            self.assertIn("= 6765\n", run(build(*sources, package=package)))

    def test_each_has_a_test(self):
        self.assertEqual([path.name for path in EXAMPLES.glob("*.c")
                          if not hasattr(self, f"test_{path.stem}")], [])


class Guide(unittest.TestCase):
    def test_its_code_is_that_of_the_examples(self):
        guide = (SOURCE_DIR / "docs/embedding.md").read_text()
        quotations = re.findall(r"```c\n(.*?)```", guide, re.DOTALL)
        code = " ".join(word for path in EXAMPLES.glob("*.[ch]")
                        for word in path.read_text().split())
        self.assertTrue(quotations)
        self.assertEqual([text for text in quotations if " ".join(text.split()) not in code], [])
