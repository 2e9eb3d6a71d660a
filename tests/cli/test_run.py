"""wasmtrail run"""

import re
import signal
import subprocess

from built import PATIENCE
from harness import PROGRAM, WASI, CommandTest


class Commands(CommandTest):
    def test_all_after_the_module_is_the_guests(self):
        args = ["--help", "--", "-o", "", "a b"]
        result = self.wasmtrail("run", PROGRAM, *args)
        self.assertEqual(result.stdout, "".join(f"arg {a}\n" for a in ["program.wasm", *args]))
        self.assertEqual(result.stderr, "")

    def test_a_module_may_start_with_a_dash(self):
        self.file("-m.wasm", self.content(PROGRAM))
        self.assertEqual(self.wasmtrail("run", "--", "-m.wasm", "x").stdout, "arg -m.wasm\narg x\n")

    def test_the_last_value_of_a_variable_wins(self):
        out = self.wasmtrail("run", "--env", "A=1", "--env=AB=", "--env", "A=x=y", PROGRAM).stdout
        self.assertEqual(out, "arg program.wasm\nenv A=x=y\nenv AB=\n")

    def test_directories(self):
        for name in "data", "a::b":
            (self.dir / name).mkdir()
            self.file(f"{name}/f", b"found\n")
        for options, path, seen in [
            ([], "data/f", "unreadable"),
            (["--dir", "."], "data/f", "found"),
            (["--dir", "data"], "data/f", "found"),
            (["--dir", "data::/in"], "/in/f", "found"),
            (["--dir", "data::/in"], "data/f", "unreadable"),
            (["--dir", "data::/in", "--dir", "a::b::/odd"], "/odd/f", "found"),
        ]:
            with self.subTest(options=options, path=path):
                out = self.wasmtrail("run", *options, PROGRAM, "@" + path).stdout
                self.assertEqual(out, f"arg program.wasm\nfile {seen}\n")
        self.assert_refused(["run", "--dir", "absent", PROGRAM], 1, "absent.*No such file")

    def test_exit_status(self):
        for given, seen in (0, 0), (7, 7), (134, 134), (-1, 255), (256, 1):
            name = self.command(f"(call $exit (i32.const {given})) (call $say)")
            result = self.wasmtrail("run", name, status=seen)
            self.assertEqual(result.stdout + result.stderr, "")

    def test_a_library_needs_invoke(self):
        self.assert_refused(["run", self.module("")], 1, "no _start.*--invoke")
        name = self.module('(func (export "_start") (param i32))')
        self.assert_refused(["run", name], 1, "_start takes parameters")

    def test_missing_imports(self):
        name = self.module('(import "env" "absent" (func $absent))' + WASI +
                           '(func (export "_start") (call $say) (call $absent))')
        self.assert_refused(["run", name], 1, r"m\.wasm: .*env.*absent")
        result = self.wasmtrail("run", "--stub-imports", name, status=134)
        self.assertEqual(result.stdout, "ready\n")
        self.assertRegex(result.stderr, "trap: .*absent")


