"""Lowers all of a sampler's state into every binding of each shader, and validates the result.

Fails if any is invalid.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tools.verify.shaders import Verdict, find_shaders, is_valid, make_parser, run

_FREE_SET = 31
_COMPARING = {"compareEnable": True, "compareOp": "LESS", "clampReference": True}


def _states(info: str) -> list[dict[str, Any]]:
    states: dict[tuple[int, int], dict[str, Any]] = {}
    for number, each in enumerate(json.loads(info)["bindings"]):
        kind, place = each["descriptorType"], {key: each[key] for key in ("set", "binding")}
        state = states.setdefault((each["set"], each["binding"]), place)
        if kind in ("COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE"):
            state["components"] = "R1GB"
        if kind in ("COMBINED_IMAGE_SAMPLER", "SAMPLER"):
            border = {"float32": [1, 0, 1, 1], "set": _FREE_SET, "binding": number}
            state.update(mipLodBias=number / 8, customBorderColor=border)
            state.update(magFilter="LINEAR", minFilter="LINEAR", mipmapMode="LINEAR")
    return [state for state in states.values() if len(state) > 2]


def _check(path: Path, options: argparse.Namespace) -> Verdict:
    info = run([options.sinter, "info", "--json", path])
    states = _states(info.stdout) if info.returncode == 0 else []
    if not states or not is_valid(path):
        return Verdict("left out", "")
    with tempfile.TemporaryDirectory() as name:
        file, out = Path(name, "state.json"), Path(name, "out.spv")
        levels = ["-O0", "-O"]
        while levels:
            file.write_text(json.dumps({"samplers": states}), encoding="utf-8")
            made = run([options.sinter, "opt", levels[0], path, "--state", file, "-o", out])
            # Only the refusal tells which samplers compare.
            if asked := re.search(r"samplers\[(\d+)\].* must be lowered too", made.stderr):
                states[int(asked[1])].update(_COMPARING)
            elif made.returncode != 0:
                return Verdict("refused" if "samplers[" in made.stderr else "error", made.stderr)
            elif not is_valid(out):
                return Verdict("error", f"it is invalid at {levels[0]}\n")
            else:
                levels.pop(0)
    return Verdict("valid, compares" if any("compareOp" in s for s in states) else "valid", "")


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--every", metavar="N", type=int, default=1, help="take every Nth only")
    options = parser.parse_args()
    paths = [path for folder in options.folders for path in find_shaders(folder)[:: options.every]]
    outcomes: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for path, verdict in zip(paths, pool.map(lambda path: _check(path, options), paths)):
            outcomes[verdict.outcome] += 1
            if verdict.message:
                print(f"{verdict.outcome}: {path}: {verdict.message}", end="", flush=True)
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return 1 if outcomes["error"] else 0


if __name__ == "__main__":
    sys.exit(main())
