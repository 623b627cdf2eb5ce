"""The programs in programs.txt."""

import re
from dataclasses import dataclass
from pathlib import Path

from tests.kit import notebook


@dataclass(frozen=True)
class Program:
    name: str
    only: str
    is_right: bool
    sources: dict

    @property
    def exercise(self):
        return self.only.split(",")[-1]

    def cells(self, path):
        return re.split(r"^# ---\n", self.sources[path], flags=re.M)

    def write(self, folder):
        for path, text in self.sources.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(notebook(*self.cells(path)) if path.endswith(".ipynb") else text, "utf-8")
        return folder


def _read():
    for block in re.split(r"^#### ", Path(__file__).with_name("programs.txt").read_text("utf-8"), flags=re.M)[1:]:
        header, body = block.split("\n", 1)
        name, only, verdict = header.split()
        main, *others = re.split(r"^#-- (.+)\n", body, flags=re.M)
        sources = ({"lab.py": main} if main.strip() else {}) | dict(zip(others[::2], others[1::2], strict=True))
        yield Program(name, only, verdict == "pass", sources)


PROGRAMS = list(_read())


def misses(programs, verdicts):
    """Return the programs whose verdict, a truth value for each in turn, is not their label."""
    return [program.name for program, right in zip(programs, verdicts, strict=True) if right != program.is_right]
