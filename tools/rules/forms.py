"""Spells out the ways in which a pattern's commutative operands may be ordered."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from .operations import operations
from .syntax import Term


@dataclass(frozen=True)
class Form:
    """A tree: a term that the pattern names twice appears twice."""

    term: Term
    operands: tuple[Form, ...]

    def positions(self, path: tuple[int, ...] = ()) -> list[tuple[tuple[int, ...], Term]]:
        """Each term with the operand indices that lead to it, users first."""
        below = (p for i, form in enumerate(self.operands) for p in form.positions((*path, i)))
        return [(path, self.term), *below]


def forms_of(term: Term) -> list[Form]:
    choices = list(product(*map(forms_of, term.operands)))
    if term.operands and operations()[term.text].commutative:
        choices += [(second, first) for first, second in choices]
    return [Form(term, operands) for operands in dict.fromkeys(choices)]
