"""Draws the README's table of figures as a chart. Run it in the repository's root."""

import re
from html import escape
from pathlib import Path

TARGET = Path("docs/images/figures.svg")

_LEFT = 250
_FULL = 420
_ROW = 46
_COLOURS = ("#3b7dd8", "#e08a2e")


def _rows(readme: str) -> list[list[str]]:
    section = readme.split("## Against spirv-opt")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.replace("`", "").strip("|").split("|")]
            for line in lines]


def _share(cell: str) -> float:
    """Of spirv-opt's figure, for a cell such as 0.74 or 1/25."""
    if match := re.fullmatch(r"1/(\d+)", cell):
        return 1 / int(match[1])
    return float(cell)


def _bar(x: int, y: int, width: int, colour: str, label: str) -> str:
    return (f'<rect x="{x}" y="{y}" width="{width}" height="15" fill="{colour}"/>'
            f'<text x="{x + width + 6}" y="{y + 12}">{escape(label)}</text>')


def draw(readme: str) -> str:
    (_, *sets), *rows = _rows(readme)
    height = 44 + _ROW * len(rows)
    parts = [
        f'<line x1="{_LEFT + _FULL}" x2="{_LEFT + _FULL}" y1="24" y2="{height}" stroke="#888" '
        'stroke-dasharray="4 3"/>',
        f'<text x="{_LEFT + _FULL}" y="16" text-anchor="middle">spirv-opt</text>',
        *(_bar(_LEFT + 140 * i, 4, 15, _COLOURS[i], name) for i, name in enumerate(sets)),
    ]
    for row, (title, *cells) in enumerate(rows):
        top = 36 + _ROW * row
        parts.append(f'<text x="{_LEFT - 10}" y="{top + 21}" text-anchor="end">'
                     f'{escape(title)}</text>')
        parts += (_bar(_LEFT, top + 17 * i, round(_FULL * _share(cell)), _COLOURS[i], cell)
                  for i, cell in enumerate(cells))
    head = (f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{height}" fill="#777" '
            'font-family="sans-serif" font-size="13">')
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    TARGET.write_text(draw(Path("README.md").read_text()))
