"""Writes recordings by hand, so that a report's figures are known exactly."""

from collections import namedtuple

from harness import leb, sized

WASM, IMPORT, RUNTIME, NOTE = 1, 2, 3, 4
Frame = namedtuple("Frame", "name index kind module", defaults=(0, WASM, "dir/m.wasm"))


def field(number, value):
    if isinstance(value, int):
        return leb(number << 3) + leb(value)
    return leb(number << 3 | 2) + sized(value)


def fields(values):
    return b"".join(field(number, value) for number, value in values.items())


def packed(numbers):
    return b"".join(map(leb, numbers))


class Writer:
    """Each method returns a message, with the entries that it is the first to use."""

    def __init__(self, period=1_000_000, go=False):
        self.period, self.go = period, go
        self.ids, self.entries = {3: {}, 4: {}, 5: {}, 6: {}}, []
        self.samples = 0
        self.text("")

    def text(self, text):
        data = text.encode() if isinstance(text, str) else text
        if data not in self.ids[6]:
            self.ids[6][data] = len(self.ids[6])
            self.entries.append(field(6, data))
        return self.ids[6][data]

    def entry(self, table, values):
        body = fields(values)
        if body not in self.ids[table]:
            self.ids[table][body] = len(self.ids[table]) + 1
            self.entries.append(field(table, field(1, self.ids[table][body]) + body))
        return self.ids[table][body]

    def location(self, frame, address):
        frame = frame if isinstance(frame, Frame) else Frame(frame)
        path = self.text(frame.module)
        mapping = 0 if frame.kind == NOTE else self.entry(3, {5: path, 1000: self.go})
        function = self.entry(5, {2: self.text(frame.name), 4: path, 1000: frame.kind,
                                  1001: frame.index})
        return self.entry(4, {2: mapping, 3: address, 4: field(1, function)})

    def message(self, body):
        entries, self.entries = self.entries, []
        return b"".join(entries) + body

    def head(self, time="cpu", unit="nanoseconds"):
        types = [field(1, fields({1: self.text(type), 2: self.text(its_unit)}))
                 for type, its_unit in [("samples", "count"), (time, unit)]]
        return self.message(b"".join(types) +
                            fields({9: 1, 12: self.period, 1000: self.text("test clock")}))

    def sample(self, stack, count=1, address=0):
        """The stack starts with its outermost frame."""
        self.samples += count
        ids = [self.location(frame, address) for frame in stack]
        return self.message(field(2, fields({1: packed(ids[::-1]),
                                             2: packed([count, count * self.period])})))

    def summary(self, dropped=0, cut=0):
        return field(1001, fields({1: self.samples, 2: self.samples, 3: dropped, 4: cut,
                                   5: self.samples * self.period}))


def recording(samples, time="cpu", **options):
    writer = Writer(**options)
    return writer.head(time) + b"".join(writer.sample(*s) for s in samples) + writer.summary()
