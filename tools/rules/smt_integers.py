"""What the integer and boolean instructions mean, for one lane, in SMT-LIB."""

from __future__ import annotations

from typing import NamedTuple

FORMULAS = {
    "IAdd": "(bvadd {0} {1})",
    "ISub": "(bvsub {0} {1})",
    "IMul": "(bvmul {0} {1})",
    "SNegate": "(bvneg {0})",
    "Not": "(bvnot {0})",
    "BitwiseAnd": "(bvand {0} {1})",
    "BitwiseOr": "(bvor {0} {1})",
    "BitwiseXor": "(bvxor {0} {1})",
    "IEqual": "(= {0} {1})",
    "INotEqual": "(distinct {0} {1})",
    "ULessThan": "(bvult {0} {1})",
    "ULessThanEqual": "(bvule {0} {1})",
    "UGreaterThan": "(bvugt {0} {1})",
    "UGreaterThanEqual": "(bvuge {0} {1})",
    "SLessThan": "(bvslt {0} {1})",
    "SLessThanEqual": "(bvsle {0} {1})",
    "SGreaterThan": "(bvsgt {0} {1})",
    "SGreaterThanEqual": "(bvsge {0} {1})",
    "UMin": "(ite (bvult {1} {0}) {1} {0})",
    "UMax": "(ite (bvult {0} {1}) {1} {0})",
    "SMin": "(ite (bvslt {1} {0}) {1} {0})",
    "SMax": "(ite (bvslt {0} {1}) {1} {0})",
    "SAbs": "(ite (bvslt {0} {zero}) (bvneg {0}) {0})",
    "resign": "{0}",
    "LogicalNot": "(not {0})",
    "LogicalAnd": "(and {0} {1})",
    "LogicalOr": "(or {0} {1})",
    "LogicalEqual": "(= {0} {1})",
    "LogicalNotEqual": "(distinct {0} {1})",
}
DIVISIONS = {
    "UDiv": "bvudiv", "UMod": "bvurem", "SDiv": "bvsdiv", "SRem": "bvsrem", "SMod": "bvsmod",
}
SHIFTS = {
    "ShiftLeftLogical": "bvshl", "ShiftRightLogical": "bvlshr", "ShiftRightArithmetic": "bvashr",
}


class Meaning(NamedTuple):
    value: str
    # When the result is undefined, and when the behaviour of the whole shader is.
    poison: str = "false"
    fault: str = "false"


def bits(value: int, width: int) -> str:
    return f"(_ bv{value % 2**width} {width})"


def extract(value: str, low: int, count: int) -> str:
    return f"((_ extract {low + count - 1} {low}) {value})"


def concatenate(lowest_first: list[str]) -> str:
    return f"(concat {' '.join(reversed(lowest_first))})" if lowest_first[1:] else lowest_first[0]


def resize(value: str, old: int, new: int, extension: str = "zero_extend") -> str:
    return f"((_ {extension} {new - old}) {value})" if new > old else extract(value, 0, new)


def division(name: str, x: str, y: str, width: int) -> Meaning:
    zero = bits(0, width)
    value = f"({DIVISIONS[name]} {x} {y})"
    if name[0] == "U":
        return Meaning(value, fault=f"(= {y} {zero})")
    overflows = f"(and (= {x} {bits(2**(width - 1), width)}) (= {y} {bits(-1, width)}))"
    # A rule must hold both on devices that define a negative remainder and on those that do not.
    negative = f"(and lax_remainder (or (bvslt {x} {zero}) (bvslt {y} {zero})))"
    poison = "false" if name == "SDiv" else negative
    return Meaning(value, poison, f"(or (= {y} {zero}) {overflows})")


def field(name: str, operands: list[str], widths: list[int]) -> Meaning:
    width = widths[0]
    offset, count = (resize(operands[i], widths[i], 65) for i in (1, 2))
    spare = f"(bvsub {bits(width, width)} {extract(count, 0, width)})"
    at_top = f"(bvshl {operands[0]} (bvsub {spare} {extract(offset, 0, width)}))"
    value = f"({'bvashr' if name == 'BitFieldSExtract' else 'bvlshr'} {at_top} {spare})"
    return Meaning(f"(ite (= {count} {bits(0, 65)}) {bits(0, width)} {value})",
                   f"(bvugt (bvadd {offset} {count}) {bits(width, 65)})")


def integer_meaning(name: str, operands: list[str], widths: list[int], result: int) -> Meaning:
    """`widths` are those of the operands, and `result` that of the result."""
    x, width = operands[0], widths[0]
    each_bit = [extract(x, i, 1) for i in range(width)]
    if name in FORMULAS:
        return Meaning(FORMULAS[name].format(*operands, zero=bits(0, width)))
    if name in DIVISIONS:
        return division(name, x, operands[1], width)
    if name in SHIFTS:
        return Meaning(f"({SHIFTS[name]} {x} {resize(operands[1], widths[1], width)})",
                       f"(bvuge {operands[1]} {bits(width, widths[1])})")
    if name in ("UClamp", "SClamp"):
        raised = FORMULAS[name[0] + "Max"].format(x, operands[1])
        return Meaning(FORMULAS[name[0] + "Min"].format(raised, operands[2]),
                       FORMULAS[name[0] + "GreaterThan"].format(*operands[1:]))
    if name in ("UConvert", "SConvert"):
        return Meaning(resize(x, width, result, "sign_extend" if name[0] == "S" else "zero_extend"))
    if name in ("BitFieldUExtract", "BitFieldSExtract"):
        return field(name, operands, widths)
    if name == "BitReverse":
        return Meaning(concatenate(each_bit[::-1]))
    if name == "BitCount":
        return Meaning(resize(f"(bvadd {' '.join(resize(b, 1, 8) for b in each_bit)})", 8, result))
    if name == "FindUMsb":
        value = bits(-1, result)
        for i, bit in enumerate(each_bit):
            value = f"(ite (= {bit} #b1) {bits(i, result)} {value})"
        return Meaning(value)
    if name == "power_of_two":
        return Meaning(f"(or {' '.join(f'(= {x} {bits(2**i, width)})' for i in range(width))})")
    raise KeyError(name)
