"""Checks that each folder includes only what the architecture allows it to.

Usage: includes.py FILE..., with paths relative to the repository's root.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

_OPEN_TO_LIBRARY = ("support/", "grammar/", "sinter/result.hpp")
_FOR_PASSES = (*_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/", "rewrite/")

# The prefixes of the quoted includes that a folder may use, beside its own headers.
_ALLOWED = {
    "include/sinter": (),
    "src/support": ("sinter/result.hpp",),
    "src/grammar": _OPEN_TO_LIBRARY,
    "src/ir": _OPEN_TO_LIBRARY,
    "src/spirv": (*_OPEN_TO_LIBRARY, "ir/", "sinter/sinter.hpp"),
    "src/text": (*_OPEN_TO_LIBRARY, "ir/"),
    "src/eval": (*_OPEN_TO_LIBRARY, "ir/"),
    "src/analysis": (*_OPEN_TO_LIBRARY, "ir/", "eval/"),
    "src/rewrite": (*_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/", "sinter/stage.hpp"),
    "src/reflect": (*_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/", "sinter/reflection.hpp"),
    "src/opt": _FOR_PASSES,
    "src/hlsl": (*_FOR_PASSES, "opt/"),
    "src/transform": (*_FOR_PASSES, "opt/", "sinter/specialization.hpp"),
    "src/preamble": (*_FOR_PASSES, "sinter/preamble.hpp"),
    "src/link": (*_FOR_PASSES, "sinter/link.hpp"),
    "src/lower": (*_FOR_PASSES, "sinter/state.hpp"),
    "src/pipeline": (
        *_FOR_PASSES, "spirv/", "text/", "opt/", "hlsl/", "transform/", "link/", "lower/",
        "preamble/", "reflect/", "sinter/",
    ),
    "src/api": (
        *_FOR_PASSES, "text/", "transform/", "lower/", "preamble/", "reflect/", "pipeline/",
        "sinter/",
    ),
    "apps/glsl": ("sinter/",),
    "apps/device": ("sinter/",),
    "apps/cli": ("sinter/", "glsl/", "device/"),
    "apps/dropin": (
        "sinter/", "cli/console.hpp", "cli/errors.hpp", "cli/files.hpp", "cli/numbers.hpp",
        "cli/suggest.hpp", "cli/words.hpp",
    ),
    "apps/layer": ("sinter/",),
}

# System headers that the library uses only where they exist.
_OPTIONAL = ("sys/mman.h",)

_INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.*?)[>"]')


def _is_allowed(folder: str, quote: str, header: str) -> bool:
    if quote == "<":
        # The library needs the standard library alone, whose headers are single words.
        is_internal = (Path("src") / header).exists()
        is_standard = header.isidentifier() or header in _OPTIONAL
        return not is_internal if folder.startswith("apps/") else is_standard
    own = Path(folder).name + "/"
    return ".." not in header and header.startswith((own, *_ALLOWED[folder]))


def _faults(path: Path) -> Iterator[str]:
    folder = "/".join(path.parts[:2])
    if folder not in _ALLOWED:
        yield f"{path}: {folder} has no entry in tools/lint/includes.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = _INCLUDE.match(line)
        if match and not _is_allowed(folder, match[1], match[2]):
            yield f"{path}:{number}: {folder} may not include {match[2]}"


if __name__ == "__main__":
    faults = [fault for name in sys.argv[1:] for fault in _faults(Path(name))]
    sys.exit("\n".join(faults) or None)
