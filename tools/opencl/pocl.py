"""Runs a module on PoCL, with the arguments and expected results of a program."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from tools.opencl.programs import Program

_TIMEOUT = "900"


@dataclass(frozen=True)
class Outcome:
    # Piglit's verdict on the whole program, or "crash".
    result: str
    # The names of the tests that passed.
    passed: list[str]
    # Nearly all of it is PoCL's build, part of which it leaves until a kernel first runs.
    cpu_seconds: float

    def is_as_good_as(self, other: "Outcome") -> bool:
        return other.result != "pass" and set(other.passed) <= set(self.passed) \
            or self.result == "pass"


@dataclass(frozen=True)
class Pocl:
    prefix: Path
    tester: Path
    shim: Path
    # Outcomes are kept here by content, so a module that has not changed is not built again.
    cache: Path

    def run(self, program: Program, module: Path) -> Outcome:
        driver = str(sorted(self.prefix.glob("conda-meta/pocl-*"))).encode()
        key = hashlib.sha256(driver + program.test.read_bytes() + module.read_bytes()).hexdigest()
        kept = self.cache / f"{key[:24]}.json"
        if not kept.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(asdict(self._run_afresh(program, module))))
        return Outcome(**json.loads(kept.read_text()))

    def _run_afresh(self, program: Program, module: Path) -> Outcome:
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as log:
            settings = {"OCL_ICD_VENDORS": str(self.prefix / "etc/OpenCL/vendors"),
                        "POCL_CACHE_DIR": scratch, "SINTER_MODULE": str(module)}
            command = ["timeout", _TIMEOUT, "env", f"LD_PRELOAD={self.shim}",
                       str(self.tester), str(program.test)]
            tester = subprocess.Popen(command, env=os.environ | settings, stdout=log, stderr=log)
            _, tester.returncode, usage = os.wait4(tester.pid, 0)
            log.seek(0)
            text = log.read().decode(errors="replace")
        results = re.findall(r'PIGLIT: \{"result": "(\w+)"', text)
        return Outcome(results[-1] if results else "crash",
                       re.findall(r'PIGLIT: \{"subtest": \{"(.*)" : "pass"', text),
                       usage.ru_utime + usage.ru_stime)
