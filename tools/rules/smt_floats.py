"""Three ways to see a float in SMT-LIB: as its bits, as IEEE 754 has it, and as a real number."""

from __future__ import annotations

import struct
from abc import ABC, abstractmethod

from .operations import Shape
from .smt_integers import Meaning, bits, concatenate, extract

RELATIONS = {
    "Equal": ("fp.eq", "="),
    "LessThan": ("fp.lt", "<"),
    "LessThanEqual": ("fp.leq", "<="),
    "GreaterThan": ("fp.gt", ">"),
    "GreaterThanEqual": ("fp.geq", ">="),
}


class Floats(ABC):
    def __init__(self) -> None:
        # Declarations and facts that the formulas rely on.
        self.context: list[str] = []

    @abstractmethod
    def sort(self, width: int) -> str: ...

    @abstractmethod
    def literal(self, number: float, width: int) -> str: ...

    def lane(self, name: str, operands: list[str], shapes: list[Shape]) -> Meaning:
        """`shapes` starts with the result's."""
        raise KeyError(name)

    def whole(self, name: str, operands: list[list[str]], shapes: list[Shape]) -> list[Meaning]:
        """For an operation across lanes. A matrix is listed column by column."""
        raise KeyError(name)


class Bits(Floats):
    def sort(self, width: int) -> str:
        return f"(_ BitVec {width})"

    def literal(self, number: float, width: int) -> str:
        packed = struct.pack({16: ">e", 32: ">f", 64: ">d"}[width], number)
        return bits(int.from_bytes(packed, "big"), width)


class Ieee(Floats):
    """A device may round to the nearest or towards zero, so a query is asked for each."""

    FIELDS = {16: "5 11", 32: "8 24", 64: "11 53"}
    FORMULAS = {
        "FNegate": "(fp.neg {0})",
        "FAbs": "(fp.abs {0})",
        "FAdd": "(fp.add device_rounding {0} {1})",
        "FSub": "(fp.sub device_rounding {0} {1})",
        "FMul": "(fp.mul device_rounding {0} {1})",
        "VectorTimesScalar": "(fp.mul device_rounding {0} {1})",
        "MatrixTimesScalar": "(fp.mul device_rounding {0} {1})",
        "Floor": "(fp.roundToIntegral RTN {0})",
        "Ceil": "(fp.roundToIntegral RTP {0})",
        "Trunc": "(fp.roundToIntegral RTZ {0})",
        "RoundEven": "(fp.roundToIntegral RNE {0})",
        "FConvert": "((_ to_fp {fields}) device_rounding {0})",
        "ConvertSToF": "((_ to_fp {fields}) device_rounding {0})",
        "ConvertUToF": "((_ to_fp_unsigned {fields}) device_rounding {0})",
    }

    def sort(self, width: int) -> str:
        return f"(_ FloatingPoint {self.FIELDS[width]})"

    def literal(self, number: float, width: int) -> str:
        return f"((_ to_fp {self.FIELDS[width]}) {Bits().literal(number, width)})"

    def lane(self, name: str, operands: list[str], shapes: list[Shape]) -> Meaning:
        if name.startswith(("FOrd", "FUnord")):
            return Meaning(self.compare(name, *operands))
        if name in ("ConvertFToS", "ConvertFToU"):
            return self.to_integer(name[-1] == "S", operands[0], shapes[1].width, shapes[0].width)
        fields = self.FIELDS.get(shapes[0].width)
        return Meaning(self.FORMULAS[name].format(*operands, fields=fields))

    def compare(self, name: str, x: str, y: str) -> str:
        relation = name.removeprefix("FOrd").removeprefix("FUnord")
        if relation == "NotEqual":
            ordered = f"(or (fp.lt {x} {y}) (fp.gt {x} {y}))"
        else:
            ordered = f"({RELATIONS[relation][0]} {x} {y})"
        return ordered if name[1] == "O" else f"(or {ordered} (fp.isNaN {x}) (fp.isNaN {y}))"

    def to_integer(self, signed: bool, x: str, float_width: int, width: int) -> Meaning:
        whole = f"(fp.roundToIntegral RTZ {x})"
        limits = (-(2**(width - 1)), 2**(width - 1)) if signed else (0, 2**width)
        low, high = (f"((_ to_fp {self.FIELDS[float_width]}) RNE {Reals().literal(n, 0)})"
                     for n in limits)
        fits = f"(and (not (fp.isInfinite {x})) (fp.geq {whole} {low}) (fp.lt {whole} {high}))"
        return Meaning(f"((_ fp.to_{'s' if signed else 'u'}bv {width}) RTZ {x})", f"(not {fits})")


def clamp(x: str, low: str, high: str) -> str:
    return f"(ite (< {x} {low}) {low} (ite (< {high} {x}) {high} {x}))"


def dot(xs: list[str], ys: list[str]) -> str:
    return f"(+ 0.0 {' '.join(f'(* {x} {y})' for x, y in zip(xs, ys))})"


