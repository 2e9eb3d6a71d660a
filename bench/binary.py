"""The bytes of the WebAssembly binary format, read and written without any engine."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

HEADER = b"\0asm\1\0\0\0"


class Section(IntEnum):
    CUSTOM = 0
    TYPE = 1
    IMPORT = 2
    FUNCTION = 3
    EXPORT = 7
    START = 8
    CODE = 10


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def at_end(self) -> bool:
        return self.at >= len(self.data)

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def leb(self) -> int:
        value = shift = 0
        while (byte := self.byte()) & 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def skip_lebs(self, count: int) -> None:
        for _ in range(count):
            self.leb()

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def sized(self) -> bytes:
        return self.take(self.leb())


def sections(module: bytes) -> Iterator[tuple[int, bytes]]:
    file = Reader(module)
    if file.take(len(HEADER)) != HEADER:
        raise ValueError("not a WebAssembly module")
    while not file.at_end():
        yield file.byte(), file.sized()


def body_offsets(module: bytes) -> list[int]:
    """Where in the file each function's body begins."""
    file = Reader(module)
    file.take(len(HEADER))
    while file.byte() != Section.CODE:
        file.sized()
    file.leb()
    return [-len(file.sized()) + file.at for _ in range(file.leb())]


def leb(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + leb(value >> 7)


def sized(data: bytes) -> bytes:
    return leb(len(data)) + data


def vector(items: Sequence[bytes]) -> bytes:
    return leb(len(items)) + b"".join(items)


def module_of(parts: Sequence[tuple[int, bytes]]) -> bytes:
    return HEADER + b"".join(bytes([kind]) + sized(payload) for kind, payload in parts)


def without_custom_sections(module: bytes, name_prefix: bytes) -> bytes:
    return module_of(
        [
            (kind, payload)
            for kind, payload in sections(module)
            if kind != Section.CUSTOM or not Reader(payload).sized().startswith(name_prefix)
        ]
    )
