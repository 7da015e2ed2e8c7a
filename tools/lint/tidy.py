"""Runs clang-tidy on C++ sources, taking those of one target together.

Most of its time goes in the standard library's headers, which it then reads once for them all.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Clang reports what libstdc++ 12 itself uses of deprecated functions; the build catches the rest.
_FOR_CLANG = (
    "-fno-caret-diagnostics",
    "-Wno-deprecated-declarations",
    "-Wno-ignored-optimization-argument",
    "-Wno-unknown-warning-option",
    "-Wno-unused-command-line-argument",
)

_CUSTOM_CHECKS = ("--experimental-custom-checks", "--config-file=tools/lint/order.yaml")

# A target's folder of objects, and its flags.
Unit = tuple[str, tuple[str, ...]]


def _sources_in(compiled: Path) -> list[Path]:
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in re.findall(r'#include "(.*)"', compiled.read_text())]


def _find_units(build: Path, wanted: set[Path]) -> dict[Unit, list[Path]]:
    """Sources keep the build's order, on which a unity build may depend."""
    units: dict[Unit, list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # Clang cannot read GCC's precompiled header.
        words = shlex.split(entry["command"])
        if "-Winvalid-pch" in words:
            at = words.index("-Winvalid-pch")
            del words[at:at + 3]
        output = words.index("-o")
        unit = words[output + 1].partition(".dir/")[0], tuple(words[1:output])
        units[unit] += [path for path in _sources_in(Path(entry["file"])) if path in wanted]
    return {unit: sources for unit, sources in units.items() if sources}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang-tidy", required=True, help="the program")
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--jobs", type=int, default=1, help="targets to check at once")
    parser.add_argument("sources", type=Path, nargs="+", help="relative to the repository's root")
    options = parser.parse_args()
    wanted = {path.absolute() for path in options.sources}
    units = _find_units(options.build, wanted)
    ours = f"--header-filter=^{re.escape(str(Path.cwd()))}/(include|src|apps|bench|tests)/"
    usage = subprocess.check_output([options.clang_tidy, "--help"], text=True)

    def passes(unit: Unit) -> bool:
        *others, last = units[unit]
        command = [options.clang_tidy, "--quiet", ours, last, "--", *unit[1], *_FOR_CLANG]
        if _CUSTOM_CHECKS[0] in usage and unit[0].startswith("src/"):
            command[1:1] = _CUSTOM_CHECKS
        command += [word for source in others for word in ("-include", source)]
        return subprocess.run(command, check=False).returncode == 0

    unbuilt = wanted.difference(*units.values())
    for path in sorted(unbuilt):
        print(f"{path}: no target compiles it", file=sys.stderr)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(pool.map(passes, sorted(units, key=lambda unit: -len(units[unit]))))
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main())
