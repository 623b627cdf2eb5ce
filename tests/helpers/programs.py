"""The programs in tests/end_to_end/programs."""

import re
from dataclasses import dataclass

from tests.helpers.files import ROOT, notebook, write

CORPUS = ROOT / "tests/end_to_end/programs/programs.txt"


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

    @property
    def files(self):
        return {
            path: notebook(*self.cells(path)) if path.endswith(".ipynb") else text
            for path, text in self.sources.items()
        }

    def write(self, folder):
        return write(folder, self.files)


def _read():
    for block in re.split(r"^#### ", CORPUS.read_text("utf-8"), flags=re.M)[1:]:
        header, body = block.split("\n", 1)
        name, only, verdict = header.split()
        main, *others = re.split(r"^#-- (.+)\n", body, flags=re.M)
        sources = ({"lab.py": main} if main.strip() else {}) | dict(zip(others[::2], others[1::2], strict=True))
        yield Program(name, only, verdict == "pass", sources)


PROGRAMS = list(_read())


def misses(programs, verdicts):
    """Return the programs whose verdict, a truth value for each in turn, is not their label."""
    return [program.name for program, right in zip(programs, verdicts, strict=True) if right != program.is_right]
