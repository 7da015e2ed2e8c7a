"""Removes the merge instructions of shaders, and checks what `--structurize` makes of them.

Each output must be valid, and must be the very output of the original, or else give the
original's results in `sinter verify`. Fails if one does not.
"""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.verify.shaders import make_parser, verify

_HEADER_WORDS = 5
_OP_FUNCTION = 54
_MERGES = (246, 247)

Words = tuple[int, ...]


def _instructions(path: Path) -> Iterator[Words]:
    """The header first."""
    data = path.read_bytes()
    words: Words = struct.unpack(f"<{len(data) // 4}I", data)
    yield words[:_HEADER_WORDS]
    at = _HEADER_WORDS
    while at < len(words):
        yield words[at:at + (words[at] >> 16)]
        at += words[at] >> 16


def _strip(source: Path, target: Path, percent: int) -> bool:
    """Returns whether any merge instruction went."""
    chance = random.Random(source.name)
    header, *whole = _instructions(source)
    kept = [
        each for each in whole
        if each[0] & 0xFFFF not in _MERGES or chance.randrange(100) >= percent
    ]
    words = [word for each in (header, *kept) for word in each]
    target.write_bytes(struct.pack(f"<{len(words)}I", *words))
    return len(kept) != len(whole)


def _body_size(path: Path) -> int:
    opcodes = [each[0] & 0xFFFF for each in _instructions(path)][1:]
    return len(opcodes) - opcodes.index(_OP_FUNCTION)


def _fault(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return result.stderr.strip() or "failed" if result.returncode else ""


def _validate(path: Path) -> str:
    return _fault("spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", path)


def _check(shader: Path, options: argparse.Namespace) -> tuple[str, str, int, int]:
    """The outcome, any message, and the instructions from the original and from the other."""
    with tempfile.TemporaryDirectory() as folder:
        stripped, usual, rebuilt = (Path(folder, f"{name}.spv") for name in "abc")
        has_merges = _strip(shader, stripped, options.percent)
        fault = _fault(options.sinter, "opt", "--strict", shader, "-o", usual)
        if fault:
            return "refused with its merges too", fault, 0, 0
        if not has_merges:
            return "no merge removed", "", _body_size(usual), _body_size(usual)
        fault = _fault(options.sinter, "opt", "--structurize", stripped, "-o", rebuilt)
        if fault:
            return "error", fault, 0, 0
        sizes = _body_size(usual), _body_size(rebuilt)
        if usual.read_bytes() == rebuilt.read_bytes():
            return "identical", "", *sizes
        fault = _validate(rebuilt)
        if fault:
            return "invalid", fault, *sizes
        if options.no_verify:
            return "valid", "", *sizes
        verdict = verify(options.sinter, [shader], [rebuilt])
        return verdict.outcome, "" if verdict.outcome == "same" else verdict.message, *sizes


def _survey(folder: Path, options: argparse.Namespace) -> bool:
    shaders = sorted(folder.rglob("*.spv"))[:: options.every]
    outcomes: Counter[str] = Counter()
    before = after = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda shader: _check(shader, options), shaders)
        for shader, (outcome, message, usual, rebuilt) in zip(shaders, results):
            outcomes[outcome] += 1
            before += usual
            after += rebuilt
            if message:
                print(f"{outcome}: {shader}: {message}", flush=True)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    print(f"{folder}: {counts}")
    print(f"instructions: {before} from the originals, {after} ({after / max(before, 1) - 1:+.2%})")
    return not {"different", "error", "invalid"} & outcomes.keys()


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--every", metavar="N", type=int, default=1, help="take every Nth only")
    parser.add_argument("--percent", type=int, default=100, help="of the merges to remove")
    parser.add_argument("--no-verify", action="store_true", help="only validate and count")
    options = parser.parse_args()
    passed = [_survey(folder, options) for folder in options.folders]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
