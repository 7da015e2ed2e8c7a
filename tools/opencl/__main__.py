"""Compiles OpenCL programs to SPIR-V, optimises and validates them, and runs them on PoCL.

Modules and outcomes are kept in build/opencl, so a run that is stopped resumes where it was.
"""

import argparse
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from re import search

from tools.opencl.pocl import Pocl
from tools.opencl.programs import Program, find_programs

_FLAVOURS = ("spir64-O0", "spir64-O2", "spir64-raw", "spir-O0", "spir-O2")
_OWN_PROGRAMS = Path(__file__).resolve().parents[2] / "tests/opencl"
_SAMPLE = r"^opencl-|execute-(image-read-2d|local-memory)$"


@dataclass(frozen=True)
class Verdict:
    label: str
    is_fault: bool = False
    detail: str = ""
    # Of the module before and after Sinter, if both ran and passed.
    cpu_seconds: tuple[float, float] | None = None


def _complaint(*command: str | Path) -> str:
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return (run.stderr.strip().splitlines() or ["failed"])[0] if run.returncode else ""


def _judge(program: Program, flavour: str, arguments: argparse.Namespace, pocl: Pocl) -> Verdict:
    before = program.compile(flavour, arguments.work / "modules")
    if before is None:
        return Verdict("does not compile", is_fault=program.test.is_relative_to(_OWN_PROGRAMS))
    after = arguments.work / "optimised" / flavour / before.name
    after.parent.mkdir(parents=True, exist_ok=True)
    if complaint := (_complaint(arguments.sinter, "opt", "--strict", before, "-o", after)
                     or _complaint("spirv-val", after)):
        if _complaint("spirv-val", before):
            return Verdict("invalid before and after", detail=complaint)
        return Verdict("refused or invalid", is_fault=True, detail=complaint)
    # PoCL's pointers are as wide as the host's.
    if arguments.no_run or not flavour.startswith("spir64"):
        return Verdict("valid")

    ours = pocl.run(program, after)
    if ours.result == "pass" and not arguments.time:
        return Verdict("valid, and passes")
    theirs = pocl.run(program, before)
    if not ours.is_as_good_as(theirs):
        return Verdict("worse than before", is_fault=True, detail=ours.result)
    if ours.result != "pass":
        return Verdict(f"valid; {ours.result}, as before" if ours.result == theirs.result
                       else "valid; does not pass, nor did it before",
                       is_fault=program.test.is_relative_to(_OWN_PROGRAMS))
    times = (theirs.cpu_seconds, ours.cpu_seconds) if theirs.result == "pass" else None
    return Verdict("valid, and passes", cpu_seconds=times)


def _print_summary(flavour: str, verdicts: list[Verdict]) -> None:
    print(f"{flavour}: {len(verdicts)} programs")
    for label, count in Counter(verdict.label for verdict in verdicts).most_common():
        print(f"{count:8} {label}")
    if times := [verdict.cpu_seconds for verdict in verdicts if verdict.cpu_seconds]:
        before, after = map(sum, zip(*times))
        print(f"PoCL's CPU time on {len(times)}: {before:.1f} s before, {after:.1f} s after")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev kernels", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path,
                        help="of programs in piglit's format; by default piglit's and Sinter's")
    parser.add_argument("--sample", action="store_true", help="a few programs, as in CI")
    parser.add_argument("--only", default="", metavar="REGEX", help="programs whose name has this")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="every Nth program")
    parser.add_argument("--flavour", choices=_FLAVOURS, action="append", help="may be repeated")
    parser.add_argument("--no-run", action="store_true", help="only optimise and validate")
    parser.add_argument("--time", action="store_true",
                        help="run each original too, and not only where the output fails")
    parser.add_argument("--jobs", type=int, default=1, help="programs to judge at once")
    parser.add_argument("--sinter", type=Path, required=True, help="the program to judge")
    parser.add_argument("--work", type=Path, required=True, help="holds shim.so, and what is made")
    parser.add_argument("--piglit", type=Path, required=True, help="holds piglit's bin and tests")
    parser.add_argument("--pocl", type=Path, required=True, help="PoCL's conda prefix")
    return parser.parse_args()


def main() -> int:
    arguments = _parse_arguments()
    piglit = arguments.piglit
    pocl = Pocl(arguments.pocl, piglit / "bin/cl-program-tester", arguments.work / "shim.so",
                arguments.work / "outcomes")
    folders = arguments.folders or [piglit / "tests/cl/program", piglit / "generated_tests/cl",
                                    _OWN_PROGRAMS]
    wanted = _SAMPLE if arguments.sample else arguments.only
    programs = [program for program in find_programs(*folders)
                if search(wanted, program.name)][::arguments.every]
    if not programs:
        sys.exit("there is no such program")

    has_faults = False
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        for flavour in arguments.flavour or _FLAVOURS:
            pending = [pool.submit(_judge, each, flavour, arguments, pocl) for each in programs]
            for program, future in zip(programs, pending):
                verdict = future.result()
                has_faults |= verdict.is_fault
                if verdict.is_fault or verdict.detail:
                    print(f"{flavour}/{program.name}: {verdict.label}: {verdict.detail}",
                          file=sys.stderr)
            _print_summary(flavour, [future.result() for future in pending])
    finally:
        pool.shutdown(cancel_futures=True)
    return int(has_faults)


if __name__ == "__main__":
    sys.exit(main())
