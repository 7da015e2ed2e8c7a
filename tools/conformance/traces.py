"""Recording Neverball and glmark2, and replaying them with and without the layer."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from tools.conformance.checks import FAILED, Check, Verdict, judge_messages
from tools.conformance.pictures import Tolerance, frames_of
from tools.conformance.runner import BAKED, DEFAULT, EXACT, LOWERED, OFF, TIMER, Run, Runner, Setup

_WIDTH, _HEIGHT = 400, 300
_MOST_FRAMES = 60
_NEVERBALL_FRAMES = 30
_NEVERBALL_DEMO = "/usr/share/games/neverball/gui/demo1.nbr"
_SCENES = ("build", "texture", "shading:shading=phong", "bump:bump-render=normals", "effect2d",
           "pulsar:light=true:texture=true", "desktop:effect=blur", "desktop:effect=shadow",
           "ideas", "jellyfish", "terrain", "shadow", "refract", "conditionals", "function", "loop")
_SAMPLED_SCENES = ("jellyfish", "desktop:effect=shadow")

_TIMING_ROUNDS = 25
_MOST_TIME = 1.10
_NANOSECONDS = re.compile(r"creation nanoseconds: (\d+)")

_COMPARISONS = {
    "exact": (EXACT, Tolerance(0, 0)),
    "baked": (BAKED, Tolerance(1, 0.001)),
    "lowered": (LOWERED, Tolerance(4, 0.001)),
}


@contextmanager
def x_display() -> Iterator[str]:
    """Starts an X server of its own, and gives its name."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout is not None
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def _frame_count(trace: Path) -> int:
    if not trace.exists():
        return 0
    return int(json.loads(subprocess.check_output(["apitrace", "info", trace]))["FramesCount"])


