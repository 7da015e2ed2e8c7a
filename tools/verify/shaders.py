"""Finding shaders, and running `sinter verify` on them."""

import argparse
import re
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

VERTEX, FRAGMENT, COMPUTE = 0, 4, 5

_MAGIC = 0x07230203
_HEADER_WORDS = 5
_OP_ENTRY_POINT = 15
_OUTCOMES = {0: "same", 2: "different", 3: "inconclusive"}


@dataclass(frozen=True)
class Verdict:
    outcome: str
    message: str

    @property
    def coverage(self) -> int | None:
        """The percentage of BEFORE that conclusive runs covered, if the verdict gives one."""
        found = re.search(r"covered (\d+)% of the code", self.message)
        return int(found[1]) if found else None


def execution_model(path: Path) -> int | None:
    """That of the first entry point."""
    data = path.read_bytes()
    words: tuple[int, ...] = struct.unpack_from(f"<{len(data) // 4}I", data)
    at = _HEADER_WORDS
    while at + 1 < len(words) and words[0] == _MAGIC and words[at] >> 16:
        if words[at] & 0xFFFF == _OP_ENTRY_POINT:
            return words[at + 1]
        at += words[at] >> 16
    return None


def find_shaders(folder: Path, models: Sequence[int] = (VERTEX, FRAGMENT, COMPUTE)) -> list[Path]:
    found = [path for path in sorted(folder.rglob("*.spv")) if execution_model(path) in models]
    if not found:
        raise SystemExit(f"{folder} holds no vertex, fragment or compute shader")
    return found


def run(command: list[str | Path]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def is_valid(path: Path) -> bool:
    command: list[str | Path] = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout"]
    return run([*command, path]).returncode == 0


def verify(
    sinter: Path, before: Sequence[Path], after: Sequence[Path] = (), flags: Sequence[str] = ()
) -> Verdict:
    command: list[str | Path] = [sinter, "verify", *flags, *(path.absolute() for path in before)]
    if after:
        command += ["--against", *(path.absolute() for path in after)]
    result = run(command)
    outcome = _OUTCOMES.get(result.returncode, "error")
    if outcome == "error":
        return Verdict(outcome, result.stderr.strip() or f"status {result.returncode}")
    return Verdict(outcome, result.stdout.splitlines()[-1].removeprefix(f"{outcome}: "))


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", metavar="DIR", nargs="+", type=Path, help="holds .spv files")
    parser.add_argument("--sinter", type=Path, required=True, help="the program")
    parser.add_argument("--jobs", type=int, default=1, help="shaders to run at once")
    return parser


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"
