"""What the build made, and how to start it: a cross build's programs need an emulator."""

import os
from pathlib import Path

BUILD_DIR = Path(os.environ["BUILD_DIR"])
ARCH = os.environ.get("ARCH", "arm64" if os.uname().machine == "aarch64" else "x64")
EMULATOR = os.environ.get("EMULATOR", "").split()
PATIENCE = 300 if EMULATOR else 60  # seconds; only a hang takes this long


def program(path):
    """The words that start the program at this path in the build directory."""
    return [*EMULATOR, str(BUILD_DIR / path)]
