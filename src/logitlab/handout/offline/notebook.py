"""`check` and `plot`, for the functions that a running notebook has defined."""

import atexit
import importlib
import io
import linecache
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...checking.calling import Failure, quiet
from ...checking.feedback import describe_failure
from .folder import Folder
from .public import ROOT, Library, check_function
from .report import Report, Summary

CELL = re.compile(r"<ipython-input-|.*[/\\]ipykernel_\d+[/\\]|.*ipython-input-\d")  # a cell's file name in tracebacks


def start(namespace: dict[str, Any], archive: Path) -> tuple[Callable[..., None], Callable[[str], None]]:
    atexit.register(shutil.rmtree, archive.parent, ignore_errors=True)
    notebook = Notebook(namespace)
    return notebook.check, notebook.plot


class Notebook:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace, self.library = namespace, Library.carried()
        self._folder: Folder | None = None
        self._saved: dict[str, Any] = {}
        shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
        if shell:
            shell.events.register("pre_run_cell", self._forget_files)
        self._shell = shell
        for name, entry in self.library.exercises.items():
            if not entry.has_cases:
                namespace.setdefault(name, self._link(name))

    def check(self, function: Any = None) -> None:
        """Run the public checks on a function, as in `check(f)`, or on all of this notebook's."""
        names = [name for name, entry in self.library.exercises.items() if entry.has_cases]
        if function is None:
            reports = []
            for name in names:
                reports.append(self._check(name))
                if reports[-1].interrupted:
                    break
            self._show(Summary(reports))
        else:
            name = function if isinstance(function, str) else getattr(function, "__name__", None)
            self._show(self._check(name))

    def plot(self, name: str) -> None:
        """Draw one of the lesson's plots from your functions."""

    def _check(self, name: Any) -> Report:
        return check_function(self.library.exercises[name], self.namespace[name], self._locate)

    def _locate(self, file: str, line: int) -> str | None:
        if CELL.match(file):
            return f"line {line}: {linecache.getline(file, line).strip()}"
        return self._folder.locate(file, line) if self._folder else None

    def _link(self, name: str) -> Callable[..., Any]:
        def link(*args: Any, **kwargs: Any) -> Any:
            if name not in self._saved:
                self._folder = self._folder or Folder(Path.cwd(), self.library.exercises)
                self._saved[name] = self._folder.function(name)
            return self._saved[name](*args, **kwargs)

        return link

    def _forget_files(self, *_: Any) -> None:
        self._folder, self._saved = None, {}

    def _show(self, report: Report | Summary) -> None:
        if self._shell:
            self._shell.display_pub.publish({"text/plain": str(report), "text/html": report.html()}, {})
        else:
            print(report)
