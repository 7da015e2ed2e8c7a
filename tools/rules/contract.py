"""Holds an inexact rule to the contract of docs/floats.md, on special values of 32-bit floats.

Both sides run on each of DEVICES. The result may lie from the original's as far as rounding took
that from the true value, and a few last bits more. If nothing was rounded, they must be equal.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from itertools import product

from .devices import DEVICES, LEAST_NORMAL, Device, Lane, Unrounded, is_finite, single
from .operations import BOOL, FLOAT, INT, operations
from .shapes import Instance, Typing, signature
from .syntax import Role, Rule, Term

Values = dict[Term, list[Lane]]

# The square of 3e-23 is a denormal of one bit.
ORDINARY = (0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 41.0, -41.0, 0.1, 1e-8, 1e8, 3e-23, 1e-30, 1e30)
EDGES = (-0.0, 1e-40, LEAST_NORMAL, 3e38, -3e38, math.inf, -math.inf, math.nan)
SPECIAL: dict[int, list[Lane]] = {
    FLOAT: [single(x) for x in ORDINARY + EDGES],
    BOOL: [False, True],
    INT: [0, 0x7FFF8000, 0x80807F01, 0xFFFFFFFF],
}
# All choices of two lanes are tried. Of more, so many are drawn.
SAMPLES = 1000
LAST_BITS = 4 * 2.0**-23


class Run:
    """The values of a rule's terms on one device."""

    def __init__(self, device: Device, instance: Instance, inputs: Values) -> None:
        self.device, self.instance, self.values = device, instance, dict(inputs)
        self.rounded: set[Term] = set()

    def __getitem__(self, term: Term) -> list[Lane]:
        if term not in self.values:
            self.values[term] = self.compute(term)
        return self.values[term]

    def compute(self, term: Term) -> list[Lane]:
        shape = self.instance[term]
        lanes = range(shape.lanes * shape.columns)
        if term.text == "identity":
            return [float(i % (shape.lanes + 1) == 0) for i in lanes]
        if term.role == Role.LITERAL:
            return [term.text == "true" if shape.kind == BOOL else single(float(term.text))
                    for _ in lanes]
        operands = [self[operand] for operand in term.operands]
        if term.text == "unrounded":
            return [term.operands[0] not in self.rounded]
        self.device.has_rounded = False
        result = self.device.apply(term.text, operands, signature(term, self.instance),
                                   operations()[term.text].lanewise)
        if self.device.has_rounded or self.rounded.intersection(term.operands):
            self.rounded.add(term)
        return result


def choices(rule: Rule, instance: Instance) -> Iterator[Values]:
    leaves = {t: instance[t] for t in rule.matched if t.role in (Role.VARIABLE, Role.CONSTANT)}
    pools = [SPECIAL[s.kind] for s in leaves.values() for _ in range(s.lanes * s.columns)]
    chooser = random.Random(rule.name)
    drawn = ([chooser.choice(pool) for pool in pools] for _ in range(SAMPLES))
    for lanes in product(*pools) if math.prod(map(len, pools)) <= SAMPLES else drawn:
        rest = iter(lanes)
        yield {t: [next(rest) for _ in range(s.lanes * s.columns)] for t, s in leaves.items()}


def fires(rule: Rule, inputs: Values, instance: Instance) -> bool:
    """As src/rewrite/rules/fire.cpp, which computes no constant from or to an exceptional one."""
    host = Run(DEVICES[1], instance, inputs)
    for term in rule.terms:
        if term.operands and term.is_constant and term.text != "splat":
            lanes = [x for part in (term, *term.operands) for x in host[part]]
            vanished = term in host.rounded and 0 in host[term]
            if vanished or not all(x == 0 or LEAST_NORMAL <= abs(x) < math.inf for x in lanes):
                return False
    return all(all(host[guard]) for guard in rule.guards)


def what_changes(rule: Rule, run: Run, inputs: Values) -> str:
    for i, (old, new) in enumerate(zip(run[rule.pattern], run[rule.result])):
        if rule.pattern.text == "Select" and repr(old) != repr(new):
            return "the chosen bits"
        if run.device.read(old) == run.device.read(new) or old != old:
            continue
        if not is_finite(old):
            if new != new:
                return "an infinity to a NaN"
        elif rule.pattern not in run.rounded or run.instance[rule.pattern].kind != FLOAT:
            return "an exact result"
        elif not abs(new - old) <= (slack := LAST_BITS * abs(old) + LEAST_NORMAL):
            true = Run(Unrounded(run.device), run.instance, inputs)[rule.pattern][i]
            if not abs(new - old) <= slack + 2 * abs(old - true):
                return "a finite number"
    return ""


def find_breach(typing: Typing) -> str:
    """Describes an input on which the rule breaks the contract, if there is one."""
    rule = typing.rule
    instance = min(typing.instances(), key=lambda shapes: sum(
        s.lanes * s.columns + (s.kind == FLOAT and s.width != 32) for s in shapes.values()))
    for inputs in choices(rule, instance):
        for device in DEVICES if fires(rule, inputs, instance) else []:
            run = Run(device, instance, inputs)
            if what := what_changes(rule, run, inputs):
                given = ", ".join(f"{term.text} is {lanes}" for term, lanes in inputs.items())
                return (f"it changes {what}: {run[rule.pattern]} becomes {run[rule.result]} "
                        f"where {given}; {device}")
    return ""