@dataclass(frozen=True)
class Traces:
    runner: Runner
    folder: Path
    display: str
    sample: bool

    def picture_checks(self) -> Iterator[Check]:
        for trace in self._record():
            for title, (setup, tolerance) in _COMPARISONS.items():
                yield Check("traces", f"{trace.stem}, {title}",
                            partial(self._compare, trace, setup, tolerance))
            yield Check("traces", f"{trace.stem}, from the cache", partial(self._cached, trace))
            for title, setup in (("baked", BAKED), ("lowered", LOWERED)):
                yield Check("traces, validated", f"{trace.stem}, {title}",
                            partial(judge_messages, partial(self._replay, trace), setup))

    def time_checks(self) -> Iterator[Check]:
        for trace in self._record():
            yield Check("creation time", trace.stem, partial(self._time, trace))

    def _record(self) -> list[Path]:
        glmark2 = ["glmark2", "--size", f"{_WIDTH}x{_HEIGHT}"]
        for scene in _SAMPLED_SCENES if self.sample else _SCENES:
            glmark2 += ["--benchmark", f"{scene}:nframes=3"]
        traces = [self.folder / "glmark2.trace", self.folder / "neverball.trace"]
        if not traces[0].exists():
            self._trace(traces[0], glmark2)
        if self.sample:
            return traces[:1]
        # Neverball never ends, and plays in real time, so a slow machine needs longer.
        for seconds in ("10", "30", "90", "270"):
            if _frame_count(traces[1]) < _NEVERBALL_FRAMES:
                self._trace(traces[1], ["neverball", "--replay", _NEVERBALL_DEMO], seconds)
        return traces

    def _trace(self, trace: Path, command: list[str], seconds: str = "0") -> None:
        """A program is stopped after `seconds`, unless that is 0."""
        with tempfile.TemporaryDirectory(dir=self.folder) as temporary:
            home = Path(temporary)
            (home / ".neverball").mkdir()
            (home / ".neverball/neverballrc").write_text(f"width {_WIDTH}\nheight {_HEIGHT}\n")
            run = partial(subprocess.run, cwd=home, capture_output=True,
                          env=self.runner.environment(OFF, home)
                          | {"DISPLAY": self.display, "SDL_AUDIODRIVER": "dummy"})
            run(["timeout", seconds, "apitrace", "trace", "--output", "whole", *command],
                check=seconds == "0")
            run(["apitrace", "trim", f"--frames=0-{_MOST_FRAMES - 1}", "--output", "trimmed",
                 "whole"], check=True)
            os.replace(home / "trimmed", trace)

    def _replay(self, trace: Path, setup: Setup, *options: str) -> Run:
        return self.runner.run(["glretrace", "--headless", *options, trace], setup,
                               {"DISPLAY": self.display})

    def _compare(self, trace: Path, setup: Setup, tolerance: Tolerance) -> Verdict:
        on, off = (self._replay(trace, each, "--snapshot-prefix=-") for each in (setup, OFF))
        actual, expected = frames_of(on.stdout), frames_of(off.stdout)
        if len(set(expected)) < 2 or len(actual) != len(expected):
            return Verdict.of(on, FAILED, f"{len(actual)} frames against {len(expected)}, of which "
                              f"{len(set(expected))} differ from each other: {on.stderr[-200:]}")
        if setup is LOWERED and on.pipelines["blend"] == 0:
            return Verdict.of(on, FAILED, "no pipeline had blend lowered")
        different = [pair for pair in zip(actual, expected) if pair[0] != pair[1]]
        detail = f"{len(expected) - len(different)} of {len(expected)} frames are the same"
        measures = [tolerance.measure(*pair) for pair in different]
        worst_share = max((share for share, _ in measures), default=0.0)
        if different:
            detail += (f"; up to {worst_share:.4%} of channels differ by more than "
                       f"{tolerance.steps}, and the most is {max(most for _, most in measures)}")
        return Verdict.of(on, "pass" if worst_share <= tolerance.share else FAILED, detail)

    def _cached(self, trace: Path) -> Verdict:
        """With state lowered, as an entry then holds more than code."""
        with tempfile.TemporaryDirectory() as folder:
            setup = Setup(LOWERED.layers, {**LOWERED.settings, "SINTER_CACHE_DIR": folder})
            cold, warm = (self._replay(trace, setup, "--snapshot-prefix=-") for _ in range(2))
        if warm.pipelines["cached"] != warm.pipelines["pipelines"]:
            return Verdict.of(warm, FAILED, "some pipelines were compiled again")
        if not frames_of(cold.stdout) or warm.stdout != cold.stdout:
            return Verdict.of(warm, FAILED, "the frames are not those of the first replay")
        return Verdict.of(warm, "pass")

    def _time(self, trace: Path) -> Verdict:
        """Each call's median, over rounds taken in turn: a whole round's time is far noisier."""
        def time_calls(*layers: str) -> list[int]:
            # Writing the report is not part of the cost.
            run = self._replay(trace, Setup((TIMER, *layers), {"SINTER_REPORT": ""}))
            return list(map(int, _NANOSECONDS.findall(run.stderr))) if run.status == 0 else []

        rounds = [(time_calls(*DEFAULT.layers), time_calls()) for _ in range(_TIMING_ROUNDS)]
        reported = self._replay(trace, DEFAULT)
        # A replay that ends early would look fast.
        counts = sorted({len(calls) for pair in rounds for calls in pair})
        if len(counts) != 1 or counts[0] == 0:
            return Verdict.of(reported, FAILED, f"the replays made {counts} calls")
        on, off = (sum(map(median, zip(*side))) / 1e6 for side in zip(*rounds))
        added = [sum(with_layer) / sum(without) - 1 for with_layer, without in rounds]
        return Verdict.of(reported, "pass" if on <= off * _MOST_TIME else FAILED,
                          f"{on:.1f} ms with the layer, {off:.1f} ms without: {on / off - 1:+.1%}; "
                          f"single rounds gave {min(added):+.1%} to {max(added):+.1%}")
