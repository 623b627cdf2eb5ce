"""The magics and shell commands that can change what an answer finds. All others do nothing."""

import importlib
import os
import re
import shlex
import shutil
import sys
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ..reading.magics import APPENDS, COLAB_FOLDER, WRITES_FILE

PYLAB = "import matplotlib, numpy, numpy as np; from matplotlib import mlab, pylab, pyplot, pyplot as plt"
PYLAB_STARS = "from matplotlib.pylab import *; from numpy import *"
TIMEIT_OPTIONS = re.compile(r"^(-[nrp] ?\d+ +|-[a-z]+ +)*")
VARIABLE = re.compile(r"\$?\{([^{}]+)\}|\$([A-Za-z_]\w*)")

RunFile = Callable[[str, list[str], list[str]], None]  # a file, its arguments, and the options of `%run`


class Shell:
    """What `get_ipython()` returns. No program can start in the sandbox, so IPython itself could do no more."""

    def __init__(self, namespace: dict[str, Any], run_file: RunFile, reset: Callable[[], None]) -> None:
        self.user_ns, self._run_file, self._reset = namespace, run_file, reset
        self._reloads = False
        self._folders: list[Path] = []

    def magic(self, line: str) -> Any:
        name, _, rest = line.lstrip("%").partition(" ")
        return self.run_line_magic(name, rest)

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in ("mkdir", "cp", "mv"):
            return self.system(f"{name} {line}")
        action = getattr(self, f"_{name}_magic", None)
        return action(line) if action else None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in WRITES_FILE:
            words = self._words(line)
            path = Path(_operands(words)[0])
            with path.open("w" if APPENDS.isdisjoint(words) else "a", encoding="utf-8") as file:
                file.write(cell if cell.endswith("\n") else f"{cell}\n")
            self._reload(path.resolve())
        elif name in ("bash", "sh"):
            self.system(cell)

    def system(self, line: str) -> list[str]:
        for command in re.split(r"&&|;|\n", line):
            with suppress(OSError, ValueError):  # as in a shell, a command that fails stops nothing
                words = self._words(command)
                match words[:1], _operands(words[1:]):
                    case ["mkdir"], folders:
                        for folder in folders:
                            Path(folder).mkdir(parents=True, exist_ok=True)
                    case ["echo"], [*text, ">" | ">>" as arrow, file]:
                        with Path(file).open("w" if arrow == ">" else "a", encoding="utf-8") as out:
                            print(*text, file=out)
                    case ["touch"], [file]:
                        Path(file).touch()
                    case ["mv"], [source, target]:
                        shutil.move(source, target)
                    case ["cp"], [source, target] if Path(source).is_dir():
                        shutil.copytree(source, Path(target, Path(source).name) if Path(target).is_dir() else target)
                    case ["cp"], [source, target]:
                        shutil.copy(source, target)
        return []

    getoutput = system

    def _run_magic(self, line: str) -> None:
        words = self._words(line)
        first = next(number for number, word in enumerate(words) if not word.startswith("-"))
        file = words[first].replace(".", "/") if "-m" in words[:first] else words[first]
        self._run_file(file, words[first + 1 :], words[:first])

    def _cd_magic(self, line: str) -> None:
        self._folders.append(Path.cwd())
        with suppress(OSError):
            os.chdir(self._folders[-2] if line == "-" else " ".join(_operands(self._words(line))))

    _pushd_magic = _cd_magic

    def _popd_magic(self, line: str) -> None:
        os.chdir(self._folders.pop())

    def _pwd_magic(self, line: str) -> str:
        return str(Path.cwd())

    def _env_magic(self, line: str) -> str | None:
        name, *value = re.split(r" *= *| +", self._expanded(line), maxsplit=1)
        os.environ.update({name: value[0]} if value else {})
        return os.environ.get(name)

    _set_env_magic = _env_magic

    def _pylab_magic(self, line: str) -> None:
        exec(PYLAB if "--no-import-all" in line else f"{PYLAB}; {PYLAB_STARS}", self.user_ns)

    def _timeit_magic(self, line: str) -> SimpleNamespace:
        """Once will do. Like the real one, it keeps no name that the statement sets."""
        seconds = timeit.timeit(TIMEIT_OPTIONS.sub("", line), number=1, globals=self.user_ns)
        return SimpleNamespace(best=seconds, worst=seconds, average=seconds, stdev=0.0, timings=[seconds])

    def _reset_magic(self, line: str) -> None:
        if line in ("-f", "-sf", "-fs"):
            self._reset()

    def _autoreload_magic(self, line: str) -> None:
        self._reloads = line not in ("0", "off")

    def _reload(self, path: Path) -> None:
        """As `%autoreload` does, also renew the functions that were imported from the module."""
        for module in list(sys.modules.values()) if self._reloads else ():
            if getattr(module, "__dict__", {}).get("__file__") == str(path):
                old = {id(value): (name, value) for name, value in vars(module).items() if callable(value)}
                importlib.reload(module)
                stale = {alias: old[id(value)][0] for alias, value in self.user_ns.items() if id(value) in old}
                self.user_ns.update({alias: getattr(module, name) for alias, name in stale.items()})

    def _words(self, line: str) -> list[str]:
        return shlex.split(self._expanded(line).replace("\\", "/"), comments=True)

    def _expanded(self, line: str) -> str:
        def value(match: re.Match[str]) -> str:
            try:
                return str(eval(match[1] or match[2], self.user_ns))
            except Exception:
                return match[0]

        return VARIABLE.sub(value, line)


def _operands(words: list[str]) -> list[str]:
    return [word.removeprefix(COLAB_FOLDER) for word in words if not word.startswith("-")]
