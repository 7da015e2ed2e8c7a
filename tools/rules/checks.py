"""What every rule must satisfy, apart from being true.

Rewriting ends because a rule's new instruction is lower than the one that it replaces, comparing
in turn:

1. whether it is one of COSTLY;
2. its operands other than constants, as a multiset in which a value is lower than its users;
3. its place in PREFERRED.

None of these can fall for ever.
"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from .operations import TRANSCENDENTAL
from .shapes import Typing
from .syntax import Role, Rule, Term, read_rules, walk

COSTLY = ("Pow",)
# Lowest first; all others are equal, and higher. A Bitcast may stand in for any integer result.
PREFERRED = (
    "Bitcast splat LogicalNot Not SNegate FNegate FAbs Fract BitwiseAnd ShiftRightLogical "
    "IEqual INotEqual UMin UMax SMin SMax FMin FMax FAdd FMul VectorTimesScalar Length"
).split()


def rank(term: Term) -> int:
    return PREFERRED.index(term.text) if term.text in PREFERRED else len(PREFERRED)


def is_lower(new: Term, old: Term) -> bool:
    if (new.text in COSTLY) != (old.text in COSTLY):
        return old.text in COSTLY
    after, before = (Counter(o for o in t.operands if not o.is_constant) for t in (new, old))
    # A variable that is dropped may have been a constant, so only an operation surely counts.
    lost = [term for term in before - after if term.operands]
    if not all(added in walk(lost) for added in after - before):
        return False
    return bool(lost) or rank(new) < rank(old)


def check(rule: Rule) -> None:
    matched = rule.matched
    if any(term.operands and term.is_constant for term in matched) or not rule.pattern.operands:
        raise rule.error("each operation in a pattern needs an operand that is not constant")
    if rule.result is rule.pattern or (rule.built and not is_lower(rule.built, rule.pattern)):
        raise rule.error("its result is no lower in the cost order, so rewriting might not end")
    if any(not t.is_constant for t in rule.terms if t not in matched and t is not rule.built):
        raise rule.error("it may make one instruction, and its guards may use only constants")
    is_transcendental = any(t.role == Role.OPERATION and t.text in TRANSCENDENTAL for t in matched)
    if rule.label == "tested" and not is_transcendental:
        raise rule.error("only a rule about transcendental functions may go unproved")


def load(paths: list[Path]) -> list[Typing]:
    """Reads, checks and types the rules."""
    typings = []
    for rule in read_rules(paths):
        check(rule)
        typings.append(Typing(rule))
        if not list(typings[-1].instances()):
            raise rule.error("no types fit it")
    return typings
