"""A GameCube FIFO log for Dolphin to play: a grid of overlapping triangles, in each blend mode and
logic op. With a constant destination alpha, Dolphin blends with a second source."""

import math
import struct
from collections.abc import Iterable

_WIDTH, _HEIGHT = 320, 240
_FRAMES = 3
_CELL, _COLUMNS = 40, 8
_QUADS, _TRIANGLES, _LINES, _POINTS = 0x80, 0x90, 0xA8, 0xB8
# The console's window coordinates start here.
_ORIGIN = 342

# Registers of the blitting processor.
_BLEND_MODE, _DESTINATION_ALPHA, _ALPHA_TEST = 0x41, 0x42, 0xF3
_WRITES = 24
_ALWAYS_PASSES = 7 << 16 | 7 << 19
# The source factor, the destination factor, and whether to subtract.
_BLENDS = ((4, 5, 0), (1, 1, 0), (2, 0, 0), (1, 1, 1), (6, 7, 0), (4, 1, 0), (3, 2, 0), (5, 4, 0))


class _Fifo:
    def __init__(self) -> None:
        self.data = bytearray()
        self._cells = 0

    def blitter(self, *pairs: tuple[int, int]) -> None:
        for register, value in pairs:
            self.data += struct.pack(">BI", 0x61, register << 24 | value)

    def command(self, *pairs: tuple[int, int]) -> None:
        for register, value in pairs:
            self.data += struct.pack(">BBI", 0x08, register, value)

    def transform(self, address: int, *values: float) -> None:
        self.data += struct.pack(">BHH", 0x10, len(values) - 1, address)
        for value in values:
            self.data += struct.pack(">f" if isinstance(value, float) else ">I", value)

    def draw(self, primitive: int, vertices: Iterable[tuple[float, float, int]]) -> None:
        packed = [struct.pack(">fffI", x, y, -0.5, color) for x, y, color in vertices]
        self.data += struct.pack(">BH", primitive, len(packed)) + b"".join(packed)

    def draw_cell(self, primitive: int = _TRIANGLES) -> None:
        y, x = (place * _CELL + _CELL // 2 for place in divmod(self._cells, _COLUMNS))
        self._cells += 1
        corners = [(corner * 2.1 + triangle, color) for triangle in range(2)
                   for corner, color in enumerate((0xFF200080, 0x20FF40C0, 0x4020FF40))]
        self.draw(primitive, ((x + 19 * math.cos(angle), y + 19 * math.sin(angle), color)
                              for angle, color in corners))


def _set_up(fifo: _Fifo) -> None:
    """Vertices are a position in pixels and a colour, which is drawn as it is."""
    fifo.command((0x50, 1 << 9 | 1 << 13), (0x60, 0),
                 (0x70, 1 | 4 << 1 | 1 << 13 | 5 << 14 | 1 << 30), (0x80, 1 << 31), (0x90, 0),
                 (0x30, 0))
    fifo.transform(0, *(float(row == column) for row in range(3) for column in range(4)))
    for address, value in (0x1008, 1), (0x1009, 1), (0x100E, 1), (0x1010, 1), (0x1018, 0):
        fifo.transform(address, value)
    fifo.transform(0x103F, 0)
    deepest = float(0xFFFFFF)
    fifo.transform(0x101A, _WIDTH / 2, -_HEIGHT / 2, deepest,
                   _ORIGIN + _WIDTH / 2, _ORIGIN + _HEIGHT / 2, deepest)
    fifo.transform(0x1020, 2 / _WIDTH, -1.0, -2 / _HEIGHT, 1.0, -1.0, -1.0, 1)
    fifo.blitter((0, 1 << 4), (0x20, _ORIGIN << 12 | _ORIGIN),
                 (0x21, (_ORIGIN - 1 + _WIDTH) << 12 | _ORIGIN - 1 + _HEIGHT),
                 (0x59, _ORIGIN // 2 << 10 | _ORIGIN // 2), (0x22, 24 | 48 << 8), (0x28, 0),
                 (0x40, 0), (0x43, 1), (0xC0, 10 | 15 << 4 | 15 << 8 | 15 << 12 | 1 << 19),
                 (0xC1, 5 << 4 | 7 << 7 | 7 << 10 | 7 << 13 | 1 << 19),
                 (_ALPHA_TEST, _ALWAYS_PASSES), (0xF6, 4), (0xF7, 14), (_DESTINATION_ALPHA, 0))


def _blend(source: int, destination: int, subtracts: int) -> tuple[int, int]:
    return _BLEND_MODE, _WRITES | 1 | destination << 5 | source << 8 | subtracts << 11


def _frame() -> bytes:
    fifo = _Fifo()
    _set_up(fifo)
    fifo.blitter((_BLEND_MODE, _WRITES))
    fifo.draw(_QUADS, ((0, 0, 0x203080FF), (_WIDTH, 0, 0x80C040C0), (_WIDTH, _HEIGHT, 0xC0408080),
                       (0, _HEIGHT, 0x40C0C040)))
    for destination_alpha in 0, 0x1C0:
        fifo.blitter((_DESTINATION_ALPHA, destination_alpha))
        for blend in _BLENDS:
            fifo.blitter(_blend(*blend))
            fifo.draw_cell()
    fifo.blitter((_DESTINATION_ALPHA, 0))
    for logic_op in range(16):
        fifo.blitter((_BLEND_MODE, _WRITES | 2 | logic_op << 12))
        fifo.draw_cell()
    fifo.blitter(_blend(*_BLENDS[0]), (_ALPHA_TEST, 0x80 | 4 << 16 | 7 << 19))
    fifo.draw_cell()
    fifo.blitter((_ALPHA_TEST, _ALWAYS_PASSES))
    fifo.draw_cell(_LINES)
    fifo.draw_cell(_POINTS)
    # Copies the picture to the screen's buffer.
    fifo.blitter((0x49, 0), (0x4A, _WIDTH - 1 | (_HEIGHT - 1) << 10), (0x4B, 0x300000 >> 5),
                 (0x4D, _WIDTH * 2 // 32), (0x4E, 256), (0x53, 21 << 12 | 22 << 18), (0x54, 21),
                 (0x51, 0xFFFFFF), (0x52, 3 | 1 << 11 | 1 << 14))
    return bytes(fifo.data)


def make_log() -> bytes:
    """A header, a list of frames, zeros for every register and memory, and the one frame."""
    frame = _frame()
    header_size, entry_size, zeros = 128, 64, 16384
    state = header_size + entry_size * _FRAMES
    header = struct.pack("<IIIQIQIQIQIQII", 0x0D01F1F0, 3, 1, state, 256, state, 256, state, 4096,
                         state, 88, header_size, _FRAMES, 0)
    entry = struct.pack("<QIIIQI", state + zeros, len(frame), 0x400000, 0x500000, 0, 0)
    return (header.ljust(header_size, b"\0") + entry.ljust(entry_size, b"\0") * _FRAMES
            + bytes(zeros) + frame)
