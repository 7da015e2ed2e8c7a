"""Dolphin and Chromium on SwiftShader, which has no dual sources or logic ops, with the layer
offering what is missing. Their pictures must be those of a driver that lacks nothing."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tools.conformance.checks import FAILED, Check, Verdict, judge_messages
from tools.conformance.dolphin_log import make_log
from tools.conformance.pictures import Tolerance, frames_of
from tools.conformance.runner import LOWERED, MISSING, OFF, Run, Runner, Setup

_DOLPHIN_INI = """\
[Analytics]
Enabled = False
PermissionAsked = True
[Core]
CPUThread = False
[FifoPlayer]
LoopReplay = False
[Movie]
DumpFrames = True
"""
_CHROMIUM = (
    "chromium", "--headless", "--no-first-run", "--window-size=400,320",
    "--use-gl=angle", "--use-angle=vulkan", "--enable-gpu", "--ignore-gpu-blocklist",
    "--disable-gpu-watchdog", "--enable-webgl-draft-extensions",
    # The layers write files, and Chromium refuses to run as root with any sandbox.
    "--no-sandbox" if os.geteuid() == 0 else "--disable-gpu-sandbox",
    # It opens one local file, and can reach nothing else.
    "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
)

# Runs a program, which may write in a folder. Gives the PNG file of its picture.
Draw = Callable[[Runner, Setup, Path], tuple[Run, Path]]


def _dolphin(runner: Runner, setup: Setup, folder: Path) -> tuple[Run, Path]:
    (folder / "Config").mkdir()
    (folder / "Config/Dolphin.ini").write_text(_DOLPHIN_INI)
    (folder / "Config/GFX.ini").write_text("[Settings]\nDumpFramesAsImages = True\n")
    (folder / "blend.dff").write_bytes(make_log())
    run = runner.run(["dolphin-emu-nogui", "--platform", "headless", "--video_backend", "Vulkan",
                      "--user", folder, "--exec", folder / "blend.dff"], setup)
    return run, folder / "Dump/Frames/framedump_2.png"


def _chromium(fragment: str, runner: Runner, setup: Setup, folder: Path) -> tuple[Run, Path]:
    picture = folder / "page.png"
    page = Path(__file__).absolute().with_name("webgl.html").as_uri()
    run = runner.run([*_CHROMIUM, f"--user-data-dir={folder}", f"--screenshot={picture}",
                      page + fragment], setup)
    return run, picture


@dataclass(frozen=True)
class _Scene:
    draw: Draw
    # What the report must show to be lowered.
    lowerings: tuple[str, ...]
    setup: Setup = MISSING


# The two drivers cover some pixels at edges differently, and round interpolated colours
# differently, which a logic op or a narrow format magnifies.
_TOLERANCE = Tolerance(16, 0.003)
_SCENES = {
    "Dolphin": _Scene(_dolphin, ("blend", "logic-op")),
    "WebGL": _Scene(partial(_chromium, ""), ("blend",)),
    "WebGL, multisampled": _Scene(partial(_chromium, "#aa"), ("blend",)),
    # Chromium's layouts use every set, and the page blends into a 3D image.
    "WebGL, with all blending lowered": _Scene(partial(_chromium, ""), ("blend",), LOWERED),
}


def _picture(scene: _Scene, runner: Runner, setup: Setup) -> tuple[Run, bytes]:
    """It is empty if the program made none."""
    with tempfile.TemporaryDirectory() as folder:
        run, png = scene.draw(runner, setup, Path(folder))
        if not png.exists():
            return run, b""
        return run, b"".join(frames_of(subprocess.check_output(["pngtopnm", png])))


@dataclass(frozen=True)
class Programs:
    native: Runner
    swiftshader: Runner

    def checks(self) -> Iterator[Check]:
        for name, scene in _SCENES.items():
            yield Check("programs on SwiftShader", name, partial(self._compare, scene))
            yield Check("programs on SwiftShader, validated", name, partial(self._validate, scene))

    def _compare(self, scene: _Scene) -> Verdict:
        on, actual = _picture(scene, self.swiftshader, scene.setup)
        _, expected = _picture(scene, self.native, OFF)
        _, unaided = _picture(scene, self.swiftshader, OFF)
        if not expected or not len(actual) == len(unaided) == len(expected):
            return Verdict.of(on, FAILED, f"a picture is missing: {on.stderr[-200:]}")
        if on.pipelines["compiled"] != on.pipelines["pipelines"]:
            return Verdict.of(on, FAILED, "some pipelines were not compiled")
        for lowering in scene.lowerings:
            if on.pipelines[lowering] == 0:
                return Verdict.of(on, FAILED, f"no pipeline had {lowering} lowered")
        share, _ = _TOLERANCE.measure(actual, expected)
        control, _ = _TOLERANCE.measure(unaided, expected)
        # A tolerance that SwiftShader meets by itself would show nothing.
        passes = share <= _TOLERANCE.share < control
        return Verdict.of(on, "pass" if passes else FAILED,
                          f"{share:.3%} of channels differ by more than {_TOLERANCE.steps}, "
                          f"and {control:.3%} without the layer")

    def _validate(self, scene: _Scene) -> Verdict:
        runner = replace(self.swiftshader, checks_synchronization=True)
        return judge_messages(lambda setup: _picture(scene, runner, setup)[0], scene.setup)
