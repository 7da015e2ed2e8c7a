"""Lists the rules' patterns, with types, for tests/rewrite/rules_test.cpp to build and run.

Usage: python3 -m tools.rules.list_patterns OUTPUT RULES...

Each ordering of a pattern is a line `NAME LABEL TYPINGS TERMS`, then a line for each term of each
typing: `ROLE KIND WIDTH LANES COLUMNS`, and then a literal's value or an operation's operands.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from .checks import load
from .forms import Form, forms_of
from .operations import operations
from .shapes import Instance, Typing, integer_literal
from .syntax import Role, Term

TYPINGS_PER_FORM = 8


def operand_orders(form: Form) -> dict[Term, list[Term]]:
    orders = {form.term: [operand.term for operand in form.operands]}
    for operand in form.operands:
        orders = operand_orders(operand) | orders
    return orders


def term_line(term: Term, instance: Instance, operands: list[int]) -> str:
    role, details = term.role.name.lower(), []
    if term.role == Role.OPERATION:
        role, details = operations()[term.text].spelling, [len(operands), *operands]
    elif term.text == "identity":
        role = term.text
    elif "." in term.text:
        return " ".join(map(str, ["float", *instance[term], term.text]))
    elif term.role == Role.LITERAL:
        role, details = "integer", [integer_literal(term, instance) % 2**instance[term].width]
    return " ".join(map(str, [role, *instance[term], *details]))


def lines(typing: Typing) -> Iterator[str]:
    rule = typing.rule
    terms = rule.matched
    instances = list(typing.instances())
    chooser = random.Random(rule.text)
    for form in forms_of(rule.pattern):
        orders = operand_orders(form)
        chosen = chooser.sample(instances, min(len(instances), TYPINGS_PER_FORM))
        yield f"{rule.name} {rule.label} {len(chosen)} {len(terms)}\n"
        for instance in chosen:
            for term in terms:
                yield term_line(term, instance, [terms.index(t) for t in orders[term]]) + "\n"


if __name__ == "__main__":
    output, *inputs = map(Path, sys.argv[1:])
    output.write_text("".join(line for t in load(inputs) for line in lines(t)), encoding="utf-8")