class Reals(Floats):
    """Whatever would be a NaN or an infinity is undefined."""

    FORMULAS = {
        "FNegate": Meaning("(- {0})"),
        "FAbs": Meaning("(ite (< {0} 0.0) (- {0}) {0})"),
        "FAdd": Meaning("(+ {0} {1})"),
        "FSub": Meaning("(- {0} {1})"),
        "FMul": Meaning("(* {0} {1})"),
        "VectorTimesScalar": Meaning("(* {0} {1})"),
        "FDiv": Meaning("(/ {0} {1})", "(= {1} 0.0)"),
        "FMod": Meaning("(- {0} (* {1} (to_real (to_int (/ {0} {1})))))", "(= {1} 0.0)"),
        "Floor": Meaning("(to_real (to_int {0}))"),
        "Fract": Meaning("(- {0} (to_real (to_int {0})))"),
        "FMin": Meaning("(ite (< {1} {0}) {1} {0})"),
        "NMin": Meaning("(ite (< {1} {0}) {1} {0})"),
        "FMax": Meaning("(ite (< {0} {1}) {1} {0})"),
        "NMax": Meaning("(ite (< {0} {1}) {1} {0})"),
        "FClamp": Meaning(clamp("{0}", "{1}", "{2}"), "(> {1} {2})"),
        "FMix": Meaning("(+ (* {0} (- 1.0 {2})) (* {1} {2}))"),
        "Fma": Meaning("(+ (* {0} {1}) {2})"),
        "Step": Meaning("(ite (< {1} {0}) 0.0 1.0)"),
        "SmoothStep": Meaning(
            f"(let ((t {clamp('(/ (- {2} {0}) (- {1} {0}))', '0.0', '1.0')})) "
            "(* t t (- 3.0 (* 2.0 t))))", "(>= {0} {1})"),
        "unrounded": Meaning("true"),
        # All that a proof may assume of it.
        "power_of_two": Meaning("(and (distinct {0} 0.0) (is_power_of_two {0}))"),
    }

    def sort(self, width: int) -> str:
        return "Real"

    def literal(self, number: float, width: int) -> str:
        numerator, denominator = abs(number).as_integer_ratio()
        size = f"(/ {numerator}.0 {denominator}.0)"
        return f"(- {size})" if number < 0 else size

    def root(self, x: str) -> str:
        name = f"root{len(self.context)}"
        self.context.append(f"(declare-const {name} Real) (assert (>= {name} 0.0)) "
                            f"(assert (=> (>= {x} 0.0) (= (* {name} {name}) {x})))")
        return name

    def lane(self, name: str, operands: list[str], shapes: list[Shape]) -> Meaning:
        x = operands[0]
        if name.startswith(("FOrd", "FUnord")):
            relation = RELATIONS.get(name.removeprefix("FOrd").removeprefix("FUnord"))
            return Meaning(f"({relation[1] if relation else 'distinct'} {x} {operands[1]})")
        if name == "Sqrt":
            return Meaning(self.root(x), f"(< {x} 0.0)")
        if name == "InverseSqrt":
            return Meaning(f"(/ 1.0 {self.root(x)})", f"(<= {x} 0.0)")
        if name == "power_of_two":
            self.context.append("(declare-fun is_power_of_two (Real) Bool)")
        return Meaning(*(part.format(*operands) for part in self.FORMULAS[name]))

    def whole(self, name: str, operands: list[list[str]], shapes: list[Shape]) -> list[Meaning]:
        x, y = operands[0], operands[-1]
        if name == "Distance":
            name, x = "Length", [f"(- {a} {b})" for a, b in zip(x, y)]
        if name == "Length":
            return [Meaning(self.root(dot(x, x)))]
        if name == "Normalize":
            length = self.root(dot(x, x))
            return [Meaning(f"(/ {a} {length})", f"(= {length} 0.0)") for a in x]
        if name in ("Dot", "VectorTimesMatrix", "MatrixTimesVector", "MatrixTimesMatrix"):
            size = shapes[2].lanes
            rows = [x[i::len(x) // size] for i in range(len(x) // size)]
            columns = [y[i:i + size] for i in range(0, len(y), size)]
            return [Meaning(dot(row, column)) for column in columns for row in rows]
        if "norm" in name:
            return self.normalised(name, x)
        raise KeyError(name)

    def normalised(self, name: str, x: list[str]) -> list[Meaning]:
        width = 8 if name.endswith("4x8") else 16
        signed = "Snorm" in name
        largest = f"{2**(width - signed) - 1}.0"
        least = "(- 1.0)" if signed else "0.0"
        if name.startswith("Pack"):
            self.context.append(f"(declare-fun round_to_{width} (Real) (_ BitVec {width}))")
            return [Meaning(concatenate(
                [f"(round_to_{width} (* {clamp(a, least, '1.0')} {largest}))" for a in x]))]
        weights = [f"{2**i}.0" for i in range(width)]
        weights[-1] = f"(- {weights[-1]})" if signed else weights[-1]
        digits = [f"(ite (= {extract(x[0], i, 1)} #b1) 1.0 0.0)" for i in range(32)]
        fields = [dot(digits[low:low + width], weights) for low in range(0, 32, width)]
        return [Meaning(clamp(f"(/ {field} {largest})", least, "1.0")) for field in fields]
