"""An option or a piece of state is a member in C and in C++, which SINTER_TWINS pairs, and
state and layouts have a JSON key too. This names any member that one of those places leaves out."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Copied apart; and an argument of the command line, rather than a key.
UNPAIRED = {"SinterLinkOptions.preamble"}
WITHOUT_KEY = {"PipelineLayout.all"}


def read(*patterns: str) -> str:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return re.sub(r'//.*|/\*[\s\S]*?\*/|".*?"|^#(?:.*\\\n)*.*', "", text, flags=re.MULTILINE)


def list_members(headers: str) -> dict[str, set[str]]:
    """By the struct's name within any others, such as "Varying::Slot"."""
    members: dict[str, set[str]] = {}
    scopes: list[str] = []
    for statement, end in re.findall(r"([^{};]*)([{};])", headers.replace("= {}", "")):
        if end == "{":
            struct = re.search(r"\bstruct (\w+) $", statement)
            scopes.append(struct[1] if struct else "")
        elif end == "}":
            scopes.pop()
        elif scopes and scopes[-1]:
            declared = re.sub(r"<.*>|\[.*\]| =.*", "", statement, flags=re.DOTALL)
            member = re.search(r"\(\*(\w+)\)\(|^[^(]*\s(\w+)\s*$", declared)
            if member and not re.search(r"struct_size|\busing ", declared):
                name = "::".join(filter(None, scopes))
                members.setdefault(name, set()).add(member[1] or member[2])
    return members


def functions(source: str) -> list[tuple[str, str]]:
    """The head and the body of each."""
    return re.findall(r"^((?:SINTER_TWINS|void|inline void)[^{]*)\{( .*\}$|[\s\S]*?^\})", source,
                      re.MULTILINE)


def mentions(body: str, variable: str) -> set[str]:
    same = ",".join(re.findall(r"SINTER_SAME\(([^)]*)\)", body))
    return {*re.findall(r"\w+", same), *re.findall(rf"\b{variable}\.(\w+)", body)}


def paired_members(detail: str) -> dict[str, set[str]]:
    found = functions(detail)
    paired = {"PipelineLayout": set(re.findall(r"cpp\.layout\.(\w+)", detail))}
    for head, body in found:
        twins = re.match(r"SINTER_TWINS\((?:state::|reflection::)?(.*), (\w+)\)", head)
        if not twins:
            continue
        for helper in set(re.findall(r"pair_\w+\(", body)):
            if helper != "pair_members(":
                body += "".join(text for name, text in found if helper in name)
        paired.setdefault(twins[1], set()).update(mentions(body, "cpp"))
        paired.setdefault(twins[2], set()).update(mentions(body, "c"))
    return paired


def keyed_members(fields: str) -> dict[str, set[str]]:
    heads = ((re.search(r"describe\w*\(Fields& \w+, ([\w:]+)& (\w+)", head), body)
             for head, body in functions(fields))
    return {head[1]: mentions(body, head[2]) for head, body in heads if head}


def faults(headers: str) -> Iterator[str]:
    members = list_members(headers)
    for problem, covered, excused in (
            ("is not paired", paired_members(read("include/sinter/detail/*")), UNPAIRED),
            ("has no JSON key", keyed_members(read("apps/json/*fields.cpp")), WITHOUT_KEY)):
        for struct, names in covered.items():
            for name in sorted(members[struct] - names):
                if f"{struct}.{name}" not in excused:
                    yield f"{struct}.{name} {problem}"


class Members(unittest.TestCase):
    headers = read("include/sinter/c/*.h", "include/sinter/*.hpp")

    def test_all_places_agree(self) -> None:
        self.assertEqual(list(faults(self.headers)), [])

    def test_a_forgotten_member_is_named(self) -> None:
        for struct, member, expected in (
                ("SinterOptions", "bool fresh;", ["SinterOptions.fresh is not paired"]),
                ("Options", "std::function<void(int)> fresh;", ["Options.fresh is not paired"]),
                ("Clipping", "std::optional<Value> fresh = {};",
                 ["Clipping.fresh is not paired", "Clipping.fresh has no JSON key"])):
            start = f"struct {struct} {{"
            self.assertEqual(list(faults(self.headers.replace(start, start + member))), expected)


if __name__ == "__main__":
    unittest.main()
