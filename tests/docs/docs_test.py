"""Keeps the manual true: its commands run, its code is the examples', and its links lead somewhere.

Each page's commands run in order, in a fresh copy of examples/. A synopsis is not fenced.
"""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools.docs import chart

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
# It has no stage that state applies to, so only the file itself is judged.
EMPTY = "#version 450\nvoid main() {}"
LINK = re.compile(r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)")


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(), re.M | re.S)


def squeezed(code: str) -> str:
    return "".join(code.split())


def anchors(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


class Manual(unittest.TestCase):
    def succeeds(self, command: str, folder: Path | str, stdin: str = "") -> None:
        run = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder,
                             input=stdin.encode(), capture_output=True, check=False)
        self.assertEqual(run.returncode, 0, (run.stdout + run.stderr).decode(errors="replace"))

    def test_commands_run(self) -> None:
        count = 0
        for page in PAGES:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copytree("examples", folder, dirs_exist_ok=True)
                for command in re.findall(r"^(?:sinter|echo).*", "".join(blocks(page, "sh")), re.M):
                    with self.subTest(page=page.name, command=command):
                        self.succeeds(command, folder)
                    count += 1
        self.assertGreater(count, 20)

    def test_code_is_from_the_examples(self) -> None:
        examples = [squeezed(path.read_text()) for path in Path("examples").glob("*.c*")]
        excerpts = [(page, code) for page in PAGES for code in blocks(page, "c|cpp")]
        self.assertTrue(excerpts)
        for page, code in excerpts:
            self.assertTrue(any(squeezed(code) in text for text in examples), f"{page}:\n{code}")

    def test_state_files_are_accepted(self) -> None:
        states = [text for page in PAGES if "state" in page.name for text in blocks(page, "json")]
        self.assertTrue(states)
        for text in states:
            self.succeeds(f"sinter info --stage comp <(echo '{EMPTY}') --state -", ".", text)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for name, anchor in LINK.findall(page.read_text()):
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self) -> None:
        readme = PAGES[0].read_text()
        self.assertEqual([page for page in PAGES[1:] if f"]({page})" not in readme], [])

    def test_the_chart_has_the_readmes_figures(self) -> None:
        self.assertEqual(chart.TARGET.read_text(), chart.draw(PAGES[0].read_text()),
                         "run ./dev bless")


if __name__ == "__main__":
    unittest.main()
