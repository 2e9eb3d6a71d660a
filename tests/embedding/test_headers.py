"""The public headers, as a C11 host and a C++ host see them."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

INCLUDE = Path(os.environ["SOURCE_DIR"]) / "include"
HEADERS = sorted(path.relative_to(INCLUDE) for path in INCLUDE.glob("wasmtrail/*.h"))
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]


def includes(headers):
    return "".join(f"#include <{header}>\n" for header in headers)


class Headers(unittest.TestCase):
    def compile(self, compiler, options, source):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        done = subprocess.run([compiler, *options, f"-I{INCLUDE}", "-"], input=source,
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def check_each_alone(self, compiler, language, standard):
        self.assertIn(Path("wasmtrail/store.h"), HEADERS)
        for header in HEADERS:
            self.compile(compiler, ["-x", language, f"-std={standard}", "-fsyntax-only", *STRICT],
                         includes([header, header]))

    def test_each_is_c11_for_gcc(self):
        self.check_each_alone("gcc", "c", "c11")

    def test_each_is_c11_for_clang(self):
        self.check_each_alone("clang", "c", "c11")

    def test_each_is_cxx11_for_gcc(self):
        self.check_each_alone("g++", "c++", "c++11")

    def test_each_is_cxx20_for_clang(self):
        self.check_each_alone("clang", "c++", "c++20")

    def test_every_function_has_c_linkage(self):
        tree = self.compile("clang", ["-x", "c", "-fsyntax-only", "-Xclang", "-ast-dump"],
                            includes(HEADERS))
        functions = re.findall(r"FunctionDecl .* (wt_\w+) '", tree)
        self.assertIn("wt_call", functions)
        # Declaring a function again with another linkage is an error.
        again = "".join(f'extern "C" decltype({name}) {name};\n' for name in functions)
        self.compile("clang", ["-x", "c++", "-fsyntax-only"], includes(HEADERS) + again)
