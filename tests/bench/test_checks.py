"""The benchmark's checks must be able to fail, and its generated modules must be valid."""

import hashlib
import json
import os
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from built import BUILD_DIR, program

sys.path.insert(0, os.environ["SOURCE_DIR"])
from bench import measure, shapes, stacks  # noqa: E402
from bench.call_graph import CallGraph  # noqa: E402


class StacksTest(unittest.TestCase):
    def reasons(self, *functions):
        graph = CallGraph((BUILD_DIR / "tests/bench/calls.wasm").read_bytes())
        verdict = stacks.check(graph, Counter({functions: 5}))
        self.assertEqual((verdict.total, verdict.wrong), (5, 5 if verdict.reasons else 0))
        return list(verdict.reasons)

    def test_possible_stacks_are_right(self):
        for functions in (1,), (1, 2), (1, 2, 0), (1, 2, 3):
            self.assertEqual(self.reasons(*functions), [])

    def test_impossible_stacks_are_wrong(self):
        self.assertEqual(self.reasons(1, 3), ["1 cannot call 3"])
        self.assertEqual(self.reasons(1, 2, 2), ["2 cannot call 2"])
        self.assertEqual(self.reasons(1, 2, 4), ["2 cannot call 4"])
        self.assertEqual(self.reasons(1, 99), ["1 cannot call 99"])
        self.assertEqual(self.reasons(2, 3), ["starts at 2"])

    def test_a_profile_without_wasm_frames_is_refused(self):
        self.assertRaises(ValueError, stacks.check, None, stacks.read_stacks("_start;main 7\n"))

    def test_both_formats_give_the_same_stacks(self):
        folded = (
            "[entry] 1\n[entry];wasm-function[1] 1\nwasm-function[1];wasm-function[2];[a b] 2\n"
        )
        names = ["(root)", "$func1", "$func2"]
        nodes = [
            {"id": i, "callFrame": {"functionName": name}, "children": [i + 1]}
            for i, name in enumerate(names, 1)
        ]
        for text in folded, json.dumps({"nodes": nodes, "samples": [3, 1, 2, 3]}):
            self.assertEqual(stacks.read_stacks(text), {(1,): 1, (1, 2): 2})
            self.assertEqual(stacks.hottest(stacks.read_stacks(text), 1), {2})


class MeasureTest(unittest.TestCase):
    def test_output_and_status_are_checked(self):
        expected = hashlib.sha256(b"right\n").hexdigest()
        self.assertEqual(
            measure.run(measure.Command(["echo", "right"], expected)).stdout, "right\n"
        )
        for function in measure.run, measure.wall_seconds:
            with self.assertRaisesRegex(measure.BenchError, "wrong output"):
                function(measure.Command(["echo", "wrong"], expected))
            with self.assertRaisesRegex(measure.BenchError, "exit status 3"):
                function(measure.Command(["sh", "-c", "echo right; exit 3"], expected))

    def test_contestants_take_turns(self):
        order = []

        def contestant(name, *figures):
            remaining = iter(figures)
            return lambda: order.append(name) or next(remaining)

        best = measure.best_of(3, [contestant("a", 3, 1, 2), contestant("b", 4, 6, 5)])
        self.assertEqual((best, "".join(order)), ([1, 4], "abbaab"))


class ShapesTest(unittest.TestCase):
    def test_each_shape_compiles(self):
        for shape in shapes.SHAPES:
            with self.subTest(shape), tempfile.NamedTemporaryFile() as module:
                Path(module.name).write_bytes(shapes.generate(shape, 1))
                command = measure.Command([*program("wasmtrail"), "compile", "--json", module.name])
                functions = measure.figure(measure.run(command).stdout, "functions")
                self.assertEqual(functions, shapes.FUNCTIONS)
