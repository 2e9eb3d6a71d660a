"""What `make install` gives to users, embedders and packagers."""

import re
import unittest

from built import BUILD_DIR, EMULATOR
from installed import (CC, SOURCE_DIR, build, make, output, pkg_config, prefix, run, scratch,
                       stacks, wasmtrail)

LIBRARIES = ["libwasmtrail-frames", "libwasmtrail", "libwasmtrail-profiler"]
EXAMPLES = SOURCE_DIR / "examples/embedding"
PLUGIN = BUILD_DIR / "examples/embedding/plugin.wasm"


def shared(library):
    return prefix() / f"lib/{library}.so"


def exports(library):
    return set(output("nm", "-Dj", "--defined-only", shared(library)).split())


def needed(path):
    """The libraries that a file names, less those of the C runtime and the sanitizers."""
    names = re.findall(r"\(NEEDED\).*\[(.*?)\.so", output("readelf", "-d", path))
    return {name for name in names if not re.fullmatch(r"libc|ld-linux.*|lib\w+san", name)}


def commands():
    return re.findall(r"^  ([a-z]+) ", wasmtrail("--help"), re.MULTILINE)


def options(command):
    return set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)(?:\S*)(?:  |$)", wasmtrail(command, "--help"),
                          re.MULTILINE))


class Libraries(unittest.TestCase):
    def test_each_has_a_soname_and_cannot_be_unloaded(self):
        for library in LIBRARIES:
            dynamic = output("readelf", "-d", shared(library))
            self.assertRegex(shared(library).resolve().name, r"\.so\.\d+$")
            self.assertIn(f"soname: [{shared(library).resolve().name}]", dynamic)
            self.assertIn("NOW NODELETE", dynamic)

    def test_every_export_has_our_prefix(self):
        for library in LIBRARIES:
            self.assertEqual([name for name in exports(library)
                              if not name.startswith(("wt_", "wasm_", "__jit_debug_"))], [])

    def test_the_static_engine_defines_no_name_without_our_prefix(self):
        names = output("nm", "-gj", "--defined-only", prefix() / "lib/libwasmtrail.a",
                       prefix() / "lib/libwasmtrail-frames.a").split()
        self.assertIn("wt_call", names)
        self.assertEqual([name for name in names if re.fullmatch(r"(?!wt_|wasm_|__)\w+", name)], [])

    def test_the_exports_are_the_public_functions(self):
        text = output(*CC, "-E", "-P", *pkg_config("--cflags", "wasmtrail"),
                      *prefix().glob("include/wasmtrail/*.h"))
        declarations = re.sub(r"typedef [^;{]*;", "", text)
        public = set(re.findall(r"\b(wt_\w+)\((?!\*)", declarations))
        self.assertEqual(exports("libwasmtrail") | exports("libwasmtrail-profiler"),
                         public - exports("libwasmtrail-frames"))

    def test_a_host_that_does_not_sample_loads_only_the_engine(self):
        self.assertEqual(needed(build("-Wl,--as-needed", EXAMPLES / "calls.c")), {"libwasmtrail"})
        self.assertEqual(needed(shared("libwasmtrail")), {"libwasmtrail-frames"})
        self.assertEqual(needed(shared("libwasmtrail-frames")), set())

    def test_the_static_ones_link(self):
        flags = [f"-l:lib{flag[2:]}.a" if flag.startswith("-lwasmtrail") else flag
                 for flag in pkg_config("--static", "--cflags", "--libs", "wasmtrail")]
        program = build(EXAMPLES / "sampling.c", *flags, package=None)
        self.assertEqual(needed(program) & set(LIBRARIES), set())
        run(program, PLUGIN)
        self.assertTrue(any("fib" in stack for stack in stacks(program.parent / "plugin.pb.gz")))


class Headers(unittest.TestCase):
    def test_all_the_public_ones_are_installed(self):
        self.assertEqual({path.name for path in prefix().glob("include/wasmtrail/*.h")},
                         {path.name for path in SOURCE_DIR.glob("include/wasmtrail/*.h")})

    def test_each_of_frames_compiles_alone(self):
        directory = prefix() / "include/wasmtrail-frames/frames"
        headers = [*directory.glob("*.h"), directory / "arch/encode.h"]
        self.assertIn(directory / "prologue.h", headers)
        output(*CC, "-fsyntax-only", "-Wall", "-Werror",
               *pkg_config("--cflags", "wasmtrail-frames"), *headers)


class Command(unittest.TestCase):
    def test_it_records(self):
        recording = scratch() / "fib.pb.gz"
        wasmtrail("record", "-o", recording, "--stub-imports", "--invoke", "fib", PLUGIN, 36)
        self.assertTrue(any("fib" in stack for stack in stacks(recording)))

    def test_the_man_page_has_an_entry_for_each_option(self):
        page = (prefix() / "share/man/man1/wasmtrail.1").read_text().replace("\\-", "-")
        sections = {text.split()[0]: text for text in page.split("\n.SS ")[1:]}
        self.assertEqual(list(sections), commands())
        for command, text in sections.items():
            self.assertEqual(set(re.findall(r"\.TP\n\.B (?:-\w, )?(--[\w-]+)", text)),
                             options(command))

    def complete(self, *words):
        script = """
            wasmtrail() { $WASMTRAIL "$@"; }
            source "$0"
            COMP_WORDS=(wasmtrail "$@") COMP_CWORD=$#
            _wasmtrail wasmtrail "${COMP_WORDS[-1]}"
            echo "${COMPREPLY[@]}"
        """
        return output("bash", "-c", script,
                      prefix() / "share/bash-completion/completions/wasmtrail", *words,
                      WASMTRAIL=" ".join([*EMULATOR, str(prefix() / "bin/wasmtrail")])).split()

    def test_completion_offers_commands_and_their_options(self):
        self.assertEqual(self.complete(""), commands())
        self.assertEqual(self.complete("help", "rec"), ["record"])
        self.assertEqual(self.complete("--v"), ["--version"])
        self.assertEqual(self.complete("record", "--wall", "--stub"), ["--stub-imports"])
        for command in commands():
            self.assertEqual(set(self.complete(command, "-")), options(command))

    def test_completion_leaves_files_to_bash(self):
        self.assertEqual(self.complete("run", "r"), [])
        self.assertEqual(self.complete("nonsense", "--"), [])


class Packaging(unittest.TestCase):
    def test_a_staged_install_names_the_real_prefix_and_uninstalls(self):
        stage = scratch()
        make("install", "/usr", stage)
        flags = (stage / "usr/lib/pkgconfig/wasmtrail.pc").read_text()
        self.assertIn("libdir=/usr/lib\n", flags)
        self.assertNotIn("rpath", flags)
        make("uninstall", "/usr", stage)
        self.assertEqual(output("find", stage, "!", "-type", "d"), "")
