"""What a check is, and the journal of verdicts from which a run resumes."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools.conformance.runner import OFF, VALIDATION, Run, Setup

FAILED = "failed"


@dataclass
class Verdict:
    # How many tests had each outcome: "pass", FAILED, or what happens without the layer too.
    outcomes: dict[str, int] = field(default_factory=dict)
    detail: str = ""
    pipelines: dict[str, int] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)

    @staticmethod
    def of(run: Run, outcome: str, detail: str = "") -> "Verdict":
        return Verdict({outcome: 1}, detail, dict(run.pipelines), sorted(run.reasons))

    def __add__(self, other: "Verdict") -> "Verdict":
        return Verdict(dict(Counter(self.outcomes) + Counter(other.outcomes)),
                       "; ".join(filter(None, (self.detail, other.detail))),
                       dict(Counter(self.pipelines) + Counter(other.pipelines)),
                       self.reasons + other.reasons)


@dataclass(frozen=True)
class Check:
    group: str
    name: str
    judge: Callable[[], Verdict]


def judge_messages(run: Callable[[Setup], Run], setup: Setup) -> Verdict:
    """The program's own messages do not count: those without the layer, and those that the
    validation layer gives from above it, where another offer sends the program down other paths."""
    on = run(setup.above(VALIDATION))
    added = on.messages
    for baseline in (OFF.above(VALIDATION), Setup((VALIDATION, *setup.layers), setup.settings)):
        if added:
            added = added - run(baseline).messages
    if added:
        return Verdict.of(on, FAILED, "adds " + ", ".join(sorted(added)))
    if on.status < 0 and run(OFF.above(VALIDATION)).status >= 0:
        return Verdict.of(on, FAILED, f"status {on.status}: {on.stderr[-200:]}")
    return Verdict.of(on, "pass")


class Journal:
    """One JSON line for each verdict. A failed check is always run again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._verdicts: dict[tuple[str, str], Verdict] = {}
        # The last line is whole only if it was ended.
        lines = (path.read_text() if path.exists() else "").split("\n")[:-1]
        path.write_text("".join(line + "\n" for line in lines))
        for entry in map(json.loads, lines):
            self._verdicts[entry["group"], entry["name"]] = Verdict(**entry["verdict"])

    def is_settled(self, check: Check) -> bool:
        return (check.group, check.name) in self._verdicts and FAILED not in self[check].outcomes

    def __getitem__(self, check: Check) -> Verdict:
        return self._verdicts[check.group, check.name]

    def __setitem__(self, check: Check, verdict: Verdict) -> None:
        self._verdicts[check.group, check.name] = verdict
        entry = {"group": check.group, "name": check.name, "verdict": asdict(verdict)}
        with self._path.open("a") as file:
            file.write(json.dumps(entry) + "\n")


def print_summary(group: str, verdicts: dict[str, Verdict]) -> bool:
    """Returns whether the group passed."""
    total = sum(verdicts.values(), Verdict())
    outcomes, pipelines = Counter(total.outcomes), Counter(total.pipelines)
    for title, counts in ((group, outcomes), ("  report", pipelines)):
        print(f"{title}: " + ", ".join(f"{count} {what}" for what, count in counts.most_common()))
    for reason, _ in Counter(total.reasons).most_common(5):
        print(f"  unchanged or not linked: {reason}")
    for name, verdict in verdicts.items():
        if verdict.detail:
            print(f"  {name}: {'FAILED: ' if FAILED in verdict.outcomes else ''}{verdict.detail}")
    is_compiled = pipelines["compiled"] >= 0.99 * max(pipelines["pipelines"], 1)
    if not is_compiled:
        print("  failed: fewer than 99% of pipelines were compiled")
    return is_compiled and outcomes[FAILED] == 0
