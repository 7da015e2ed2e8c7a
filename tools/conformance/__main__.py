"""Runs piglit, recorded programs, Dolphin and Chromium, with the layer against without it.

A run that is stopped resumes where it was, as long as the layer and the driver are the same.
"""

import argparse
import hashlib
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tools.conformance.checks import FAILED, Check, Journal, print_summary
from tools.conformance.piglit import Piglit
from tools.conformance.programs import Programs
from tools.conformance.runner import LACKING, SINTER, TIMER, VALIDATION, Runner
from tools.conformance.traces import Traces, x_display

_PARTS = ("shaders", "state", "traces", "programs", "time")
_SAMPLED_PARTS = _PARTS[:3]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev conformance", description=__doc__)
    parser.add_argument("--only", choices=_PARTS, action="append", help="may be repeated")
    parser.add_argument("--sample", action="store_true",
                        help="a few of each of " + ", ".join(_SAMPLED_PARTS) + ", afresh")
    parser.add_argument("--driver", type=Path, required=True, help="a Vulkan driver's manifest")
    parser.add_argument("--swiftshader", type=Path, required=True, help="SwiftShader's manifest")
    parser.add_argument("--jobs", type=int, default=1, help="checks to run at once")
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--piglit", type=Path, required=True, help="holds piglit's bin and tests")
    parser.add_argument("--validation", type=Path, required=True,
                        help="holds the validation layer's manifest")
    return parser.parse_args()


def _prepare(arguments: argparse.Namespace) -> tuple[Runner, Path]:
    """Makes the run's folder, with a copy of the layer that a rebuild cannot change."""
    build, driver = arguments.build.absolute(), arguments.driver.resolve()
    identity = (build / "layer/libVkLayer_sinter_compiler.so").read_bytes() + driver.read_bytes()
    folder = build / "conformance" / hashlib.sha256(identity).hexdigest()[:12]
    if arguments.sample:
        folder = folder.with_name("sample")
        shutil.rmtree(folder, ignore_errors=True)
    if not (folder / "layer").exists():
        shutil.copytree(build / "layer", folder / "layer")
    return Runner(driver, {SINTER: folder / "layer",
                           LACKING: build / "tests/layer/lacking",
                           TIMER: build / "tests/layer/timer",
                           VALIDATION: arguments.validation.absolute()}), folder


def _run(checks: list[Check], journal: Journal, jobs: int) -> None:
    pool = ThreadPoolExecutor(jobs)
    try:
        pending = {pool.submit(check.judge): check
                   for check in checks if not journal.is_settled(check)}
        for done, future in enumerate(as_completed(pending), 1):
            check, verdict = pending[future], future.result()
            journal[check] = verdict
            if FAILED in verdict.outcomes:
                print(f"{check.group}: {check.name}: {verdict.detail}", file=sys.stderr)
            if done % 50 == 0:
                print(f"{done} of {len(pending)}", file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> int:
    arguments = _parse_arguments()
    parts = arguments.only or (_SAMPLED_PARTS if arguments.sample else _PARTS)
    runner, folder = _prepare(arguments)
    print(f"driver: {runner.driver}\njournal: {folder / 'journal.jsonl'}", flush=True)
    journal = Journal(folder / "journal.jsonl")
    piglit = Piglit(runner, arguments.piglit.absolute())

    checks: list[Check] = []
    with ExitStack() as stack:
        if "shaders" in parts:
            checks += piglit.shader_checks(arguments.sample)
        if "state" in parts:
            checks += piglit.state_checks(arguments.sample)
        if "programs" in parts:
            checks += Programs(runner, replace(runner, driver=arguments.swiftshader)).checks()
        timed: list[Check] = []
        if {"traces", "time"} & set(parts):
            traces = Traces(runner, folder, stack.enter_context(x_display()), arguments.sample)
            checks += traces.picture_checks() if "traces" in parts else ()
            timed += traces.time_checks() if "time" in parts else ()
        _run(checks, journal, arguments.jobs)
        _run(timed, journal, 1)
        checks += timed

    passed = [print_summary(group, {each.name: journal[each] for each in checks
                                    if each.group == group})
              for group in dict.fromkeys(check.group for check in checks)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
