"""Help, the version, and calls that are wrong before any file is read."""

from harness import CommandTest

RUN_OPTIONS = ["--dir", "--env", "--invoke", "--preload", "--stub-imports", "--timeout"]
OPTIONS = {
    "run": RUN_OPTIONS,
    "record": ["-F", "--wall", "--native", "-o", *RUN_OPTIONS],
    "report": ["-i", "-o", "--format", "--names"],
    "compile": ["--threads", "--json"],
    "disasm": ["FUNCTION"],
}


class Usage(CommandTest):
    def test_help_lists_the_commands(self):
        for word in "--help", "-h", "help":
            text = self.wasmtrail(word).stdout
            for command in OPTIONS:
                self.assertRegex(text, rf"\n  {command} ")

    def test_each_command_has_help(self):
        for command, options in OPTIONS.items():
            text = self.wasmtrail(command, "--help").stdout
            self.assertTrue(text.startswith(f"Usage: wasmtrail {command} "), text)
            self.assertEqual(self.wasmtrail(command, "-h").stdout, text)
            self.assertEqual(self.wasmtrail("help", command).stdout, text)
            for option in options:
                self.assertIn(option, text)

    def test_version(self):
        self.assertRegex(self.wasmtrail("--version").stdout, r"\Awasmtrail \d+\.\d+\.\d+\n\Z")

    def test_no_command_is_a_wrong_call(self):
        self.assertIn("Usage:", self.wasmtrail(status=2).stderr)

    def test_unknown_options(self):
        for args, cause in [
            (["run", "--HANG", "m"], "unrecognized option '--HANG'"),
            (["run", "--\x1b[2J\n", "m"], r"unrecognized option '--\\x1b\[2J\\x0a'"),
            (["run", "--" + "x" * 2000, "m"], "unrecognized option '--x+"),
            (["run", "-dir", ".", "m"], "invalid option -- 'd'"),
            (["run", "--timeout"], "option '--timeout' requires an argument"),
            (["record", "--wall=1", "m"], "option '--wall' doesn't allow an argument"),
        ]:
            with self.subTest(cause):
                self.assert_refused(args, 2, f"^wasmtrail: {cause}; see 'wasmtrail {args[0]} --h")

    def test_wrong_calls_name_their_cause(self):
        calls = {
            "frobnicate": "'frobnicate' is not a command",
            "run": "no module", "record": "no module", "compile": "no module",
            "disasm": "no module",
            "compile a b": "'b' is one argument too many",
            "disasm a b c": "'c' is one argument too many",
            "report p.gz": "put -i before it",
            "report --format html": "text, tree or folded",
            "report --names raw": "--names takes index",
            "run --env HOME m": "NAME=VALUE", "run --env =1 m": "NAME=VALUE",
            "run --preload lib m": "NAME=FILE", "run --preload lib= m": "NAME=FILE",
            "run --dir ::x m": "HOST::GUEST", "run --dir x:: m": "HOST::GUEST",
        }
        for text in "0", "-1", "1s", "nan", "inf", "":
            calls[f"run --timeout={text} m"] = "--timeout takes"
        for text in "0", "-1", "1.5", "1k", "4294967297", "":
            calls[f"record --frequency={text} m"] = "-F takes a whole number"
            calls[f"compile --threads={text} m"] = "--threads takes a whole number"
        for call, cause in calls.items():
            with self.subTest(call):
                self.assert_refused(call.split(), 2, cause)

    def test_arguments_stay_text_in_messages(self):
        self.assert_refused(["run", "a\n\x1b[2J.wasm"], 1, r"a\\x0a\\x1b\[2J\.wasm")

    def test_unusable_modules(self):
        whole = self.content(self.command("(call $say)"))
        self.file("cut.wasm", whole[:60])
        self.file("text.wasm", b"(module)\n")
        self.file("invalid.wasm", whole.replace(b"\x1a\x0b", b"\x6a\x0b"))
        before = self.files()
        for command in "run", "record", "compile", "disasm":
            for name in "missing.wasm", "cut.wasm", "text.wasm", "invalid.wasm", ".":
                with self.subTest(command=command, name=name):
                    self.assert_refused([command, name], 1, f"^wasmtrail: {name}: ")
        self.assertEqual(self.files(), before)

    def test_output_that_cannot_be_written(self):
        name = self.module('(func (export "f") (result i32) (i32.const 1))')
        for args in (["--help"], ["run", "--help"], ["compile", name], ["disasm", name],
                     ["compile", "--json", name], ["run", "--invoke", "f", name]):
            with self.subTest(args), open("/dev/full", "wb") as full:
                self.assert_refused(args, 1, "No space left", stdout=full)
