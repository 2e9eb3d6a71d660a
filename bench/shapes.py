"""Generated modules in the shapes that tempt a one-pass compiler into quadratic time."""

from collections.abc import Callable

from bench.binary import Section, leb, module_of, sized, vector

# Enough work that the smaller module's time is not just the cost of starting.
FUNCTIONS = 16

I32, VOID = b"\x7f", b"\x40"
BLOCK, LOOP, IF, ELSE, END = b"\x02", b"\x03", b"\x04", b"\x05", b"\x0b"
BR_IF, BR_TABLE, LOCAL_GET, LOCAL_SET, I32_ADD = b"\x0d", b"\x0e", b"\x20", b"\x21", b"\x6a"


def get(local: int) -> bytes:
    return LOCAL_GET + leb(local)


def add_to(local: int, other: int) -> bytes:
    return get(local) + get(other) + I32_ADD + LOCAL_SET + leb(local)


def function(extra_locals: int, code: bytes) -> bytes:
    """The body of an (i32) -> i32 function that returns its last local."""
    return vector([leb(extra_locals) + I32]) + code + get(extra_locals) + END


def nesting(scale: int) -> bytes:
    """Blocks, loops and ifs inside each other, each with a branch to the outermost."""
    depth = 5000 * scale
    openers = [BLOCK + VOID, LOOP + VOID, get(0) + IF + VOID]
    levels = [openers[i % 3] + add_to(1, 0) + get(1) + BR_IF + leb(i) for i in range(depth)]
    return function(1, b"".join(levels) + END * depth)


def merges(scale: int) -> bytes:
    """As many two-armed ifs and loops as locals, all of which stay live."""
    count = 4000 * scale
    steps = [
        (get(i - 1) + IF + VOID + add_to(i, 0) + ELSE + add_to(0, i) + END)
        + (LOOP + VOID + add_to(i, i - 1) + get(i) + BR_IF + leb(0) + END)
        for i in range(1, count + 1)
    ]
    return function(count, b"".join(steps + [add_to(count, i) for i in range(count)]))


def branch_table(scale: int) -> bytes:
    """One br_table that carries a value to as many different blocks as it has arms."""
    arms = 6000 * scale
    table = BR_TABLE + vector([leb(arm) for arm in range(arms)]) + leb(0)
    code = (BLOCK + I32) * arms + get(1) + get(0) + table + (END + get(0) + I32_ADD) * arms
    return function(1, code + LOCAL_SET + leb(1))


SHAPES: dict[str, Callable[[int], bytes]] = {
    "deep nesting": nesting,
    "locals and merges": merges,
    "huge br_table": branch_table,
}


def generate(shape: str, scale: int) -> bytes:
    return module_of(
        [
            (Section.TYPE, vector([b"\x60" + vector([I32]) + vector([I32])])),
            (Section.FUNCTION, vector([leb(0)] * FUNCTIONS)),
            (Section.CODE, vector([sized(SHAPES[shape](scale))] * FUNCTIONS)),
        ]
    )
