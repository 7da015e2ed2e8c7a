"""The operations that rules may name, and the shapes that each accepts.

Most facts come from src/grammar/traits.txt, which also explains signatures.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

TRAITS = Path(__file__).resolve().parents[2] / "src/grammar/traits.txt"

# As ir::ScalarKind.
BOOL, INT, FLOAT = 1, 2, 3
WIDTHS = {BOOL: (1,), INT: (8, 16, 32, 64), FLOAT: (16, 32, 64)}

TRANSCENDENTAL = frozenset(
    "Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Exp Exp2 Log Log2 Pow "
    "Radians Degrees".split()
)
# These only move bits, whatever the float controls.
MOVES = frozenset({"Select", "Bitcast", "resign", "splat"})


class Shape(NamedTuple):
    kind: int
    width: int
    lanes: int
    columns: int


# The kind, width, lanes and columns of the result and of each operand. A letter is a variable.
Template = list[tuple[int | str, ...]]


def floats(*sizes: tuple[int | str, int | str]) -> Template:
    return [(FLOAT, "w", lanes, columns) for lanes, columns in sizes]


def packing(suffix: str, packed: tuple[int, ...], vector: tuple[int, ...]) -> dict[str, Template]:
    return {"Pack" + suffix: [packed, vector], "Unpack" + suffix: [vector, packed]}


ANY = ("k", "w", "n", "c")
WORD = (INT, 32, 1, 1)
TEMPLATES: dict[str, Template] = {
    "splat": [("k", "w", "n", 1), ("k", "w", 1, 1)],
    "power_of_two": [(BOOL, 1, "n", 1), ("k", "w", "n", 1)],
    "unrounded": [(BOOL, 1, "n", 1), (FLOAT, "w", "n", 1)],
    "resign": [(INT, "w", "n", 1), (INT, "w", "n", 1)],
    "Select": [ANY, (BOOL, 1, "m", 1), ANY, ANY],
    "Bitcast": [("k", "w", "n", 1), ("j", "v", "m", 1)],
    "Transpose": floats(("n", "c"), ("c", "n")),
    "MatrixTimesScalar": floats(("n", "c"), ("n", "c"), (1, 1)),
    "MatrixTimesVector": floats(("n", 1), ("n", "c"), ("c", 1)),
    "VectorTimesMatrix": floats(("c", 1), ("n", 1), ("n", "c")),
    "MatrixTimesMatrix": floats(("n", "c"), ("n", "m"), ("m", "c")),
    **packing("Unorm4x8", WORD, (FLOAT, 32, 4, 1)),
    **packing("Snorm4x8", WORD, (FLOAT, 32, 4, 1)),
    **packing("Unorm2x16", WORD, (FLOAT, 32, 2, 1)),
    **packing("Snorm2x16", WORD, (FLOAT, 32, 2, 1)),
    **packing("Double2x32", (FLOAT, 64, 1, 1), (INT, 32, 2, 1)),
}
# With their roles in src/rewrite/rules/table.hpp.
PREDICATES = {"power_of_two": "PowerOfTwo", "unrounded": "Unrounded"}
PSEUDO = {"splat": "CompositeConstruct", "resign": "Bitcast", **dict.fromkeys(PREDICATES, "Nop")}
# Lanewise, once a scalar operand is repeated in each lane.
BROADCASTS = frozenset(
    "splat power_of_two Select VectorTimesScalar MatrixTimesScalar BitFieldUExtract "
    "BitFieldSExtract".split()
)


@dataclass(frozen=True)
class Operation:
    # As in grammar::Op.
    spelling: str
    template: Template
    commutative: bool
    lanewise: bool


def template_of(signature: str) -> Template:
    kinds = {"B": BOOL, "I": INT, "F": FLOAT}
    lanes: int | str = 1 if "v" in signature else "n"
    template: Template = []
    for i, letter in enumerate(signature):
        if letter in kinds:
            template.append((kinds[letter], 1 if letter == "B" else f"w{i}", lanes, 1))
        else:
            meanings: dict[str, tuple[int | str, ...]] = {
                "=": template[0],
                "^": template[-1],
                "w": (INT, template[-1][1], lanes, 1),
                "n": (INT, f"w{i}", 1, 1),
                "s": (*template[0][:2], 1, 1),
                "v": (*template[0][:2], "n", 1),
            }
            template.append(meanings[letter])
    return template


@cache
def operations() -> dict[str, Operation]:
    """By name, without the prefix Glsl."""
    table = {name: Operation(op, TEMPLATES[name], False, True) for name, op in PSEUDO.items()}
    heading: list[str] = []
    for line in TRAITS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif "pure" in heading and not line.startswith("#"):
            signature = heading[-1].strip('"') if heading[-1].startswith('"') else ""
            for spelling in line.split():
                name = spelling.removeprefix("Glsl")
                if template := TEMPLATES.get(name) or template_of(signature):
                    lanewise = "lanewise" in heading or name in BROADCASTS
                    table[name] = Operation(spelling, template, "commutative" in heading, lanewise)
    return table


def accepts(name: str, shapes: list[Shape]) -> bool:
    """What SPIR-V asks of the result and the operands, beyond the template and signedness."""
    result, first = shapes[:2]
    if name in ("splat", "VectorTimesScalar"):
        return result.lanes > 1
    if name in ("Dot", "Any", "All"):
        return first.lanes > 1
    if name in ("UConvert", "SConvert", "FConvert"):
        return result.width != first.width
    if name == "Select":
        return first.lanes in (1, result.lanes)
    if name == "Bitcast":
        same_size = result.width * result.lanes == first.width * first.lanes
        return same_size and BOOL not in (result.kind, first.kind)
    if name == "Cross":
        return result.lanes == 3
    if name in TRANSCENDENTAL:
        return result.width < 64
    if name == "Transpose" or "Matrix" in name:
        template = TEMPLATES[name]
        sizes = (pair for t, s in zip(template, shapes) for pair in zip(t[2:], s[2:]))
        return all(size > 1 for variable, size in sizes if variable != 1)
    return True


def is_portable(name: str, shapes: list[Shape]) -> bool:
    """Whether a rule may make the instruction: other widths need an optional Vulkan feature."""
    return shapes[1].width == 32 or not name.startswith(("BitField", "BitCount", "BitRev", "Find"))
