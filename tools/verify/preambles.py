"""Hoists a preamble from each pipeline in some folders, and checks the result in both forms.

Fails if any differs or is invalid.
"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.verify.sets import find_pipelines
from tools.verify.shaders import (
    COMPUTE, Verdict, execution_model, is_valid, make_parser, run, verify
)

_FORMS: dict[str, list[str]] = {"compute": [], "cpu": ["--preamble-cpu"]}


def _check(stages: list[Path], form: str, options: argparse.Namespace) -> Verdict:
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        verb = "link" if len(stages) > 1 else "opt"
        command: list[str | Path] = [options.sinter, verb, *stages, "-o", out]
        command.append("--strict")
        if not all(map(is_valid, stages)):
            return Verdict("left out", "spirv-val refuses the input")
        plain = run(command)
        if plain.returncode != 0:
            return Verdict("left out", plain.stderr.strip())
        made = run([*command, "--preamble", options.binding, *_FORMS[form]])
        if made.returncode != 0:
            return Verdict("error", made.stderr.strip())
        if not any(out.glob("*.preamble.spv")):
            return Verdict("no preamble", "")
        for path in sorted(out.iterdir()):
            if not is_valid(path):
                return Verdict("error", f"{path.name} is invalid")
        flags = ["--preamble-form", form, "--runs", str(options.runs)]
        return verify(options.sinter, stages, [out / path.name for path in stages], flags)


def _survey(folder: Path, form: str, options: argparse.Namespace) -> bool:
    kernels = [[p] for p in sorted(folder.rglob("*.spv")) if execution_model(p) == COMPUTE]
    programs = (find_pipelines(folder) + kernels)[:: options.every]
    outcomes: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = pool.map(lambda stages: _check(stages, form, options), programs)
        for stages, verdict in zip(programs, verdicts):
            outcomes[verdict.outcome] += 1
            if verdict.outcome not in ("same", "no preamble"):
                print(f"{verdict.outcome}: {stages[0]}: {verdict.message}", flush=True)
    print(f"\n{folder}, {form} form: {len(programs)} pipelines")
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}", flush=True)
    return outcomes["different"] + outcomes["error"] == 0


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--every", metavar="N", type=int, default=1, help="take every Nth only")
    parser.add_argument("--runs", metavar="N", type=int, default=8, help="sets of data to try")
    parser.add_argument("--binding", metavar="SET:BINDING", default="0:60", help="a free one")
    options = parser.parse_args()
    passed = [_survey(folder, form, options) for folder in options.folders for form in _FORMS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
