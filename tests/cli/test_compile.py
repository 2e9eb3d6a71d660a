"""wasmtrail compile and wasmtrail disasm"""

import json
import re
import subprocess

from harness import PROGRAM, CommandTest


class Compile(CommandTest):
    def test_figures(self):
        sections = subprocess.check_output(["wasm-objdump", "-h", PROGRAM], text=True)
        size, count = re.search(r"Code .*size=(\w+)\) count: (\d+)", sections).groups()
        text = self.wasmtrail("compile", PROGRAM).stdout
        for threads in "1", "3":
            out = self.wasmtrail("compile", "--threads", threads, "--json", PROGRAM).stdout
            figures = json.loads(out)
            self.assertEqual(list(figures), ["code_bytes", "machine_bytes", "functions", "seconds"])
            self.assertEqual(figures["code_bytes"], int(size, 16))
            self.assertEqual(figures["functions"], int(count))
            self.assertGreater(figures["seconds"], 0)
            self.assertIn(f"machine code  {figures['machine_bytes']} bytes", text)

    def test_nothing_runs_or_links(self):
        name = self.module('(import "a" "b" (func)) (func $s unreachable) (start $s)')
        self.assertIn("functions     1\n", self.wasmtrail("compile", name).stdout)


class Disasm(CommandTest):
    def setUp(self):
        super().setUp()
        self.module('''(import "env" "log" (func (param i32)))
            (func (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
            (func (param i32) (loop (call 0 (call 1 (local.get 0) (local.get 0))) (br 0)))
            (func) (func) (func) (func)''',
                    names=[b"log", b"_ZN4math6divideEii", b"main", b"twin", b"twin", b"\x1b[2J\n"])

    def listed(self, *function):
        out = self.wasmtrail("disasm", "m.wasm", *function).stdout
        return re.findall(r"^(\S.*): function (\d+),", out, re.M)

    def test_ways_to_name_a_function(self):
        for function in ("1", "wasm-function[1]", "_ZN4math6divideEii", "math::divide(int, int)",
                         "math::divide"):
            self.assertEqual(self.listed(function), [("math::divide(int, int)", "1")])
        self.assertEqual(self.listed("twin"), [("twin", "3"), ("twin", "4")])
        self.assertEqual(self.listed()[4:], [(r"\x1b[2J\x0a", "5"), ("wasm-function[6]", "6")])

    def test_functions_without_code(self):
        for function in "7", "math", "", "4294967297":
            self.assert_refused(["disasm", "m.wasm", function], 2, "has no function")
        for function in "0", "log":
            self.assert_refused(["disasm", "m.wasm", function], 2, "is an import")

    def test_machine_code_follows_its_wasm_instruction(self):
        out = self.wasmtrail("disasm", "m.wasm").stdout
        its_code = r"\n(?: +\+0x.*\n)*? +\+0x\w+  "
        self.assertRegex(out, r"i32\.div_s" + its_code + r"\w?div")
        self.assertRegex(out, r"call 1  ;; math::divide\(int, int\)" + its_code + r"\w+ math::div")
        self.assertIn("call 0  ;; log\n", out)

    def test_vector_code_is_decoded_and_its_constants_are_located(self):
        self.module("""(func (param v128) (result v128)
            (i32x4.mul (local.get 0) (v128.const i32x4 3 5 7 11)))""")
        out = self.wasmtrail("disasm", "m.wasm").stdout
        self.assertRegex(out, r"pmulld |mul v\d+\.4s")
        constant = int(re.search(r"  ; \+(0x\w+)$", out, re.M)[1], 16)
        last_instruction = int(re.findall(r"^ +\+(0x\w+)  ", out, re.M)[-1], 16)
        self.assertGreater(constant, last_instruction)

    def test_a_real_program_is_listed_whole(self):
        out = self.wasmtrail("disasm", PROGRAM).stdout
        reference = subprocess.check_output(["wasm-objdump", "-d", PROGRAM], text=True)
        expected = re.findall(r"^ ([0-9a-f]+):.*\| +(?!local\[)([a-z]\S*)", reference, re.M)
        self.assertGreater(len(expected), 1000)
        listed = re.findall(r"^0x(\w+)  ([a-z]\S*)(?!.*\(continued\))", out, re.M)
        self.assertEqual(listed, expected)
        self.assertNotRegex(out, r"\.byte|\.word")
        self.assertEqual(out, self.wasmtrail("disasm", PROGRAM).stdout)
        for function in out.split("\n\n"):
            starts = set(re.findall(r"^ +(\+0x\w+)  ", function, re.M))
            self.assertLessEqual(set(re.findall(r"\w  [^;\n]+ (\+0x\w+)$", function, re.M)), starts)
