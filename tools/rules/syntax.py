"""Reads rule files. docs/rules.md describes the language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

LABELS = ("exact", "real", "tested")
# Literals whose value follows from the width of a named term.
WIDTH_LITERALS = ("width", "least", "greatest", "ones")
WORD_LITERALS = ("true", "false", "identity")

HEAD = re.compile(r"(\w+) +([a-z0-9-]+):(.*)")
TOKEN = re.compile(r"=>|-?[0-9][0-9.]*|\w+|\S")
CHOICE = re.compile(r"\{([^{}]*)\}")


class RuleError(Exception):
    pass


class Role(Enum):
    VARIABLE = auto()
    CONSTANT = auto()
    LITERAL = auto()
    OPERATION = auto()


@dataclass(eq=False)
class Term:
    """Every mention of a name is the same Term, so a rule is a graph."""

    role: Role
    text: str
    operands: list[Term] = field(default_factory=list)
    # The term whose width gives a literal its value.
    subject: Term | None = None

    @property
    def is_constant(self) -> bool:
        return self.role != Role.VARIABLE and all(term.is_constant for term in self.operands)


@dataclass(frozen=True)
class Size:
    """The `width` or `lanes` of a term."""

    attribute: str
    term: Term


@dataclass
class Rule:
    place: str
    label: str
    name: str
    text: str
    pattern: Term
    result: Term
    guards: list[Term]
    # Each says that its first part is less than its second.
    bounds: list[tuple[Size | int, Size | int]]

    def error(self, problem: str) -> RuleError:
        return RuleError(f"{self.place}: {self.name}: {problem}")

    @property
    def matched(self) -> list[Term]:
        """The terms of the pattern, operands first."""
        return walk([self.pattern])

    @property
    def terms(self) -> list[Term]:
        """The matched terms, then those of the guards and the result."""
        return walk([self.pattern, *self.guards, self.result])

    @property
    def built(self) -> Term | None:
        """The new instruction, if the result is one."""
        return None if self.result in self.matched or self.result.is_constant else self.result


def walk(roots: list[Term]) -> list[Term]:
    seen: list[Term] = []

    def visit(term: Term) -> None:
        if term not in seen:
            for operand in term.operands:
                visit(operand)
            seen.append(term)

    for root in roots:
        visit(root)
    return seen


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = TOKEN.findall(text)[::-1]
        self.names: dict[str, Term] = {}
        self.in_pattern = True

    def rule(self, place: str, label: str, name: str, text: str) -> Rule:
        pattern = self.names["result"] = self.term()
        self.in_pattern = False
        self.expect("=>")
        rule = Rule(place, label, name, text, pattern, self.term(), [], [])
        if self.accept("where"):
            while not rule.bounds or self.accept(","):
                smaller = self.size()
                self.expect("<")
                rule.bounds.append((smaller, self.size()))
        if self.accept("if"):
            while not rule.guards or self.accept(","):
                rule.guards.append(self.term())
        if self.tokens:
            raise RuleError(f"unexpected '{self.next()}'")
        return rule

    def next(self) -> str:
        if not self.tokens:
            raise RuleError("it ends too soon")
        return str(self.tokens.pop())

    def accept(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.next())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise RuleError(f"expected '{token}' before '{self.next()}'")

    def subject(self) -> Term:
        self.expect("(")
        term = self.named(self.next())
        self.expect(")")
        return term

    def named(self, name: str) -> Term:
        if name not in self.names:
            raise RuleError(f"'{name}' is not in the pattern")
        return self.names[name]

    def size(self) -> Size | int:
        word = self.next()
        if word.isdigit():
            return int(word)
        if word not in ("width", "lanes"):
            raise RuleError(f"expected a size, not '{word}'")
        return Size(word, self.subject())

    def term(self) -> Term:
        word = self.next()
        if word in WIDTH_LITERALS:
            return Term(Role.LITERAL, word, subject=self.subject())
        if word in WORD_LITERALS or re.fullmatch(r"-?\d+(\.\d+)?", word):
            return Term(Role.LITERAL, word)
        if not word.isidentifier():
            raise RuleError(f"unexpected '{word}'")
        if self.accept("@"):
            if word in self.names:
                raise RuleError(f"'{word}' is named twice")
            return self.names.setdefault(word, self.term())
        if self.accept("("):
            operands = [self.term()]
            while self.accept(","):
                operands.append(self.term())
            self.expect(")")
            return Term(Role.OPERATION, word, operands)
        if self.in_pattern:
            role = Role.CONSTANT if word[0].isupper() else Role.VARIABLE
            self.names.setdefault(word, Term(role, word))
        return self.named(word)


def expand(text: str) -> list[str]:
    """`{a|b} {c|d}` gives `a c` and `b d`."""
    counts = {choices.count("|") + 1 for choices in CHOICE.findall(text)} or {1}
    if len(counts) > 1:
        raise RuleError("its braces hold different numbers of choices")
    return [
        CHOICE.sub(lambda choices: choices[1].split("|")[i].strip(), text)
        for i in range(counts.pop())
    ]


def statements(path: Path) -> Iterator[tuple[str, str]]:
    """Yields the place and the text of each rule. An indented line continues the one before."""
    source = re.sub(r"#.*", "", path.read_text(encoding="utf-8-sig"))
    for statement in re.finditer(r"^.*\S.*(\n[ \t].*)*", source, re.MULTILINE):
        line = source.count("\n", 0, statement.start()) + 1
        yield f"{path.name}:{line}", " ".join(statement[0].split())


def read_rules(paths: list[Path]) -> list[Rule]:
    """Each choice in braces becomes a Rule of its own, under the same name."""
    rules: list[Rule] = []
    for place, statement in (item for path in paths for item in statements(path)):
        head = HEAD.fullmatch(statement)
        if not head or head[1] not in LABELS:
            raise RuleError(f"{place}: a rule starts 'exact NAME:', 'real NAME:' or 'tested NAME:'")
        label, name, body = head.groups()
        try:
            if any(rule.name == name for rule in rules):
                raise RuleError("another rule has this name")
            rules += [Parser(text).rule(place, label, name, text) for text in expand(body.strip())]
        except RuleError as error:
            raise RuleError(f"{place}: {name}: {error}") from None
    return rules
