"""Piglit's shader tests, and its tests of the state that the layer can lower."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tools.conformance.checks import FAILED, Check, Verdict, judge_messages
from tools.conformance.runner import BAKED, LACKING, LOWERED, OFF, Run, Runner, Setup

# Each with what its report must show to be lowered, unless it draws nothing.
_STATE_TESTS: dict[str, str | None] = {
    "fbo-blending-formats": "blend",
    "fbo-blending-formats GL_ARB_texture_float": "blend",
    "fbo-blending-snorm": "blend",
    "blendminmax": "blend",
    "blendsquare": "blend",
    "fbo-draw-buffers-blend": "blend",
    "arb_color_buffer_float-render GL_RGBA8": "blend",
    "arb_color_buffer_float-render GL_RGBA8_SNORM": "blend",
    "arb_color_buffer_float-render GL_RGBA16F": "blend",
    "arb_color_buffer_float-render GL_RGBA32F": "blend",
    "ext_framebuffer_multisample-alpha-blending 4": "blend",
    "gl-1.0-logicop": "logic-op",
    "arb_blend_func_extended-fbo-extended-blend": "blend",
    "arb_blend_func_extended-fbo-extended-blend-explicit": "blend",
    "arb_blend_func_extended-fbo-extended-blend-pattern": "blend",
    "arb_blend_func_extended-dual-src-blending-discard-without-src1": "blend",
    "arb_blend_func_extended-dual-src-blending-issue-1917": "blend",
    "user-clip": "clip",
    "clip-plane-transformation pos_clipvert": "clip",
    "gl-1.0-user-clip-all-planes fixed": "clip",
    "max-clip-distances": None,
}
_SAMPLED_STATE_TESTS = (
    "blendminmax",
    "fbo-blending-snorm",
    "ext_framebuffer_multisample-alpha-blending 4",
    "gl-1.0-logicop",
    "arb_blend_func_extended-fbo-extended-blend-pattern",
    "gl-1.0-user-clip-all-planes fixed",
)

_BATCH = 25
_SUBTEST = re.compile(rb'PIGLIT: \{"subtest": \{"(.*)" : "(\w+)"')
_RESULT = re.compile(rb'PIGLIT: \{"result": "(\w+)"')


def _result(run: Run) -> str:
    """A skipped test exits with 0 too."""
    found = _RESULT.findall(run.stdout)
    return str(found[-1].decode()) if found and run.status >= 0 else "crash"


@dataclass(frozen=True)
class Piglit:
    runner: Runner
    root: Path

    def shader_checks(self, sample: bool) -> Iterator[Check]:
        tests = self._find("tests") + self._find("generated_tests")[::10]
        if sample:
            tests = tests[::25]
        yield from self._in_batches("shader tests", tests, BAKED)
        for test in tests[::40]:
            run = partial(self._run, ["shader_runner", str(test)])
            yield Check("shader tests, validated", self._name(test),
                        partial(judge_messages, run, BAKED))

    def state_checks(self, sample: bool) -> Iterator[Check]:
        lacking = LOWERED.above(LACKING)
        for name in _SAMPLED_STATE_TESTS if sample else _STATE_TESTS:
            words, lowering = name.split(), _STATE_TESTS[name]
            yield Check("state tests, lowered", name,
                        partial(self._judge_lowered, words, LOWERED, lowering))
            yield Check("state tests, lowered on a lacking device", name,
                        partial(self._judge_lowered, words, lacking, lowering))
            yield Check("state tests, lowered and validated", name,
                        partial(judge_messages, partial(self._run, words), LOWERED))
        clipping = [test for test in self._find("tests") if "clip" in test.parent.name + test.name]
        yield from self._in_batches("clipping shader tests, lowered on a lacking device",
                                    clipping[::3] if sample else clipping, lacking)

    def _in_batches(self, group: str, tests: list[Path], setup: Setup) -> Iterator[Check]:
        for start in range(0, len(tests), _BATCH):
            yield Check(group, f"from {self._name(tests[start])}",
                        partial(self._compare_all, tests[start:start + _BATCH], setup))

    def _name(self, test: Path) -> str:
        return str(test.relative_to(self.root))

    def _find(self, folder: str) -> list[Path]:
        return sorted((self.root / folder).rglob("*.shader_test"))

    def _run(self, words: list[str], setup: Setup) -> Run:
        return self.runner.run(
            [self.root / "bin" / words[0], *words[1:], "-auto", "-fbo"], setup,
            {"PIGLIT_SOURCE_DIR": str(self.root), "PIGLIT_PLATFORM": "surfaceless_egl"})

    def _run_all(self, tests: list[Path], setup: Setup) -> tuple[dict[Path, str], Verdict]:
        """Gives each test's result, and the report. One process runs as many as it can, since
        starting takes four times as long as a test. A test that ends it gets no result."""
        results: dict[Path, str] = {}
        report = Verdict()
        while tests:
            run = self._run(["shader_runner", *map(str, tests), "-report-subtests"], setup)
            report += Verdict({}, "", dict(run.pipelines), sorted(run.reasons))
            found = _SUBTEST.findall(run.stdout)
            results |= {test: result.decode() for test, (name, result) in zip(tests, found)
                        if name.decode() == test.stem}
            tests = tests[len(found) + 1:]
        return results, report

    def _compare_all(self, tests: list[Path], setup: Setup) -> Verdict:
        """A test that passes with the layer cannot have regressed, so is not run without it."""
        on, verdict = self._run_all(tests, setup)
        off, _ = self._run_all([test for test in on if on[test] == "skip"], OFF)
        for test in tests:
            if on.get(test) == "pass":
                verdict += Verdict({"pass": 1})
            elif on.get(test) == off.get(test) == "skip":
                verdict += Verdict({"skip either way": 1})
            else:
                # It may have failed for what an earlier test left behind.
                verdict += self._compare_alone(test, setup)
        return verdict

    def _compare_alone(self, test: Path, setup: Setup) -> Verdict:
        words = ["shader_runner", str(test)]
        on = _result(self._run(words, setup))
        off = on if on == "pass" else _result(self._run(words, OFF))
        if on == off:
            return Verdict({"pass" if on == "pass" else f"{on} either way": 1})
        outcome = FAILED if off == "pass" or on == "crash" else "different, but no worse"
        return Verdict({outcome: 1}, f"{self._name(test)}: {on} with the layer, {off} without")

    def _judge_lowered(self, words: list[str], setup: Setup, lowering: str | None) -> Verdict:
        on = self._run(words, setup)
        if _result(on) != "pass":
            output = on.stdout[-200:].decode(errors="replace") + on.stderr[-200:]
            return Verdict.of(on, FAILED, f"{_result(on)}: {output}")
        if lowering and on.pipelines[lowering] == 0:
            return Verdict.of(on, FAILED, f"no pipeline had {lowering} lowered")
        return Verdict.of(on, "pass")
