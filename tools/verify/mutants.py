"""Measures how often `sinter verify` notices a shader with one thing changed.

Each mutant takes a shader at random from those that verify can run, however little of it that
covers, then a kind of change, then a place.
It must pass spirv-val, and be live: `spirv-opt -O` must not reduce it to the same code as the
original. Neither test involves Sinter, and every mutant that passes both is counted.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tools.verify.mutations import Assembly
from tools.verify.shaders import Verdict, find_shaders, make_parser, share, verify

_KINDS = ("operation", "operand", "constant")
_TRIES_PER_SHADER = 12
_SHADERS_PER_MUTANT = 100
_TARGET = 0.9


@dataclass(frozen=True)
class Trial:
    shader: Path
    kind: str
    change: str
    verdict: Verdict


def _tool(*command: str, stdin: bytes) -> bytes | None:
    result = subprocess.run([*command, "-"], input=stdin, capture_output=True, check=False)
    return result.stdout if result.returncode == 0 else None


def _is_valid(spirv: bytes) -> bool:
    command = ("spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout")
    return _tool(*command, stdin=spirv) is not None


def _reduce(spirv: bytes) -> bytes | None:
    command = ("spirv-opt", "--skip-validation", "--strip-debug", "-O", "--compact-ids", "-o", "-")
    return _tool(*command, stdin=spirv)


def _live_mutants(spirv: bytes, rng: random.Random) -> Iterator[tuple[str, str, bytes]]:
    text = (_tool("spirv-dis", "--raw-id", stdin=spirv) or b"").decode(errors="replace")
    version = f"spv1.{spirv[5]}"

    def assemble(source: str) -> bytes | None:
        command = ("spirv-as", "--preserve-numeric-ids", "--target-env", version, "-o", "-")
        return _tool(*command, stdin=source.encode())

    assembly = Assembly(text)
    reduced = _reduce(assemble(text) or b"")
    for _ in range(_TRIES_PER_SHADER if reduced else 0):
        kind = rng.choice(_KINDS)
        mutation = assembly.mutate(kind, rng)
        mutant = assemble(mutation[0]) if mutation else None
        if mutation and mutant and _is_valid(mutant) and _reduce(mutant) not in (None, reduced):
            yield kind, mutation[1], mutant


def _can_run(sinter: Path, shader: Path) -> bool:
    # A few runs are far cheaper, and usually enough to tell.
    efforts: list[list[str]] = [["--runs", "4"], []]
    attempts = (verify(sinter, [shader], [shader], flags) for flags in efforts)
    return any(verdict.coverage is not None for verdict in attempts)


def _try_mutant(number: int, shaders: list[Path], options: argparse.Namespace) -> Trial:
    rng = random.Random(f"{options.seed} {number}")
    for _ in range(_SHADERS_PER_MUTANT):
        shader = rng.choice(shaders)
        spirv = shader.read_bytes()
        if not _is_valid(spirv) or not _can_run(options.sinter, shader):
            continue
        for kind, change, mutant in _live_mutants(spirv, rng):
            path = options.keep / f"{number}.spv"
            path.write_bytes(mutant)
            return Trial(shader, kind, change, verify(options.sinter, [shader], [path]))
    raise SystemExit("found no shader that can be both verified and changed")


def _measure(options: argparse.Namespace) -> float:
    shaders = [path for folder in options.folders for path in find_shaders(folder)]
    made: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        trials = pool.map(lambda n: _try_mutant(n, shaders, options), range(options.count))
        for number, trial in enumerate(trials):
            folder = next(f for f in options.folders if trial.shader.is_relative_to(f))
            groups = ("all", trial.kind, str(folder))
            made.update(groups)
            if trial.verdict.outcome == "different":
                caught.update(groups)
            else:
                missed = f"{trial.verdict.outcome}: mutant {number}: {trial.shader}: {trial.change}"
                print(missed, flush=True)
    print("\ncaught")
    for group in (*_KINDS, *map(str, options.folders), "all"):
        print(f"  {group}: {share(caught[group], made[group])}")
    return caught["all"] / max(made["all"], 1)


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--count", type=int, default=200, help="mutants to make (default 200)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the mutants here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        options.keep.mkdir(parents=True, exist_ok=True)
        return 0 if _measure(options) >= _TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
