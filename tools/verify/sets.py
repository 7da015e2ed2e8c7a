"""Runs `sinter verify` on the shaders in some folders. Fails if any differs, or gives an error."""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.verify.shaders import FRAGMENT, VERTEX, Verdict, find_shaders, make_parser, share, verify


def find_pipelines(folder: Path) -> list[list[Path]]:
    groups: dict[Path, list[Path]] = defaultdict(list)
    for path in find_shaders(folder, range(VERTEX, FRAGMENT + 1)):
        groups[path.with_suffix("").with_suffix("")].append(path)
    return [stages for stages in groups.values() if len(stages) > 1]


def _survey(folder: Path, options: argparse.Namespace) -> bool:
    if options.pipelines:
        programs = find_pipelines(folder)[:: options.every]
    else:
        programs = [[path] for path in find_shaders(folder)][:: options.every]

    def run(stages: list[Path]) -> Verdict:
        if options.against is None:
            return verify(options.sinter, stages)
        others = [options.against / path.relative_to(folder) for path in stages]
        return verify(options.sinter, stages, others)

    outcomes: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    coverages: list[int] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for stages, verdict in zip(programs, pool.map(run, programs)):
            outcomes[verdict.outcome] += 1
            if verdict.coverage is not None:
                coverages.append(verdict.coverage)
            if verdict.outcome == "inconclusive":
                reasons[verdict.message.split(": ")[0]] += 1
            if verdict.outcome != "same":
                print(f"{verdict.outcome}: {stages[0]}: {verdict.message}", flush=True)

    conclusive = outcomes["same"] + outcomes["different"]
    print(f"\n{folder}: {share(conclusive, len(programs))} conclusive")
    for outcome in ("same", "different", "error", "inconclusive"):
        print(f"{outcomes[outcome]:6} {outcome}")
    for reason, count in reasons.most_common():
        print(f"{count:10} {reason}")
    print(
        f"mean coverage: {sum(coverages) / max(len(coverages), 1):.1f}% of the {len(coverages)} "
        f"that have a figure; {sum(coverages) / max(len(programs), 1):.1f}% with the rest as 0",
        flush=True,
    )
    return outcomes["different"] + outcomes["error"] == 0


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--every", metavar="N", type=int, default=1, help="take every Nth only")
    parser.add_argument(
        "--pipelines", action="store_true", help="run NAME.STAGE.spv files of one NAME together"
    )
    parser.add_argument(
        "--against", metavar="DIR", type=Path, help="compare with these files, not Sinter's output"
    )
    options = parser.parse_args()
    passed = [_survey(folder, options) for folder in options.folders]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
