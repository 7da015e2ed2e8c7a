"""Proves rules with Z3, and holds the inexact ones to the float contract on special values.

A counterexample, a time-out or an error fails.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path

from .checks import load
from .contract import find_breach
from .obligations import queries
from .operations import BOOL, FLOAT, INT
from .shapes import Instance, Typing
from .syntax import Role, RuleError

CHECK = "(check-sat-using (then simplify propagate-values solve-eqs simplify default))"


def z3(script: str, seconds: float) -> str:
    command = ["z3", "-in", f"-t:{seconds * 1000:.0f}"]
    return subprocess.run(command, input=script, capture_output=True, text=True).stdout


def describe(instance: Instance) -> str:
    kinds = {BOOL: "bool", INT: "int", FLOAT: "float"}
    return ", ".join(
        f"{term.text} is {kinds[shape.kind]}{shape.width if shape.kind != BOOL else ''}"
        for term, shape in instance.items() if term.role in (Role.VARIABLE, Role.CONSTANT)
    )


def prove(seconds: float, choices: list[Typing]) -> tuple[int, str]:
    """Returns the number of queries, and what went wrong, if anything did."""
    asked = {query: (typing.rule, instance)
             for typing in choices for query, instance in queries(typing).items()}
    output = z3("".join(f"(push)\n{query}\n{CHECK}\n(pop)\n" for query in asked), seconds)
    answers = output.splitlines()
    if answers == ["unsat"] * len(asked):
        return len(asked), ""
    rule, problem = choices[0].rule, f"Z3 failed: {output}"
    for (query, (rule, instance)), answer in zip(asked.items(), answers):
        if answer == "sat":
            model = z3(f"{query}\n{CHECK}\n(get-model)", seconds).removeprefix("sat")
            problem = f"counterexample where {describe(instance)}:{model}"
        elif answer in ("unknown", "timeout"):
            problem = f"time-out where {describe(instance)}"
        if answer != "unsat":
            break
    return len(asked), str(rule.error(f"{rule.text}\n  {problem}"))


def check(seconds: float, choices: list[Typing]) -> tuple[int, str]:
    """As `prove`, by all the means that the label calls for. A rule's choices share one Z3."""
    label = choices[0].rule.label
    count, problem = (0, "") if label == "tested" else prove(seconds, choices)
    for typing in choices:
        if not problem and label != "exact" and (breach := find_breach(typing)):
            problem = str(typing.rule.error(f"{typing.rule.text}\n  {breach}"))
    return count, problem


def main() -> None:
    parser = argparse.ArgumentParser("./dev prove", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="RULES")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each query")
    arguments = parser.parse_args()

    typings = load(arguments.files)
    rules = [list(choices) for _, choices in groupby(typings, lambda typing: typing.rule.name)]
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(partial(check, arguments.timeout), rules))
    if problems := [problem for _, problem in results if problem]:
        sys.exit("\n".join(problems))
    labels = Counter({typing.rule.name: typing.rule.label for typing in typings}.values())
    print(f"Proved {labels['exact']} exact and {labels['real']} real-number rules in "
          f"{sum(count for count, _ in results)} queries; {labels['tested']} are only tested. "
          f"The {labels['real'] + labels['tested']} inexact ones keep the float contract.")


if __name__ == "__main__":
    try:
        main()
    except RuleError as error:
        sys.exit(str(error))