class Invoke(CommandTest):
    def identity(self, type):
        return self.module(f'(func (export "f") (param {type}) (result {type}) (local.get 0))')

    def test_values_survive_the_round_trip(self):
        cases = {
            "i32": {"7": "7", "-2147483648": "-2147483648", "4294967295": "-1", "0x10": "16",
                    "010": "10", "+1": "1"},
            "i64": {"-9223372036854775808": "-9223372036854775808", "0xffffffffffffffff": "-1"},
            "f32": {"0.1": "0.1", "16777217": "16777216", "100": "100", "-inf": "-inf",
                    "1.00000005960464477539062500001": "1.0000001"},
            "f64": {"0.30000000000000004": "0.30000000000000004", "-0": "-0", "nan": "nan",
                    "0x1p-1": "0.5", "1e300": "1e+300"},
            "v128": {"0x1F": "0x" + "1f".zfill(32), "0x" + "9a" * 16: "0x" + "9a" * 16},
            "externref": {"null": "null"},
        }
        for type, values in cases.items():
            name = self.identity(type)
            for given, printed in values.items():
                with self.subTest(type=type, given=given):
                    out = self.wasmtrail("run", "--invoke", "f", name, given).stdout
                    self.assertEqual(out, printed + "\n")

    def test_values_that_do_not_fit(self):
        for type, values in {
            "i32": ["4294967296", "-2147483649", "1.5", "", "0x", "--1", "1 "],
            "i64": ["18446744073709551616", "-9223372036854775809"],
            "f32": ["1e39", "one", ""],
            "v128": ["1", "0x", "0xg", "0x" + "1" * 33],
            "funcref": ["0"],
        }.items():
            name = self.identity(type)
            for given in values:
                with self.subTest(type=type, given=given):
                    self.assert_refused(["run", "--invoke", "f", name, given], 2,
                                        f"argument 1 of 'f' has type {type}, and cannot be")

    def test_several_results(self):
        name = self.module('''(func (export "swap") (param i64 f64) (result f64 i64)
                                (local.get 1) (local.get 0))''')
        self.assertEqual(self.wasmtrail("run", "--invoke", "swap", name, "-3", "2.5").stdout,
                         "2.5\n-3\n")
        self.assert_refused(["run", "--invoke", "swap", name, "1"], 2, "takes 2 arguments, not 1")
        self.assert_refused(["run", "--invoke", "other", name], 2, "no function named 'other'")

    def test_initialize_runs_once_and_first(self):
        name = self.module(WASI + '''(func (export "_initialize") (call $say))
                                     (func (export "f") (result i32) (i32.const 5))''')
        self.assertEqual(self.wasmtrail("run", "--invoke", "f", name).stdout, "ready\n5\n")
        self.assertEqual(self.wasmtrail("run", "--invoke", "_initialize", name).stdout, "ready\n")
        self.assert_refused(["run", "--invoke", "f", name, "1"], 2, "takes 0 arguments")

    def test_preloads_are_ready_for_later_start_functions(self):
        self.module('''(global $g (mut i32) (i32.const 0))
            (func (export "_initialize") (global.set $g (i32.const 40)))
            (func (export "get") (result i32) (global.get $g))''', "a=1.wasm")
        for name, source in ("b.wasm", "a"), ("m.wasm", "b"):
            self.module(f'''(import "{source}" "get" (func $get (result i32)))
                (global $g (mut i32) (i32.const 0))
                (func $start (global.set $g (i32.add (call $get) (i32.const 1)))) (start $start)
                (func (export "get") (result i32) (global.get $g))''', name)
        a, b, call = "--preload=a=a=1.wasm", "--preload=b=b.wasm", ["--invoke", "get", "m.wasm"]
        self.assertEqual(self.wasmtrail("run", a, b, *call).stdout, "42\n")
        self.assert_refused(["run", b, a, *call], 1, r"b\.wasm: .*get")
        self.assert_refused(["run", "--preload=a=absent.wasm", *call], 1, r"absent\.wasm: ")

    def test_segments_are_written_after_the_preload_is_initialized(self):
        self.module('''(memory (export "memory") 1)
            (func (export "_initialize") (i32.store8 (i32.const 0) (i32.const 1)))''', "lib.wasm")
        self.module('''(import "lib" "memory" (memory 1)) (data (i32.const 0) "\\02")
            (func (export "f") (result i32) (i32.load8_u (i32.const 0)))''')
        result = self.wasmtrail("run", "--preload=lib=lib.wasm", "--invoke", "f", "m.wasm")
        self.assertEqual(result.stdout, "2\n")


class Refusals(CommandTest):
    def noisy(self, name, imports="", fields=""):
        """It prints as soon as it is started."""
        self.module(f"{imports} {WASI} (start $say) {fields}", name)

    def test_no_guest_code_runs_first(self):
        entry = '(func (export "_start"))'
        self.noisy("lib.wasm", fields='(export "_initialize" (func $say))')
        self.noisy("m.wasm", fields=entry + '(func (export "f") (param i32))')
        self.noisy("unlinked.wasm", '(import "lib" "absent" (func))', entry)
        self.noisy("mistyped.wasm", '(import "lib" "_initialize" (func (param i32)))', entry)
        self.noisy("odd.wasm", fields=entry + '(func (export "_initialize") (param i32))')
        self.file("cut.wasm", self.content("m.wasm")[:-40])
        (self.dir / (self.file("p", b"earlier") + ".old")).mkdir()
        preload = "--preload=lib=lib.wasm"
        self.assertEqual(self.wasmtrail("run", preload, "m.wasm").stdout, "ready\n" * 3)

        for command in "run", "record":
            for args, status, cause in [
                ("absent.wasm", 1, "absent.wasm: .*No such file"),
                ("cut.wasm", 1, "cut.wasm: invalid module"),
                ("unlinked.wasm", 1, "unlinked.wasm: unknown import lib.absent"),
                ("mistyped.wasm", 1, "mistyped.wasm: incompatible import type"),
                ("--preload=b=unlinked.wasm m.wasm", 1, "unlinked.wasm: unknown import"),
                ("--preload=b=odd.wasm m.wasm", 1, "odd.wasm: _initialize must"),
                ("--invoke _start odd.wasm", 1, "odd.wasm: _initialize must"),
                ("lib.wasm", 1, "lib.wasm: exports no _start"),
                ("--invoke g m.wasm", 2, "no function named 'g'"),
                ("--invoke f m.wasm", 2, "takes 1 argument, not 0"),
                ("--invoke f m.wasm x", 2, "argument 1 of 'f'"),
            ]:
                with self.subTest(command=command, args=args):
                    self.assert_refused([command, preload, *args.split()], status, cause)
        for output, cause in ("absent/p", "cannot write"), ("p", "cannot keep"):
            self.assert_refused(["record", "-o", output, preload, "m.wasm"], 1,
                                f"^wasmtrail: {output}: {cause}")


