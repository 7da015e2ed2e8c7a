"""Checks that each folder includes, and calls, only what the architecture allows it to.

Usage: includes.py FILE...           with paths relative to the repository's root
       includes.py --symbols BUILD   for the objects in that build folder
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

_OPEN_TO_LIBRARY = ("support/", "grammar/", "sinter/result.hpp")
_FOR_STAGE = (*_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/", "rewrite/", "sinter/stage.hpp")
_FOR_PASSES = (*_FOR_STAGE, "stage/")

# The prefixes of the quoted includes that a folder may use, beside its own headers.
_ALLOWED = {
    "include/sinter": (),
    "src/support": ("sinter/result.hpp",),
    "src/grammar": _OPEN_TO_LIBRARY,
    "src/ir": (*_OPEN_TO_LIBRARY, "sinter/duty.hpp", "sinter/stage.hpp"),
    "src/spirv": (*_OPEN_TO_LIBRARY, "ir/", "sinter/sinter.hpp"),
    "src/avoid": (*_OPEN_TO_LIBRARY, "ir/"),
    "src/text": (*_OPEN_TO_LIBRARY, "ir/", "eval/"),
    "src/eval": (*_OPEN_TO_LIBRARY, "ir/"),
    "src/analysis": (*_OPEN_TO_LIBRARY, "ir/", "eval/"),
    "src/rewrite": (*_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/"),
    "src/stage": _FOR_STAGE,
    "src/reflect": (
        *_OPEN_TO_LIBRARY, "ir/", "eval/", "analysis/", "stage/variables.hpp", "stage/bindings.hpp",
        "sinter/reflection.hpp",
    ),
    "src/opt": _FOR_PASSES,
    "src/descriptors": (*_FOR_PASSES, "opt/"),
    "src/hlsl": (*_FOR_PASSES, "opt/", "descriptors/"),
    "src/transform": (*_FOR_PASSES, "opt/", "sinter/specialization.hpp"),
    "src/bake": (*_FOR_PASSES, "opt/", "transform/", "sinter/uniforms.hpp"),
    "src/preamble": (*_FOR_PASSES, "sinter/preamble.hpp"),
    "src/link": (*_FOR_PASSES, "sinter/link.hpp"),
    "src/lower": (*_FOR_PASSES, "descriptors/", "sinter/state.hpp", "sinter/bindings.hpp"),
    "src/pipeline": (
        *_FOR_PASSES, "spirv/", "text/", "opt/", "hlsl/", "transform/", "link/", "lower/",
        "avoid/", "bake/", "descriptors/", "preamble/", "reflect/", "sinter/",
    ),
    "src/api": (
        *_FOR_PASSES, "text/", "transform/", "lower/", "preamble/", "reflect/", "pipeline/",
        "bake/", "sinter/",
    ),
    "apps/platform": ("sinter/result.hpp",),
    "apps/glsl": ("sinter/", "platform/", "common/"),
    "apps/device": ("sinter/", "platform/"),
    "apps/verify": ("sinter/", "platform/", "device/"),
    "apps/stats": ("sinter/", "platform/", "device/", "verify/"),
    "apps/common": ("sinter/",),
    "apps/json": ("sinter/", "common/"),
    "apps/cli": (
        "sinter/", "platform/", "common/", "json/", "glsl/", "device/", "verify/", "stats/",
    ),
    "apps/dropin": (
        "sinter/", "cli/console.hpp", "cli/errors.hpp", "cli/files.hpp", "cli/numbers.hpp",
        "cli/plugins.hpp", "cli/sources.hpp", "cli/suggest.hpp", "cli/words.hpp", "common/",
        "platform/",
    ),
    "apps/glslc": (
        "sinter/", "cli/console.hpp", "cli/depfile.hpp", "cli/errors.hpp", "cli/files.hpp",
        "cli/glsl_plugin.hpp", "cli/numbers.hpp", "cli/sources.hpp", "common/", "glsl/",
        "platform/",
    ),
    "apps/layer": ("sinter/", "platform/", "common/", "json/"),
}

# System headers that the library uses only where they exist.
_OPTIONAL = ("emscripten/stack.h", "sys/mman.h", "xmmintrin.h")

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


def _may_call(folder: str, other: str) -> bool:
    """Only apps/ may call the C API, although the library shares its headers."""
    prefix = "sinter/" if other == "src/api" and folder.startswith("apps/") else None
    prefix = prefix or Path(other).name + "/"
    return folder == other or any(allowed.startswith(prefix) for allowed in _ALLOWED[folder])


def _objects(build: Path) -> Iterator[tuple[str, Path]]:
    """Each object of src/ and apps/ that has been built, with its folder."""
    for unit in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        path = Path(unit["directory"], unit["command"].split(" -o ")[1].split()[0])
        folder = "/".join(path.relative_to(build).parts[:2])
        # src/CMakeLists.txt builds support/ itself.
        folder = "src/support" if folder == "src/CMakeFiles" else folder
        if folder in _ALLOWED and path.suffix == ".o" and path.exists():
            yield folder, path


def _symbol_faults(build: Path) -> Iterator[str]:
    """An inline function in an allowed header can hide a call that the includes do not show."""
    homes: dict[str, str] = {}
    uses: set[tuple[str, str]] = set()
    for folder, path in _objects(build):
        listing = subprocess.check_output(["nm", "--extern-only", "--demangle", path], text=True)
        for kind, symbol in re.findall(r"^[0-9a-f ]+ ([UTDBR]) (.*)", listing, re.MULTILINE):
            if kind == "U":
                uses.add((folder, symbol))
            else:
                homes[symbol] = folder
    if not homes:
        yield f"{build} has no objects"
    for folder, symbol in sorted(uses):
        if symbol in homes and not _may_call(folder, homes[symbol]):
            yield f"{folder} may not call {symbol}, of {homes[symbol]}"


if __name__ == "__main__":
    if sys.argv[1] == "--symbols":
        faults = list(_symbol_faults(Path(sys.argv[2]).resolve()))
    else:
        faults = [fault for name in sys.argv[1:] for fault in _faults(Path(name))]
    sys.exit("\n".join(faults) or None)
