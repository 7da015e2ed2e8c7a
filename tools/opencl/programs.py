"""Test programs in piglit's format, and the SPIR-V that clang and llvm-spirv make of them."""

import hashlib
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

# "raw" is as unoptimised as -O0, but has lifetimes, and does not forbid inlining.
_LEVELS = {"O0": ["-O0"], "O2": ["-O2"], "raw": ["-O2", "-Xclang", "-disable-llvm-passes"]}


@dataclass(frozen=True)
class Program:
    name: str
    # Gives the arguments and the expected results, and may be the source too.
    test: Path

    def setting(self, key: str) -> str:
        found = re.search(rf"^\s*{key}\s*:([^#\n]*)", self.test.read_text(errors="replace"), re.M)
        return found[1].strip() if found else ""

    def compile(self, flavour: str, folder: Path) -> Path | None:
        """A flavour is such as spir64-O2. Gives None if either compiler refuses the program."""
        target, level = flavour.split("-")
        source = self.test.parent / (self.setting("program_source_file") or self.test.name)
        # PoCL takes the SPIR-V of OpenCL C 2.0 but not its source, so Sinter's ask in a comment.
        standard = self.setting("# standard") or (
            "CL2.0" if self.setting("clc_version_min") == "20" else "CL1.2")
        command = ["clang-15", "-x", "cl", f"-cl-std={standard}", "-target", target,
                   *_LEVELS[level], *self.setting("build_options").split(),
                   "-emit-llvm", "-c", str(source)]
        module = folder / flavour / f"{self.name}.spv"
        stamp = module.with_suffix(".stamp")
        identity = hashlib.sha256(str(command).encode() + source.read_bytes()).hexdigest()
        if not stamp.exists() or stamp.read_text() != identity:
            module.parent.mkdir(parents=True, exist_ok=True)
            bitcode = subprocess.run([*command, "-o", "-"], capture_output=True)
            if bitcode.returncode or subprocess.run(["llvm-spirv-15", "-o", module],
                                                    input=bitcode.stdout,
                                                    capture_output=True).returncode:
                module.unlink(missing_ok=True)
            stamp.write_text(identity)
        return module if module.exists() else None


def find_programs(*folders: Path) -> list[Program]:
    tests = [(folder, test) for folder in folders for test in sorted(folder.rglob("*"))
             if test.suffix in (".cl", ".program_test")]
    return [Program("-".join([folder.name, *test.relative_to(folder).with_suffix("").parts]), test)
            for folder, test in tests]