class Traps(CommandTest):
    def test_reason_and_backtrace(self):
        name = self.module('''
            (func (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
            (func (drop (call 0 (i32.const 0))))
            (func (call 1)) (func (export "_start") (call 2))''',
                           names=[b"_ZN4math6divideEi", b"two\nlines\x1b[2J"])
        listing = subprocess.check_output(["wasm-objdump", "-d", self.dir / name], text=True)
        offsets = re.findall(r"^ 0*([0-9a-f]+):.*\| (?:i32\.div_u|call )", listing, re.M)
        labels = ["math::divide(int)", r"two\x0alines\x1b[2J", "wasm-function[2]", "_start"]
        self.assertEqual(
            self.wasmtrail("run", name, status=134).stderr.splitlines(),
            ["wasmtrail: trap: integer divide by zero"] +
            [f"{i:6}  {label} (m.wasm:wasm-function[{i}]:0x{offset})"
             for i, (label, offset) in enumerate(zip(labels, offsets, strict=True))])

    def test_a_trap_in_a_start_function(self):
        name = self.module('(func $early unreachable) (start $early) (func (export "_start"))')
        self.assertRegex(self.wasmtrail("run", name, status=134).stderr, r"unreachable.*\n.*early")

    def test_a_stack_overflow_is_short_and_keeps_both_ends(self):
        for cycle, most in (("(func $a (call $a))", 8),
                            ("(func $a (call $b)) (func $b (call $a))", 42)):
            name = self.module(cycle + '(func $main (export "_start") (call $a))')
            first, *lines = self.wasmtrail("run", name, status=134).stderr.splitlines()
            self.assertIn("trap: call stack exhausted", first)
            self.assertLessEqual(len(lines), most)
            self.assertIn(" main (", lines[-1])
            depth = 0
            for line in lines:
                gap = re.fullmatch(r" +\[(\d+) frames? omitted\]", line)
                self.assertTrue(gap or int(line.split()[0]) == depth, line)
                depth += int(gap[1]) if gap else 1
            self.assertGreater(depth, 1000)


class Stopping(CommandTest):
    WAYS_TO_HANG = {"spin": "(call $spin)", "listen": "(call $listen)",
                    "main": "(loop (drop (memory.grow (i32.const 0))) (br 0))"}

    def test_timeout(self):
        for function, body in self.WAYS_TO_HANG.items():
            with self.subTest(function):
                err = self.wasmtrail("run", "--timeout=.3", self.command(body), status=124).stderr
                self.assertIn("timeout: stopped after 0.3 s", err)
                self.assertIn(f" {function} (", err)

    def test_timeout_while_nobody_reads_the_output(self):
        process = self.start("run", "--timeout=.3", self.command("(loop (call $say) (br 0))"))
        self.assertEqual(process.wait(PATIENCE), 124)

    def test_timeout_in_a_start_function(self):
        name = self.module(WASI + '(start $spin) (func (export "_start"))')
        self.wasmtrail("run", "--timeout", "0.05", name, status=124)

    def test_timeout_that_expires_at_once(self):
        self.wasmtrail("run", "--timeout", "1e-12", self.command("(call $spin)"), status=124)

    def test_timeout_with_signals_blocked_by_the_parent(self):
        self.wasmtrail("run", "--timeout", "0.05", self.command("(call $spin)"), status=124,
                       preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK,
                                                                 signal.valid_signals()))

    def test_timeout_that_does_not_expire(self):
        out = self.wasmtrail("run", "--timeout", "600", self.command("(call $say)")).stdout
        self.assertEqual(out, "ready\n")

    def test_signals(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM:
            for body in self.WAYS_TO_HANG.values():
                with self.subTest(number=number, body=body):
                    process = self.start("run", self.command("(call $say)" + body),
                                         preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                    process.stdout.readline()
                    process.send_signal(number)
                    self.assertEqual(self.finish(process, -number).stderr,
                                     f"wasmtrail: interrupted by {number.name}\n")

    def test_an_ignored_signal_stays_ignored(self):
        process = self.start("run", self.command("(call $say) (call $listen)"),
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        process.stdin.close()
        self.finish(process)
