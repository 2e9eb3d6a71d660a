"""The build as `make install` leaves it in a temporary prefix, and programs built against that."""

import atexit
import functools
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from built import BUILD_DIR, EMULATOR, PATIENCE

SOURCE_DIR = Path(os.environ["SOURCE_DIR"])
CC = shlex.split(os.environ.get("CC", "cc"))
# What the libraries were built with and their users need too, such as a sanitizer or a sysroot.
BUILD_FLAGS = shlex.split(os.environ.get("BUILD_FLAGS", "-O2"))
ROOT = Path(tempfile.mkdtemp(prefix="wasmtrail-"))
atexit.register(shutil.rmtree, ROOT)


def scratch():
    return Path(tempfile.mkdtemp(dir=ROOT))


def output(*words, cwd=ROOT, **variables):
    """What a command prints. It must succeed."""
    words = [str(word) for word in words]
    environment = {**os.environ, "MAKEFLAGS": "", "LC_ALL": "C", **variables}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True,
                          timeout=5 * PATIENCE, check=False)
    if done.returncode != 0:
        raise AssertionError(
            f"{shlex.join(words)} gave {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def make(target, prefix, destination=""):
    """Names every directory, so that none given to configure is touched."""
    places = {"prefix": "", "bindir": "/bin", "libdir": "/lib", "includedir": "/include",
              "datadir": "/share", "mandir": "/share/man"}
    output("make", "-C", BUILD_DIR, target, f"DESTDIR={destination}",
           *(f"{name}={prefix}{place}" for name, place in places.items()))


@functools.cache
def prefix():
    make("install", ROOT / "prefix")
    return ROOT / "prefix"


def pkg_config(*words):
    return output("pkg-config", *words, PKG_CONFIG_PATH=prefix() / "lib/pkgconfig").split()


def build(*inputs, package="wasmtrail", compiler=CC):
    """Compiles and links, with the package's flags if there is one, into a directory of its own."""
    result = scratch() / "program"
    flags = pkg_config("--cflags", "--libs", package) if package else []
    output(*compiler, *BUILD_FLAGS, "-o", result, *inputs, *flags)
    return result


def run(program, *arguments, **variables):
    """Runs a program in its own directory."""
    return output(*EMULATOR, program, *arguments, cwd=program.parent, **variables)


def wasmtrail(*arguments):
    return output(*EMULATOR, prefix() / "bin/wasmtrail", *arguments)


def stacks(recording):
    """The samples of each stack, outermost frame first."""
    lines = wasmtrail("report", "--format", "folded", "-i", recording).splitlines()
    return {tuple(stack.split(";")): int(count)
            for stack, count in (line.rsplit(" ", 1) for line in lines)}
