"""Removes the merge instructions of shaders, and checks what `--structurize` makes of them.

Hints go with their merge instructions, so each output is compared with that of the original less
those hints. It must be the same bytes, or else be valid and give the original's results in
`sinter verify`. Fails if one does not.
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
# The words of OpLoopMerge and OpSelectionMerge before their hints.
_MERGES = {246: 3, 247: 2}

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


def _write(path: Path, instructions: list[Words]) -> None:
    words = [word for each in instructions for word in each]
    path.write_bytes(struct.pack(f"<{len(words)}I", *words))


def _strip(source: Path, stripped: Path, hintless: Path, percent: int) -> bool:
    """Returns whether any merge instruction went."""
    chance = random.Random(source.name)
    header, *whole = _instructions(source)
    kept, plain = [header], [header]
    for each in whole:
        opcode = each[0] & 0xFFFF
        if opcode in _MERGES and chance.randrange(100) < percent:
            plain.append(((_MERGES[opcode] + 1) << 16 | opcode, *each[1:_MERGES[opcode]], 0))
        else:
            kept.append(each)
            plain.append(each)
    _write(stripped, kept)
    _write(hintless, plain)
    return len(kept) != len(plain)


def _body_size(path: Path) -> int:
    opcodes = [each[0] & 0xFFFF for each in _instructions(path)][1:]
    return len(opcodes) - opcodes.index(_OP_FUNCTION)


def _fault(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return result.stderr.strip() or "failed" if result.returncode else ""


def _validate(path: Path) -> str:
    return _fault("spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", path)


def _check(shader: Path, options: argparse.Namespace) -> tuple[str, str, list[int]]:
    """The outcome, any message, and the sizes from the original, without hints and stripped."""
    with tempfile.TemporaryDirectory() as folder:
        stripped, hintless, usual = (Path(folder, f"{name}.spv") for name in "abc")
        has_merges = _strip(shader, stripped, hintless, options.percent)
        fault = _fault(options.sinter, "opt", "--strict", shader, "-o", usual)
        if fault:
            return "refused with its merges too", fault, []
        if not has_merges:
            return "no merge removed", "", [_body_size(usual)] * 3
        fault = _fault(options.sinter, "opt", hintless, "-o", hintless) or _fault(
            options.sinter, "opt", "--structurize", stripped, "-o", stripped
        )
        if fault:
            return "error", fault, []
        sizes = [_body_size(path) for path in (usual, hintless, stripped)]
        if hintless.read_bytes() == stripped.read_bytes():
            return "identical", "", sizes
        fault = _validate(stripped)
        if fault:
            return "invalid", fault, sizes
        if options.no_verify:
            return "valid", "not verified", sizes
        verdict = verify(options.sinter, [shader], [stripped], ["--timeout", "15"])
        return verdict.outcome, "" if verdict.outcome == "same" else verdict.message, sizes


def _survey(folder: Path, options: argparse.Namespace) -> bool:
    shaders = sorted(folder.rglob("*.spv"))[:: options.every]
    outcomes: Counter[str] = Counter()
    totals = [0, 0, 0]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda shader: _check(shader, options), shaders)
        for shader, (outcome, message, sizes) in zip(shaders, results):
            outcomes[outcome] += 1
            for i, size in enumerate(sizes):
                totals[i] += size
            if message:
                print(f"{outcome}: {shader}: {message}", flush=True)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    print(f"{folder}: {counts}")
    print("instructions: {} from the originals, {} without hints, {} structurised".format(*totals))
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
