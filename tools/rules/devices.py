"""32-bit float arithmetic as drivers do it, in each of the ways in which they are known to differ.

A value is a list of lanes, and a matrix is listed column by column.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from .operations import Shape

# A float, a Fraction, a boolean or a word of bits.
Lane = Any

LEAST_NORMAL = 2.0**-126
# The least size that rounds to infinity.
OVERFLOW = 2.0**128 - 2.0**103
FLOAT32 = struct.Struct("f")
RELATIONS: dict[str, Callable[[Lane, Lane], Lane]] = {
    "Equal": operator.eq, "LessThan": operator.lt, "LessThanEqual": operator.le,
    "GreaterThan": operator.gt, "GreaterThanEqual": operator.ge,
    "NotEqual": lambda x, y: x < y or x > y,
}


def is_finite(x: Lane) -> bool:
    return bool(abs(x) < math.inf)


def single(x: Lane) -> float:
    return float(x * math.inf if abs(x) >= OVERFLOW else FLOAT32.unpack(FLOAT32.pack(x))[0])


class Device:
    """Has a method for each operation, under its name in the rules."""

    def __init__(self, keeps: str, flushes: bool, mixes_by_difference: bool) -> None:
        # What FMin and FMax give for a NaN: the "number", or their "first" or "second" operand.
        self.keeps = keeps
        self.flushes = flushes
        self.mixes_by_difference = mixes_by_difference
        self.has_rounded = False

    def __str__(self) -> str:
        return (f"min and max keep the {self.keeps}, denormals "
                f"{'are flushed' if self.flushes else 'stay'}, and mix is "
                f"{'x + (y - x) * t' if self.mixes_by_difference else 'x * (1 - t) + y * t'}")

    def read(self, x: Lane) -> Lane:
        return x * 0.0 if self.flushes and 0 < abs(x) < LEAST_NORMAL else x

    def round(self, x: Lane) -> Lane:
        rounded = self.read(single(x))
        self.has_rounded |= rounded != x and x == x
        return rounded

    def apply(self, name: str, operands: list[list[Lane]], shapes: list[Shape],
              lanewise: bool) -> list[Lane]:
        """`shapes` starts with the result's."""
        if name not in ("Select", "splat"):
            operands = [[self.read(x) for x in lanes] for lanes in operands]
        if not lanewise:
            return self.across(name, operands, shapes)
        method = self.comparison(name) if name[:4] in ("FOrd", "FUno") else getattr(self, name)
        return [method(*(lanes[i % len(lanes)] for lanes in operands))
                for i in range(shapes[0].lanes * shapes[0].columns)]

    def comparison(self, name: str) -> Callable[[Lane, Lane], Lane]:
        relation = RELATIONS[name.removeprefix("FOrd").removeprefix("FUnord")]
        return lambda x, y: relation(x, y) or (name[1] == "U" and (x != x or y != y))

    def across(self, name: str, operands: list[list[Lane]], shapes: list[Shape]) -> list[Lane]:
        x, y = operands[0], operands[-1]
        if name == "Transpose":
            return [lane for i in range(shapes[1].lanes) for lane in x[i::shapes[1].lanes]]
        if name == "Distance":
            name, x = "Length", list(map(self.FSub, x, y))
        if name == "Length":
            return [self.Sqrt(self.dot(x, x))]
        if name == "Normalize":
            return [self.FMul(a, self.InverseSqrt(self.dot(x, x))) for a in x]
        if "norm" in name:
            return self.normalised(name, x)
        size = shapes[2].lanes
        rows = [x[i::len(x) // size] for i in range(len(x) // size)]
        return [self.dot(row, y[i:i + size]) for i in range(0, len(y), size) for row in rows]

    def normalised(self, name: str, x: list[Lane]) -> list[Lane]:
        width, signed = 8 if name.endswith("4x8") else 16, "Snorm" in name
        largest, least = 2**(width - signed) - 1, -1.0 if signed else 0.0
        if name.startswith("Pack"):
            # Nothing says what a NaN packs to.
            fields = [round(self.FClamp(a, least, 1.0) * largest) if a == a else 77 for a in x]
            return [sum(field % 2**width << i * width for i, field in enumerate(fields))]
        fields = [(x[0] >> low) % 2**width for low in range(0, 32, width)]
        return [max(self.FDiv(f - 2**width * (f > largest), largest), least) for f in fields]

    def dot(self, xs: list[Lane], ys: list[Lane]) -> Lane:
        return reduce(self.FAdd, map(self.FMul, xs, ys))

    def extreme(self, x: Lane, y: Lane, takes_second: bool, keeps: str) -> Lane:
        if x != x or y != y:
            takes_second = x != x if keeps == "number" else keeps == "second"
        return y if takes_second else x

    def approximate(self, function: Callable[[float], float], x: Lane) -> Lane:
        self.has_rounded = True
        try:
            return self.round(function(x))
        except OverflowError:
            return math.inf
        except ValueError:
            return -math.inf if x == 0 else math.nan

    def FAdd(self, x: Lane, y: Lane) -> Lane:
        # A double too may lose the smaller term.
        self.has_rounded |= is_finite(x + y) and (x + y - x != y or x + y - y != x)
        return self.round(x + y)

    def FDiv(self, x: Lane, y: Lane) -> Lane:
        return self.round(x / y) if y != 0 else x * math.copysign(math.inf, y)

    def FMix(self, x: Lane, y: Lane, t: Lane) -> Lane:
        if self.mixes_by_difference:
            return self.Fma(self.FSub(y, x), t, x)
        return self.Fma(x, self.FSub(1, t), self.FMul(y, t))

    def SmoothStep(self, low: Lane, high: Lane, x: Lane) -> Lane:
        t = self.FClamp(self.FDiv(self.FSub(x, low), self.FSub(high, low)), 0, 1)
        return self.FMul(self.FMul(t, t), self.Fma(t, -2, 3))

    def Step(self, edge: Lane, x: Lane) -> Lane:
        return float(x >= edge if self.keeps == "number" else not x < edge)

    def FSub(self, x: Lane, y: Lane) -> Lane: return self.FAdd(x, -y)
    def FMul(self, x: Lane, y: Lane) -> Lane: return self.round(x * y)
    def VectorTimesScalar(self, x: Lane, y: Lane) -> Lane: return self.FMul(x, y)
    def Fma(self, x: Lane, y: Lane, z: Lane) -> Lane: return self.FAdd(self.FMul(x, y), z)
    def FNegate(self, x: Lane) -> Lane: return -x
    def FAbs(self, x: Lane) -> Lane: return abs(x)
    def Floor(self, x: Lane) -> Lane: return self.round(math.floor(x)) if is_finite(x) else x
    def Fract(self, x: Lane) -> Lane: return self.FSub(x, self.Floor(x))
    def FMod(self, x: Lane, y: Lane) -> Lane: return self.Fma(-y, self.Floor(self.FDiv(x, y)), x)
    def FMin(self, x: Lane, y: Lane) -> Lane: return self.extreme(x, y, y < x, self.keeps)
    def FMax(self, x: Lane, y: Lane) -> Lane: return self.extreme(x, y, y > x, self.keeps)
    def NMin(self, x: Lane, y: Lane) -> Lane: return self.extreme(x, y, y < x, "number")
    def NMax(self, x: Lane, y: Lane) -> Lane: return self.extreme(x, y, y > x, "number")
    def FClamp(self, x: Lane, a: Lane, b: Lane) -> Lane: return self.FMin(self.FMax(x, a), b)
    def Sqrt(self, x: Lane) -> Lane: return self.approximate(math.sqrt, x)
    def InverseSqrt(self, x: Lane) -> Lane: return self.FDiv(1, self.Sqrt(x))
    def Exp(self, x: Lane) -> Lane: return self.approximate(math.exp, x)
    def Exp2(self, x: Lane) -> Lane: return self.approximate(lambda a: math.pow(2, a), x)
    def Log(self, x: Lane) -> Lane: return self.approximate(math.log, x)
    def Log2(self, x: Lane) -> Lane: return self.approximate(math.log2, x)
    def Cos(self, x: Lane) -> Lane: return self.approximate(math.cos, x)
    def Pow(self, x: Lane, y: Lane) -> Lane: return self.Exp2(self.FMul(y, self.Log2(x)))
    def Select(self, c: Lane, x: Lane, y: Lane) -> Lane: return x if c else y
    def splat(self, x: Lane) -> Lane: return x
    def power_of_two(self, x: Lane) -> Lane: return abs(math.frexp(x)[0]) == 0.5


class Unrounded(Device):
    """As another device, overflow included, but it never rounds."""

    def __init__(self, like: Device) -> None:
        super().__init__(like.keeps, like.flushes, like.mixes_by_difference)

    def read(self, x: Lane) -> Lane:
        return Fraction(x) if isinstance(x, float) and is_finite(x) and x != 0 else x or 0

    def round(self, x: Lane) -> Lane:
        return (math.inf if x > 0 else -math.inf) if abs(x) >= OVERFLOW else self.read(x)


DEVICES = [
    Device("number", flushes=True, mixes_by_difference=True),
    Device("first", flushes=False, mixes_by_difference=False),
    Device("second", flushes=False, mixes_by_difference=True),
]
