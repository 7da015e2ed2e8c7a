"""Turns a rule into SMT queries, each of which asks for a counterexample.

A rule holds if, whenever its guards pass and the original has no undefined behaviour, the result
has none either, and equals the original in every lane where that is defined. Any variable may
itself be undefined.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from .operations import BOOL, FLOAT, INT, MOVES, Shape, operations
from .shapes import Instance, Typing, integer_literal, signature
from .smt_floats import Bits, Floats, Ieee, Reals
from .smt_integers import DIVISIONS, Meaning, bits, concatenate, extract, integer_meaning
from .syntax import Role, Rule, Term

CASTS = ("Bitcast", "PackDouble2x32", "UnpackDouble2x32")


class Lane(NamedTuple):
    value: str
    poison: str


def any_of(conditions: list[str]) -> str:
    return f"(or false {' '.join(c for c in conditions if c != 'false')})"


class Query:
    def __init__(self, rule: Rule, instance: Instance, fixed: dict[Term, str]) -> None:
        self.rule, self.instance, self.fixed = rule, instance, fixed
        self.floats = self.choose_floats()
        self.lines = self.floats.context
        self.lanes: dict[Term, list[Lane]] = {}
        self.faults: dict[Term, list[str]] = {term: [] for term in rule.terms}
        for index, term in enumerate(rule.terms):
            self.lanes[term] = self.define(f"{term.text}_{index}", term)

    def choose_floats(self) -> Floats:
        if self.rule.label == "real":
            return Reals()
        computed = (t for t in self.rule.terms if t.operands and t.text not in (*MOVES, *CASTS))
        kinds = {shape.kind for term in computed for shape in signature(term, self.instance)}
        return Ieee() if FLOAT in kinds else Bits()

    def text(self) -> str:
        rule = self.rule
        # Sinter gives up on a rule if a constant that it computes is undefined.
        excused = [lane.poison for t in rule.terms if t.is_constant for lane in self.lanes[t]]
        excused += [f for t in rule.terms if t is not rule.built for f in self.faults[t]]
        excused += [f"(not {lane.value})" for guard in rule.guards for lane in self.lanes[guard]]
        wrong = list(self.faults[rule.built]) if rule.built else []
        for old, new in zip(self.lanes[rule.pattern], self.lanes[rule.result]):
            differs = f"(or {new.poison} (distinct {old.value} {new.value}))"
            wrong.append(f"(and (not {old.poison}) {differs})")
        return "\n".join([
            "(declare-const lax_remainder Bool)",
            *dict.fromkeys(self.lines),
            f"(assert (not {any_of(excused)}))",
            f"(assert {any_of(wrong)})",
        ])

    def sort(self, shape: Shape) -> str:
        if shape.kind == FLOAT:
            return self.floats.sort(shape.width)
        return "Bool" if shape.kind == BOOL else f"(_ BitVec {shape.width})"

    def define(self, name: str, term: Term) -> list[Lane]:
        shape = self.instance[term]
        names = [f"{name}.{i}" for i in range(shape.lanes * shape.columns)]
        if term.role == Role.LITERAL:
            return [Lane(self.literal(term, i), "false") for i in range(len(names))]
        lanes = self.operation(term) if term.operands else []
        for i, lane_name in enumerate(names):
            if lanes or term in self.fixed:
                value = lanes[i].value if lanes else self.fixed[term]
                self.lines.append(f"(define-fun {lane_name} () {self.sort(shape)} {value})")
            else:
                self.lines.append(f"(declare-const {lane_name} {self.sort(shape)})")
            if term.role == Role.VARIABLE:
                self.lines.append(f"(declare-const {lane_name}.undefined Bool)")
            else:
                poison = lanes[i].poison if lanes else "false"
                self.lines.append(f"(define-fun {lane_name}.undefined () Bool {poison})")
        return [Lane(lane_name, f"{lane_name}.undefined") for lane_name in names]

    def literal(self, term: Term, index: int) -> str:
        shape = self.instance[term]
        if shape.kind == BOOL:
            return term.text
        if term.text == "identity":
            return self.floats.literal(index % (shape.lanes + 1) == 0, shape.width)
        if shape.kind == FLOAT:
            return self.floats.literal(float(term.text), shape.width)
        return bits(integer_literal(term, self.instance), shape.width)

    def operation(self, term: Term) -> list[Lane]:
        shapes = signature(term, self.instance)
        operands = [self.lanes[operand] for operand in term.operands]
        if not operations()[term.text].lanewise:
            return self.across(term.text, operands, shapes)
        return [
            self.one_lane(term, [lanes[i % len(lanes)] for lanes in operands], shapes)
            for i in range(shapes[0].lanes * shapes[0].columns)
        ]

    def one_lane(self, term: Term, operands: list[Lane], shapes: list[Shape]) -> Lane:
        if term.text == "splat":
            return operands[0]
        if term.text == "Select":
            c, x, y = operands
            return Lane(f"(ite {c.value} {x.value} {y.value})",
                        f"(or {c.poison} (ite {c.value} {x.poison} {y.poison}))")
        values = [lane.value for lane in operands]
        if any(shape.kind == FLOAT for shape in shapes):
            meaning = self.floats.lane(term.text, values, shapes)
        else:
            widths = [shape.width for shape in shapes]
            meaning = integer_meaning(term.text, values, widths[1:], widths[0])
        if term.text in DIVISIONS:
            self.faults[term] += [meaning.fault, operands[1].poison]
        return Lane(meaning.value, any_of([meaning.poison, *(lane.poison for lane in operands)]))

    def across(self, name: str, operands: list[list[Lane]], shapes: list[Shape]) -> list[Lane]:
        result, source = shapes[:2]
        first = operands[0]
        if name == "Transpose":
            return [lane for i in range(source.lanes) for lane in first[i::source.lanes]]
        if name in CASTS:
            whole = concatenate([lane.value for lane in first])
            ones, zeros = bits(-1, source.width), bits(0, source.width)
            flaws = concatenate([f"(ite {lane.poison} {ones} {zeros})" for lane in first])
            return [
                Lane(extract(whole, low, result.width),
                     f"(distinct {extract(flaws, low, result.width)} {bits(0, result.width)})")
                for low in range(0, result.lanes * result.width, result.width)
            ]
        values = [[lane.value for lane in lanes] for lanes in operands]
        if name in ("Any", "All"):
            meanings = [Meaning(f"({'or' if name == 'Any' else 'and'} {' '.join(values[0])})")]
        else:
            meanings = self.floats.whole(name, values, shapes)
        poisons = [lane.poison for lanes in operands for lane in lanes]
        return [Lane(meaning.value, any_of([meaning.poison, *poisons])) for meaning in meanings]


def cases(rule: Rule, instance: Instance) -> Iterator[dict[Term, str]]:
    """Tries each value of a condition or a power of two in turn, which spares Z3 a long search."""
    choices: dict[Term, list[str]] = {}
    for term in rule.terms:
        subject = term.operands[0] if term.operands else term
        shape = instance[subject]
        if subject.operands or subject.role == Role.LITERAL or shape.lanes > 1:
            continue
        if term.text == "Select":
            choices[subject] = ["true", "false"]
        elif term.text == "power_of_two" and term in rule.guards and shape.kind == INT:
            choices[subject] = [bits(2**i, shape.width) for i in range(shape.width)]
    return (dict(zip(choices, values)) for values in product(*choices.values()))


def queries(typing: Typing) -> dict[str, Instance]:
    """Each distinct query, with the types that it stands for."""
    rule = typing.rule
    # What holds for one lane holds for each, if no operation looks across them.
    lanewise = all(operations()[term.text].lanewise for term in rule.terms if term.operands)
    lanewise = lanewise and all(term.text != "identity" for term in rule.terms)
    instances = {
        tuple(s._replace(lanes=1, columns=1) if lanewise else s for s in instance.values())
        for instance in typing.instances()
    }
    found: dict[str, Instance] = {}
    for shapes in sorted(instances):
        instance = dict(zip(rule.terms, shapes))
        for fixed in cases(rule, instance):
            try:
                text = Query(rule, instance, fixed).text()
            except KeyError as name:
                raise rule.error(f"{name} has no meaning under the label {rule.label}") from None
            for mode in ("RNE", "RTZ"):
                found.setdefault(text.replace("device_rounding", mode), instance)
    return found
