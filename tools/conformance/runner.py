"""Running a program with some Vulkan layers above a driver. OpenGL goes through Zink."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

SINTER = "VK_LAYER_SINTER_compiler"
LACKING = "VK_LAYER_SINTER_lacking"
TIMER = "VK_LAYER_SINTER_timer"
VALIDATION = "VK_LAYER_KHRONOS_validation"

# LLVM takes minutes over some of the tessellation tests.
_TIMEOUT_SECONDS = 3600
_MESSAGE_ID = re.compile(r"Validation (?:Error|Warning): \[ (\S+) \]")
_VALIDATION = {"debug_action": "VK_DBG_LAYER_ACTION_LOG_MSG", "report_flags": "error,warn",
               "log_filename": "validation.log"}
_SYNCHRONIZATION = {"enables": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
                    "report_flags": "error,warn,info", "log_filename": "stdout"}
_SYNCHRONIZATION_IS_ON = re.compile(r"Enables:.*SYNCHRONIZATION", re.IGNORECASE)

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Setup:
    """Layers, from the program down, and the settings of Sinter's."""

    layers: tuple[str, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)

    def above(self, layer: str) -> "Setup":
        return Setup((*self.layers, layer), self.settings)


OFF = Setup()
DEFAULT = Setup((SINTER,))
# Baking lies below all that the layer does by default, so this checks both.
BAKED = Setup((SINTER,), {"SINTER_BAKE": "always"})
EXACT = Setup((SINTER,), {"SINTER_EXACT": "1"})
LOWERED = Setup((SINTER,), {"SINTER_LOWER": "blend,logic-op,clip,cull"})
MISSING = Setup((SINTER,), {"SINTER_LOWER": "missing"})


@dataclass(frozen=True)
class Run:
    status: int
    stdout: bytes
    stderr: str
    # From the report: how many pipelines there were, were compiled, linked, cached and had each
    # lowering, and how many variants were baked.
    pipelines: Counter[str]
    reasons: set[str]
    # The ids of the validation layer's messages.
    messages: set[str]


@dataclass(frozen=True)
class Runner:
    driver: Path
    # The folder of each layer's manifest.
    layer_folders: Mapping[str, Path]
    # Its messages then go to stdout, where all of a program's processes can add to them.
    checks_synchronization: bool = False

    def run(self, command: Command, setup: Setup, extra: Mapping[str, str] | None = None) -> Run:
        with tempfile.TemporaryDirectory() as name:
            home = Path(name)
            environment = self.environment(setup, home) | dict(extra or {})
            try:
                done = subprocess.run(command, env=environment, cwd=home, capture_output=True,
                                      timeout=_TIMEOUT_SECONDS, check=False)
            except subprocess.TimeoutExpired as late:
                done = subprocess.CompletedProcess(command, -1, late.stdout or b"", b"timed out")
            log = _read(home / "validation.log")
            has_started = (home / "validation.log").exists()
            if self.checks_synchronization:
                log = done.stdout.decode(errors="replace")
                has_started = _SYNCHRONIZATION_IS_ON.search(log) is not None
            # A test may be skipped before it starts Vulkan, but then there is no report either.
            if VALIDATION in setup.layers and (home / "report.jsonl").exists() and not has_started:
                raise SystemExit(f"the validation layer did not start: {done.stderr!r}")
            return Run(done.returncode, done.stdout, done.stderr.decode(errors="replace"),
                       *_summarise(_read(home / "report.jsonl")), set(_MESSAGE_ID.findall(log)))

    def environment(self, setup: Setup, home: Path) -> dict[str, str]:
        """The program's own files, and those of the layers, all go in `home`."""
        settings = _VALIDATION | (_SYNCHRONIZATION if self.checks_synchronization else {})
        (home / "vk_layer_settings.txt").write_text(
            "".join(f"khronos_validation.{key} = {value}\n" for key, value in settings.items()))
        # A driver or validation layer outside the system's folders needs the libraries beside it.
        prefixes = (self.driver.parents[3], self.layer_folders[VALIDATION].parents[2])
        return {
            "PATH": os.environ["PATH"] + ":/usr/games",
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "LD_LIBRARY_PATH": ":".join(f"{each}/lib" for each in prefixes if each != Path("/usr")),
            "VK_ICD_FILENAMES": str(self.driver),
            # Some loaders order layers by their folders, and some by their names in the list.
            "VK_LAYER_PATH": ":".join(str(self.layer_folders[layer]) for layer in setup.layers),
            "VK_INSTANCE_LAYERS": ":".join(setup.layers),
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "GALLIUM_DRIVER": "zink",
            "LP_NUM_THREADS": "1",
            "MESA_SHADER_CACHE_DISABLE": "true",
            "SINTER_REPORT": str(home / "report.jsonl"),
            **setup.settings,
        }


def _read(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def _summarise(report: str) -> tuple[Counter[str], set[str]]:
    counts: Counter[str] = Counter()
    reasons = set()
    for line in map(json.loads, report.splitlines()):
        if "words" in line:
            counts[f"variants {line['result']}"] += 1
            continue
        counts.update(["pipelines", line["result"], *line["lowered"]])
        if "cache" in line:
            counts["cached"] += 1
        if line["linked"]:
            counts["linked"] += 1
        if "reason" in line:
            reasons.add(line["reason"])
    return counts, reasons
