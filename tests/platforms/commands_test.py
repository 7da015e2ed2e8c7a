"""Runs another platform's sinter and sinter-opt as users do, beside the host's.

Usage: commands_test.py HOST_BUILD FOLDER [RUNNER]
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

_EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
_HOST, _FOLDER = (Path(word).resolve() for word in sys.argv[1:3])
_RUNNER = sys.argv[3:]
_IS_WINDOWS = (_FOLDER / "sinter.exe").exists()
# No code page but UTF-8 has all of these.
_UNICODE = "café шейдер 着色器 🔥"


def _host(*words: str | Path) -> bytes:
    return subprocess.run([_HOST / "sinter", *words], check=True, capture_output=True).stdout


def _run(program: str, *words: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    path = _FOLDER / (program + ".exe" if _IS_WINDOWS else program)
    return subprocess.run([*_RUNNER, path, *words], input=stdin, capture_output=True, timeout=120)


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        for stage in ("vert", "frag"):
            _host("opt", "-O0", _EXAMPLES / f"lighting.{stage}", "-o", f"a.{stage}.spv")
        self.input = Path("a.frag.spv").read_bytes()
        self.optimised = _host("opt", "a.frag.spv", "-o", "-")

    def passes(self, program: str, *words: str, stdin: bytes = b"") -> bytes:
        done = _run(program, *words, stdin=stdin)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def fails(self, *words: str) -> str:
        done = _run("sinter", *words)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr.decode()

    def test_paths_are_unicode(self) -> None:
        Path(_UNICODE).mkdir()
        source = f"{_UNICODE}/{_UNICODE}.frag.spv"
        Path(source).write_bytes(self.input)
        self.passes("sinter", "opt", source, "-o", f"ü/{_UNICODE}/")
        self.assertEqual(Path("ü", source).read_bytes(), self.optimised)
        self.passes("sinter-opt", "-O", source, "-o", f"{_UNICODE}.spv")
        self.assertLess(Path(f"{_UNICODE}.spv").stat().st_size, len(self.input))
        message = self.fails("opt", f"{_UNICODE}.no.spv", "-o", "b.spv")
        self.assertIn(f"{_UNICODE}.no.spv: No such file", message)

    def test_standard_streams_are_binary(self) -> None:
        # In text mode, Windows changes line ends and stops at the byte 26.
        generator = b"\r\n\x1a\n"
        module = self.input[:8] + generator + self.input[12:]
        expected = self.optimised[:8] + generator + self.optimised[12:]
        self.assertEqual(self.passes("sinter", "opt", "-", "-o", "-", stdin=module), expected)
        self.assertEqual(self.passes("sinter-opt", "-", "-o", "-", stdin=module), module)

    def test_a_file_is_replaced_whole(self) -> None:
        os.link("a.frag.spv", "old.spv")
        self.passes("sinter", "opt", "a.frag.spv", "-o", "a.frag.spv")
        self.assertEqual(Path("a.frag.spv").read_bytes(), self.optimised)
        # Written in place, the other name would have changed too.
        self.assertEqual(Path("old.spv").read_bytes(), self.input)
        self.assertEqual(sorted(os.listdir()), ["a.frag.spv", "a.vert.spv", "old.spv"])

    def test_a_failure_leaves_the_old_file(self) -> None:
        Path("cut.spv").write_bytes(self.input[:200])
        self.assertIn("cut.spv", self.fails("opt", "cut.spv", "-o", "a.frag.spv"))
        self.assertEqual(Path("a.frag.spv").read_bytes(), self.input)

    def test_errors_name_their_cause(self) -> None:
        Path("folder.spv").mkdir()
        self.assertIn("Is a directory", self.fails("opt", "folder.spv", "-o", "b.spv"))
        message = self.fails("opt", "a.frag.spv", "-o", "no/b.spv")
        self.assertIn("cannot write no/b.spv: No such", message)
        done = _run("sinter-opt", "a.frag.spv", "-o", "folder.spv")
        self.assertIn(b"cannot write folder.spv: Is a directory", done.stderr)

    def test_text_that_was_read_is_spared_under_any_name(self) -> None:
        Path("state.json").write_bytes(b"{}")
        os.link("state.json", "other")
        message = self.fails("opt", "a.frag.spv", "--state", "state.json", "-o", "other")
        self.assertIn("would overwrite", message)

    def test_a_device_is_written_directly(self) -> None:
        self.passes("sinter", "opt", "a.frag.spv", "-o", "NUL" if _IS_WINDOWS else os.devnull)
        self.assertEqual(sorted(os.listdir()), ["a.frag.spv", "a.vert.spv"])

    def test_reports_are_the_hosts(self) -> None:
        Path("a.sir").write_bytes(_host("print", "a.frag.spv").replace(b"\n", b"\r\n"))
        for line in ("print a.frag.spv", "print a.sir", "info --json a.frag.spv"):
            self.assertEqual(self.passes("sinter", *line.split()), _host(*line.split()))

    def test_linking_gives_the_hosts_files(self) -> None:
        words = ["link", "a.vert.spv", "a.frag.spv", "--state", str(_EXAMPLES / "blend.json"),
                 "--layout", "all", "--preamble", "7:0", "-o"]
        self.assertEqual(self.passes("sinter", *words, "ours"), _host(*words, "hosts"))
        files = [{file.name: file.read_bytes() for file in Path(folder).iterdir()}
                 for folder in ("ours", "hosts")]
        self.assertEqual(*files)

    def test_source_is_compiled_or_the_lack_of_glslang_is_named(self) -> None:
        done = _run("sinter", "opt", str(_EXAMPLES / "lighting.frag"), "-o", "-")
        if done.returncode == 0:
            self.assertEqual(done.stdout[:4], self.input[:4])
        else:
            self.assertIn(b"has no glslang", done.stderr)

    @unittest.skipUnless(_IS_WINDOWS, "the shell's work elsewhere")
    def test_wildcards_and_backslashes(self) -> None:
        self.passes("sinter", "opt", "*.spv", "-o", "out\\deep\\")
        self.assertEqual(sorted(os.listdir("out/deep")), ["a.frag.spv", "a.vert.spv"])
        self.assertEqual(Path("out/deep/a.frag.spv").read_bytes(), self.optimised)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
