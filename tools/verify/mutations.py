"""Changes one operation, operand or constant in the output of `spirv-dis --raw-id`.

A change need be neither valid nor live: the caller checks both.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

# Each pair may be exchanged in either direction.
_PAIRS = """
    OpFAdd:OpFSub OpFMul:OpFDiv OpIAdd:OpISub OpBitwiseAnd:OpBitwiseOr OpLogicalAnd:OpLogicalOr
    OpShiftLeftLogical:OpShiftRightLogical OpIEqual:OpINotEqual OpFOrdEqual:OpFUnordNotEqual
    OpFOrdLessThan:OpFOrdGreaterThan OpFOrdLessThanEqual:OpFOrdGreaterThanEqual
    OpSLessThan:OpSGreaterThan OpSLessThanEqual:OpSGreaterThanEqual OpULessThan:OpUGreaterThan
    OpULessThanEqual:OpUGreaterThanEqual OpAny:OpAll OpDPdx:OpDPdy OpSDiv:OpSMod OpUDiv:OpUMod
    Sin:Cos FMin:FMax SMin:SMax UMin:UMax Floor:Ceil Sqrt:InverseSqrt Exp:Exp2 Log:Log2
    FMix:FClamp Reflect:Cross
"""
_ONE_WAY = """
    OpIMul:OpIAdd OpFMod:OpFMul OpBitwiseXor:OpBitwiseOr OpFNegate:OpCopyObject
    OpSNegate:OpCopyObject OpLogicalNot:OpCopyObject OpShiftRightArithmetic:OpShiftLeftLogical
    OpTranspose:OpCopyObject OpFwidth:OpDPdx Pow:FMin Step:FMax SmoothStep:FClamp Fract:Floor
    Round:Floor Trunc:Ceil FAbs:FSign FSign:FAbs Normalize:FAbs Tan:Sin Atan2:FMin Fma:FMix
"""
_OPERATIONS = dict(pair.split(":") for pair in (_PAIRS + _ONE_WAY).split())
_OPERATIONS |= {new: old for old, new in (pair.split(":") for pair in _PAIRS.split())}


@dataclass(frozen=True)
class Site:
    """A word of a line, and what it could become."""

    line: int
    word: int
    choices: list[str]


class Assembly:
    def __init__(self, text: str) -> None:
        self._lines = text.splitlines()
        self._words = [line.split() for line in self._lines]
        self._code = next(
            i for i, words in enumerate(self._words) if words[1:3] == ["=", "OpFunction"]
        )
        # The opcode and operands of each id's definition.
        self._definitions = {words[0]: words[2:] for words in self._words if words[1:2] == ["="]}

    def mutate(self, kind: str, rng: random.Random) -> tuple[str, str] | None:
        """Returns the new text and a description, or None if there is no site of this kind."""
        finders: dict[str, Callable[[], Iterator[Site]]] = {
            "operation": self._operations,
            "operand": self._operands,
            "constant": self._constants,
        }
        sites = list(finders[kind]())
        if not sites:
            return None
        site = rng.choice(sites)
        words = list(self._words[site.line])
        old = words[site.word]
        added: list[str] = []
        if kind == "constant":
            words[site.word] = self._change_constant(old, rng, added)
        else:
            words[site.word] = rng.choice(site.choices)
        lines = list(self._lines)
        lines[site.line] = " ".join(words)
        lines[self._code:self._code] = added
        change = added[0].split()[-1] if added else words[site.word]
        return "\n".join(lines), f"{old} -> {change} in {' '.join(self._words[site.line])}"

    def _instructions(self) -> Iterator[tuple[int, list[str]]]:
        return ((i, words) for i, words in enumerate(self._words) if i >= self._code and words)

    def _opcode(self, name: str) -> str:
        return self._definitions.get(name, [""])[0]

    def _type(self, name: str) -> str | None:
        """Of a value that is a number, a boolean, or a vector or matrix of them."""
        definition = self._definitions.get(name, [])
        if len(definition) < 2 or definition[0].startswith("OpType"):
            return None
        kinds = ("OpTypeInt", "OpTypeFloat", "OpTypeBool", "OpTypeVector", "OpTypeMatrix")
        is_data = definition[0] != "OpFunction" and self._opcode(definition[1]) in kinds
        return definition[1] if is_data else None

    def _operations(self) -> Iterator[Site]:
        for line, words in self._instructions():
            for index, word in enumerate(words):
                if word in _OPERATIONS:
                    yield Site(line, index, [_OPERATIONS[word]])

    def _operands(self) -> Iterator[Site]:
        """An operand may become any earlier value of its type in its block."""
        earlier: dict[str | None, list[str]] = {}
        for line, words in self._instructions():
            if "OpLabel" in words:
                earlier = {}
            for index, word in enumerate(words[1:], 1):
                others = [other for other in earlier.get(self._type(word), []) if other != word]
                if others and "OpPhi" not in words:
                    yield Site(line, index, others)
            if self._type(words[0]):
                earlier.setdefault(self._type(words[0]), []).append(words[0])

    def _is_number(self, name: str) -> bool:
        if self._opcode(name) == "OpConstantComposite":
            return all(self._is_number(part) for part in self._definitions[name][2:])
        return self._opcode(name) == "OpConstant"

    def _constants(self) -> Iterator[Site]:
        for line, words in self._instructions():
            for index, word in enumerate(words):
                if self._is_number(word):
                    yield Site(line, index, [])

    def _change_constant(self, name: str, rng: random.Random, added: list[str]) -> str:
        """Declares a copy with one number changed: an integer by 1, a float by a quarter."""
        opcode, type_id, *parts = self._definitions[name]
        index = rng.randrange(len(parts))
        if opcode == "OpConstantComposite":
            parts[index] = self._change_constant(parts[index], rng, added)
        elif self._opcode(type_id) == "OpTypeInt":
            parts[0] = str(int(parts[0]) + (-1 if int(parts[0]) > 0 else 1))
        else:
            value = float.fromhex(parts[0]) if "x" in parts[0] else float(parts[0])
            parts[0] = repr(value * 1.25 or 0.25)
        changed = f"%changed_{len(added)}"
        added.append(" ".join([changed, "=", opcode, type_id, *parts]))
        return changed
