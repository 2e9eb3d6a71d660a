"""Which function of a module can call which. It knows WebAssembly 2.0."""

from bench.binary import Reader, Section, sections

Signature = tuple[bytes, bytes]

FUNCTION, TABLE, MEMORY = range(3)
BR_TABLE, CALL, CALL_INDIRECT, TYPED_SELECT = 0x0E, 0x10, 0x11, 0x1C
F32_CONST, F64_CONST, MISC_PREFIX, SIMD_PREFIX = 0x43, 0x44, 0xFC, 0xFD
NO_IMMEDIATE = {0x00, 0x01, 0x05, 0x0B, 0x0F, 0x1A, 0x1B, *range(0x45, 0xC5), 0xD1}
ONE_LEB = {0x02, 0x03, 0x04, 0x0C, 0x0D, *range(0x20, 0x27), *range(0x3F, 0x43), 0xD0, 0xD2}
LOADS_AND_STORES = range(0x28, 0x3F)
MISC_LEBS = {8: 2, 9: 1, 10: 2, 11: 1, 12: 2, 13: 1, 14: 2, 15: 1, 16: 1, 17: 1}
SIMD_WITH_ADDRESS = {*range(12), *range(84, 94)}
SIMD_WITH_LANE = {*range(21, 35), *range(84, 92)}
SIMD_WITH_16_BYTES = {12, 13}


def skip_address(code: Reader) -> None:
    names_a_memory = code.leb() & 0x40
    code.skip_lebs(2 if names_a_memory else 1)


def skip_immediates(code: Reader, opcode: int) -> None:
    if opcode in ONE_LEB:
        code.leb()
    elif opcode in LOADS_AND_STORES:
        skip_address(code)
    elif opcode in (F32_CONST, F64_CONST):
        code.take(4 if opcode == F32_CONST else 8)
    elif opcode in (BR_TABLE, TYPED_SELECT):
        code.skip_lebs(code.leb() + (opcode == BR_TABLE))
    elif opcode == MISC_PREFIX:
        code.skip_lebs(MISC_LEBS.get(code.leb(), 0))
    elif opcode == SIMD_PREFIX:
        operation = code.leb()
        if operation in SIMD_WITH_ADDRESS:
            skip_address(code)
        code.take(16 if operation in SIMD_WITH_16_BYTES else int(operation in SIMD_WITH_LANE))
    elif opcode not in NO_IMMEDIATE:
        raise ValueError(f"opcode {opcode:#x} is not modelled")


class CallGraph:
    def __init__(self, module: bytes) -> None:
        self.types: list[Signature] = []
        self.signatures: list[Signature] = []
        self.bodies: dict[int, bytes] = {}
        self.roots: set[int] = set()
        self.targets: dict[int, set[int | Signature]] = {}
        for kind, payload in sections(module):
            self.read_section(kind, Reader(payload))

    def read_section(self, kind: int, section: Reader) -> None:
        if kind == Section.TYPE:
            for _ in range(section.leb()):
                section.byte()
                self.types.append((section.sized(), section.sized()))
        elif kind == Section.IMPORT:
            for _ in range(section.leb()):
                self.read_import(section)
        elif kind == Section.FUNCTION:
            self.signatures += [self.types[section.leb()] for _ in range(section.leb())]
        elif kind == Section.EXPORT:
            exports = [
                (section.sized(), section.byte(), section.leb()) for _ in range(section.leb())
            ]
            self.roots.update(index for name, _, index in exports if name == b"_start")
        elif kind == Section.START:
            self.roots.add(section.leb())
        elif kind == Section.CODE:
            total = len(self.signatures)
            self.bodies = {i: section.sized() for i in range(total - section.leb(), total)}

    def read_import(self, section: Reader) -> None:
        section.sized()
        section.sized()
        kind = section.byte()
        if kind == FUNCTION:
            self.signatures.append(self.types[section.leb()])
        elif kind in (TABLE, MEMORY):
            if kind == TABLE:
                section.byte()
            has_maximum = section.byte() & 1
            section.skip_lebs(1 + has_maximum)
        else:
            section.take(2)

    def find_targets(self, function: int) -> set[int | Signature]:
        """The indices that it calls directly, and the signatures that it calls indirectly."""
        found: set[int | Signature] = set()
        code = Reader(self.bodies.get(function, b"\0"))
        code.skip_lebs(2 * code.leb())
        while not code.at_end():
            opcode = code.byte()
            if opcode == CALL:
                found.add(code.leb())
            elif opcode == CALL_INDIRECT:
                found.add(self.types[code.leb()])
                code.leb()
            else:
                skip_immediates(code, opcode)
        return found

    def can_call(self, caller: int, callee: int) -> bool:
        if caller not in self.targets:
            self.targets[caller] = self.find_targets(caller)
        exists = callee < len(self.signatures)
        return exists and not self.targets[caller].isdisjoint((callee, self.signatures[callee]))
