"""No opcode that an encoder defines may be missing from its tests."""

import os
import re
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SOURCE_DIR"])
OPCODE_HEADERS = {
    "x64": ["frames/x64/encode.h", "jit/x64/vectors.h"],
    "arm64": ["frames/arm64/instructions.h", "jit/arm64/vectors.h"],
}
# Fields of other opcodes, which show in how those decode.
FIELDS = {
    *("X64_0F", "X64_0F38", "X64_0F3A", "X64_COMMUTES", "X64_HAS_BYTE"),
    *("A64_V_HIGH_HALF", "A64_V_UNSIGNED"),
}
# These are reached through emitters, so the tests have only the mnemonic: that is the first word
# after A64_V_, unless it is listed here.
MNEMONICS = {"NOT": "mvn", "ZERO": "movi"}


def is_tested(opcode, tests):
    if re.search(rf"\b{opcode}\b", tests):
        return True
    word = opcode.removeprefix("A64_V_").split("_")[0]
    mnemonic = MNEMONICS.get(word, word.lower())
    return opcode.startswith("A64_V_") and re.search(rf'("|; ){mnemonic}[ "]', tests)


class CoverageTest(unittest.TestCase):
    def test_every_opcode_is_in_a_test(self):
        arch = os.environ["ARCH"]
        headers = "".join((SOURCE / path).read_text() for path in OPCODE_HEADERS[arch])
        enums = "".join(re.findall(r"enum[\w ]*\{(.*?)\}", headers, re.DOTALL))
        opcodes = set(re.findall(r"\b([AX]64_\w+)\b(?!\()", enums)) - FIELDS
        tests = "".join(path.read_text() for path in (SOURCE / "tests/encoders" / arch).glob("*.c"))
        self.assertGreater(len(opcodes), 50)
        self.assertEqual([name for name in sorted(opcodes) if not is_tested(name, tests)], [])
