"""Turns rule files into C++.

Usage: python3 -m tools.rules.compile_rules OUTPUT RULES...

Patterns become switches on opcodes, which reject nearly every instruction in a few tests. Types,
guards and results become tables for src/rewrite/rules/fire.cpp, which keeps the code small.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .checks import load
from .forms import Form, forms_of
from .operations import FLOAT, MOVES, PREDICATES, operations
from .shapes import Dimension, Typing
from .syntax import Role, RuleError, Term

# As in src/rewrite/rules/table.hpp.
MAX_TERMS, MAX_VARIABLES, MAX_BOUNDS, MAX_OPERANDS = 20, 12, 2, 3
SIMPLE_LITERALS = {0: "Zero", 1: "One", -1: "MinusOne"}


def number_of(term: Term) -> float | None:
    if term.role != Role.LITERAL or term.subject or term.text == "identity":
        return None
    return float({"true": "1", "false": "0"}.get(term.text, term.text))


def spelling(term: Term) -> str:
    return "Op::" + operations()[term.text].spelling


class Table:
    """The rows that describe one rule."""

    def __init__(self, typing: Typing) -> None:
        self.typing = typing
        self.rule = typing.rule
        self.terms = self.rule.terms
        sizes = len(self.terms), len(typing.choices), len(self.rule.bounds)
        if any(size > most for size, most in zip(sizes, (MAX_TERMS, MAX_VARIABLES, MAX_BOUNDS))):
            raise self.rule.error("it is too large")

    def dimension(self, dimension: Dimension) -> str:
        if isinstance(dimension, int):
            return str(dimension)
        return f"kVariable + {list(self.typing.choices).index(dimension)}"

    def role(self, term: Term) -> str:
        if term.role == Role.LITERAL:
            return "Number" if number_of(term) is not None else term.text.capitalize()
        if term.role != Role.OPERATION:
            return term.role.name.capitalize()
        return PREDICATES.get(term.text, "Operation")

    def term_row(self, term: Term) -> str:
        if len(term.operands) > MAX_OPERANDS:
            raise self.rule.error(f"{term.text} has too many operands")
        operands = [term.subject] if term.subject else term.operands
        fields = [
            f"Role::{self.role(term)}",
            "true" if term in self.rule.guards else "false",
            spelling(term) if term.operands else "Op::Nop",
            "{" + ", ".join(map(self.dimension, self.typing.dimensions[term])) + "}",
            str(len(operands)),
            "{" + ", ".join(str(self.terms.index(operand)) for operand in operands) + "}",
            "0" if number_of(term) is None else f"{number_of(term)}F",
        ]
        return "    {" + ", ".join(fields) + "},"

    def rule_row(self, name: int, first_term: int) -> str:
        rule = self.rule
        computes_floats = any(
            self.typing.dimensions[part][0] == FLOAT
            for term in self.terms if term.operands and term.text not in MOVES
            for part in [term, *term.operands]
        )
        exactness = "Inexact" if rule.label != "exact" else "Ieee" if computes_floats else "Bitwise"
        bounds = [*rule.bounds, *[(0, 1)] * MAX_BOUNDS][:MAX_BOUNDS]
        sizes = [self.dimension(self.typing.size(size)) for bound in bounds for size in bound]
        fields = [
            name, first_term, len(rule.matched), len(self.terms), self.terms.index(rule.result),
            f"Exactness::{exactness}", "{" + ", ".join(sizes) + "}",
        ]
        return "    {" + ", ".join(map(str, fields)) + f"}},  // {rule.name}: {rule.text}"


@dataclass
class Attempt:
    index: int
    typing: Typing
    form: Form

    @property
    def anchor(self) -> int | None:
        """The first operand that must be an instruction, on whose opcode to switch."""
        return next((i for i, form in enumerate(self.form.operands) if form.operands), None)

    def code(self) -> str:
        tests: list[str] = []
        places: dict[Term, str] = {}
        repeats: list[tuple[int, ...]] = []
        for path, term in self.form.positions()[1:]:
            place = "abc"[path[0]] + "".join(f"[{i}]" for i in path[1:])
            number = 1 if term.text == "identity" else number_of(term)
            if any(path[:len(other)] == other for other in repeats):
                continue
            if term in places:
                repeats.append(path)
                tests.append(f"{place} == {places[term]}")
            elif term.text == "splat":
                tests.append(f"{place}.is_splat()")
            elif term.operands and path != (self.anchor,):
                tests.append(f"{place}.op() == {spelling(term)}")
            elif len(path) == 1 and number is not None and number in SIMPLE_LITERALS:
                tests.append(f"{place}_is == Known::{SIMPLE_LITERALS[int(number)]}")
            elif len(path) == 1 and term.text in ("least", "greatest"):
                tests.append(f"{place}_is == Known::Other && {place}.is_constant()")
            elif term.is_constant:
                tests.append(f"{place}.is_constant()")
            places.setdefault(term, place)
        paths = {term: path for path, term in reversed(self.form.positions())}
        digits = "".join("".join(map(str, paths[t])) + "," for t in self.typing.rule.matched[:-1])
        tests.append(f'site.fire(kRules[{self.index}], "{digits}")')
        return f"if ({' && '.join(tests)}) return true;"


def matcher(op: str, attempts: list[Attempt]) -> list[str]:
    # Rules that need no new instruction go first.
    attempts = sorted(attempts, key=lambda attempt: attempt.typing.rule.built is not None)
    body = [f"  {attempt.code()}" for attempt in attempts if attempt.anchor is None]
    names = "abc"[:len(attempts[0].form.operands)]
    for i, name in enumerate(names):
        cases = defaultdict(list)
        for attempt in attempts:
            if attempt.anchor == i:
                cases[spelling(attempt.form.operands[i].term)].append(f"      {attempt.code()}")
        if cases:
            body.append(f"  switch ({name}.op()) {{")
            for case, lines in cases.items():
                body += [f"    case {case}:", *lines, "      break;"]
            body += ["    default: break;", "  }"]
    head = [f"[[gnu::noinline]] bool match_{op.removeprefix('Op::')}(Site& site) {{"]
    for i, name in enumerate(names):
        head.append(f"  [[maybe_unused]] const Node {name} = site.operand({i});")
        if any(f"{name}_is" in line for line in body):
            head.append(f"  const Known {name}_is = {name}.known();")
    return [*head, *body, "  return false;", "}", ""]


def source(typings: list[Typing]) -> str:
    names = list(dict.fromkeys(typing.rule.name for typing in typings))
    terms: list[str] = []
    rules: list[str] = []
    attempts = defaultdict(list)
    for index, typing in enumerate(typings):
        table = Table(typing)
        rules.append(table.rule_row(names.index(typing.rule.name), len(terms)))
        terms += map(table.term_row, table.terms)
        for form in forms_of(typing.rule.pattern):
            attempts[spelling(form.term)].append(Attempt(index, typing, form))
    return "\n".join([
        "// Generated by tools/rules/compile_rules.py.",
        '#include "rewrite/rules/site.hpp"',
        "namespace sinter::rewrite::rules {",
        "using ir::Op;",
        "const Term kTerms[] = {", *terms, "};",
        "const char kNames[][kMaxNameLength + 1] = {", *(f'    "{name}",' for name in names), "};",
        "namespace {",
        "constexpr Rule kRules[] = {", *rules, "};",
        *(line for op, group in attempts.items() for line in matcher(op, group)),
        "}  // namespace",
        "bool match(Site& site) {",
        "  switch (site.op()) {",
        *(f"    case {op}: return match_{op.removeprefix('Op::')}(site);" for op in attempts),
        "    default: return false;",
        "  }",
        "}",
        "}  // namespace sinter::rewrite::rules",
        "",
    ])


if __name__ == "__main__":
    try:
        output, *inputs = map(Path, sys.argv[1:])
        output.write_text(source(load(inputs)), encoding="utf-8")
    except RuleError as error:
        sys.exit(str(error))
