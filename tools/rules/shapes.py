"""Works out the types at which a rule applies.

Each term has a kind, a width, a lane count and a column count, which are numbers or variables.
The compiled rule fires only where the real types fit them, and the proof covers all that fit.
Signedness changes no bits, so it is left to src/rewrite/rules/fire.cpp.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from .operations import BOOL, FLOAT, INT, WIDTHS, Shape, accepts, is_portable, operations
from .syntax import Role, Rule, Size, Term

Instance = dict[Term, Shape]

# Their results may have any width. A rule that computes one gives it that of the operand.
COUNTS = ("BitCount", "FindUMsb")


@dataclass(eq=False)
class Unknown:
    equals: Unknown | int | None = None


Dimension = Unknown | int


def settled(dimension: Dimension) -> Dimension:
    while isinstance(dimension, Unknown) and dimension.equals is not None:
        dimension = dimension.equals
    return dimension


def literal_kind(text: str) -> int:
    if text in ("true", "false"):
        return BOOL
    return FLOAT if "." in text or text == "identity" else INT


class Typing:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.dimensions: dict[Term, list[Dimension]] = {
            term: [Unknown() for _ in Shape._fields] for term in rule.terms
        }
        for term in rule.terms:
            self.constrain(term)
        for mine, other in zip(self.dimensions[rule.result], self.dimensions[rule.pattern]):
            self.unify(mine, other)
        for guard in rule.guards:
            self.unify(self.dimensions[guard][0], BOOL)
        self.settle()

    def unify(self, first: Dimension, second: Dimension) -> None:
        first, second = settled(first), settled(second)
        if isinstance(first, Unknown):
            first.equals = None if first is second else second
        elif isinstance(second, Unknown):
            second.equals = first
        elif first != second:
            raise self.rule.error("its types do not agree")

    def constrain(self, term: Term) -> None:
        own = self.dimensions[term]
        if term.role == Role.LITERAL:
            self.unify(own[0], literal_kind(term.text))
            if term.text == "identity":
                self.unify(own[2], own[3])
        if term.role != Role.OPERATION:
            return
        operation = operations().get(term.text)
        if not operation or len(operation.template) != len(term.operands) + 1:
            raise self.rule.error(f"there is no {term.text} of {len(term.operands)} operands")
        letters: dict[str, Unknown] = {}
        for part, wanted in zip([term, *term.operands], operation.template):
            for mine, other in zip(self.dimensions[part], wanted):
                self.unify(
                    mine, other if isinstance(other, int) else letters.setdefault(other, Unknown())
                )

    def settle(self) -> None:
        for term in self.rule.terms:
            if term.text in COUNTS and term not in self.rule.matched:
                self.unify(self.dimensions[term][1], self.dimensions[term.operands[0]][1])
        for kind, width, _, _ in self.dimensions.values():
            if settled(kind) == BOOL:
                self.unify(width, 1)
        self.dimensions = {t: [settled(d) for d in own] for t, own in self.dimensions.items()}
        # The variables, each with the values that it may take.
        self.choices: dict[Unknown, tuple[int, ...]] = {}
        has_matrices = any("Matrix" in t.text or t.text == "Transpose" for t in self.rule.terms)
        columns = (2, 3, 4) if has_matrices else (1,)
        ranges = [tuple(WIDTHS), (1, *WIDTHS[INT]), (1, 2, 3, 4), columns]
        for term in self.rule.terms:
            for dimension, values in zip(self.dimensions[term], ranges):
                if isinstance(dimension, Unknown) and dimension not in self.choices:
                    if term not in self.rule.matched:
                        raise self.rule.error(f"the pattern does not fix the type of {term.text}")
                    self.choices[dimension] = values

    def size(self, size: Size | int) -> Dimension:
        if isinstance(size, int):
            return size
        return self.dimensions[size.term][Shape._fields.index(size.attribute)]

    def instances(self) -> Iterator[Instance]:
        """Every way to type the pattern. It is an error if the result is invalid for one."""
        matched = [term for term in self.rule.matched if term.operands]
        for instance in self.candidates():
            if all(accepts(term.text, signature(term, instance)) for term in matched):
                if built := self.rule.built:
                    shapes = signature(built, instance)
                    if not accepts(built.text, shapes) or not is_portable(built.text, shapes):
                        raise self.rule.error(f"its result is not valid for {shapes}")
                yield instance

    def candidates(self) -> Iterator[Instance]:
        scalars = {(kind, width) for kind, width, _, _ in self.dimensions.values()}
        bounds = [(self.size(low), self.size(high)) for low, high in self.rule.bounds]
        for values in product(*self.choices.values()):
            chosen: dict[Dimension, int] = dict(zip(self.choices, values))

            def value(dimension: Dimension) -> int:
                return dimension if isinstance(dimension, int) else chosen[dimension]

            if all(value(width) in WIDTHS[value(kind)] for kind, width in scalars) and all(
                value(low) < value(high) for low, high in bounds
            ):
                yield {term: Shape(*map(value, own)) for term, own in self.dimensions.items()}


def signature(term: Term, instance: Instance) -> list[Shape]:
    return [instance[part] for part in [term, *term.operands]]


def integer_literal(term: Term, instance: Instance) -> int:
    """A boolean is 0 or 1."""
    if not term.subject:
        return int({"true": "1", "false": "0"}.get(term.text, term.text))
    width = instance[term.subject].width
    half = 1 << (width - 1)
    return {"width": width, "least": -half, "greatest": half - 1, "ones": 2 * half - 1}[term.text]
