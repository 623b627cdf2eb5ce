"""`check` and `plot`, for the functions that a running notebook has defined."""

import linecache
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...portable.checking.calling import quiet
from ...sandbox.protocol import STUDENT_FILE
from .drawing import Picture, draw
from .folder import Folder
from .library import Library
from .namespace import helpers_of, is_stub, lend, watching_shortcuts
from .public import check_function
from .report import Report, Summary

CELL = re.compile(r"ipython-input-|[/\\]ipykernel_\d+[/\\]")  # in the file name of a cell's code

# The set-up cell imports `check` and `plot`. Were it to assign them, the grader would run the whole cell for
# any answer that has a helper of the same name.
_notebook: "Notebook"


def start(namespace: dict[str, Any]) -> "Notebook":
    """A second run of the set-up cell keeps the first one's notebook, whose links the namespace holds."""
    global _notebook
    if "_notebook" not in globals():
        _notebook = Notebook(namespace)
    return _notebook


def check(function: Any = None) -> None:
    """Run the public checks on one function, as in `check(f)`, or with `check()` on all of this notebook's."""
    _notebook.check(function)


def plot(name: str) -> None:
    """Draw one of the lesson's plots from your functions."""
    _notebook.plot(name)


class Notebook:
    """Lends the notebook each exercise of the other units, which is looked up in the saved files when called."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace, self._library = namespace, Library.carried()
        self._exercises = self._library.exercises
        self._links = {name: self._link(name) for name, entry in self._exercises.items() if not entry.has_cases}
        self._folder: Folder | None = None
        self._saved: dict[str, Callable[..., Any]] = {}
        self._shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
        if self._shell:
            self._shell.events.register("pre_run_cell", self._refresh)
        self._refresh()

    def check(self, function: Any) -> None:
        self._refresh()
        own = [name for name in self._exercises if name not in self._links]
        if function is None:
            return self.show(Summary.of(own, self._check))
        names = [name for name in self._exercises if self._namespace.get(name) is function]
        name = function if isinstance(function, str) else names[0] if names else getattr(function, "__name__", None)
        if name in own:
            return self.show(self._check(name))
        if name in self._links:
            advice = f"Check {name} in the notebook for {self._exercises[name].unit}, after running its set-up cell."
        else:
            advice = f"Pass one of this notebook's exercises itself, as in `check({own[0]})`: {', '.join(own)}."
        return self.show(Report("Nothing was checked", "note", advice))

    def plot(self, name: str) -> None:
        self._refresh()
        if name not in self._library.plots:
            known = ", ".join(self._library.plots) or "none"
            return self.show(Report("There is no such plot", "note", f"This notebook has: {known}."))
        unit, needs = self._library.plots[name]
        reports = [self._check_alone(need) for need in needs]
        if waiting := [report for report in reports if report.state == "missing"]:
            advice = [report.text for report in waiting if report.name in self._links]
            heading = f"This plot needs your {' and '.join(report.name for report in waiting)}"
            return self.show(Report(heading, "note", "\n".join([*advice, "Run this cell again once that is done."])))
        if stuck := [report for report in reports if report.stop]:
            return self.show(stuck[0])
        if wrong := [f"`check({report.name})`" for report in reports if not report.fine]:
            self.show(Report("This plot may mislead", "note", f"Get {' and '.join(wrong)} to pass first."))
        return self.show(draw(unit, name, [self._namespace[need] for need in needs], self._locate))

    def show(self, output: Report | Summary | Picture) -> None:
        """All output goes through here. Under `nbgrader validate`, the set-up cell replaces it."""
        if self._shell is None:
            print(output)
        else:
            from IPython.display import display

            display({"text/plain": str(output), **output.rich()}, raw=True)  # type: ignore[no-untyped-call]

    def _check(self, name: str) -> Report:
        helpers = helpers_of(name, self._namespace, self._exercises)
        report = self._check_alone(name).blaming(map(self._check_alone, helpers))
        if report.state == "failed" and (borrowed := [helper for helper in helpers if helper in self._saved]):
            return report.adding(f"This used your {' and '.join(borrowed)} as last saved. Does its own check pass?")
        return report

    def _check_alone(self, name: str) -> Report:
        function = self._namespace.get(name)
        if name in self._links:
            lack = self._files().lack(name) if function is self._links[name] else None
            return Report(name, "missing", lack) if lack else Report(name, "unchecked")
        if function is None:
            return Report(name, "missing", f"Run the cell that defines {name}.")
        if is_stub(function):
            return Report(name, "missing", "Replace `raise NotImplementedError` with your code, and run that cell.")
        if not callable(function):
            return Report(name, "missing", f"The name {name} now holds a value. Run the cell that defines it again.")
        entry = self._exercises[name]
        with quiet(), watching_shortcuts(entry.banned, self._namespace) as shortcuts:
            return check_function(entry, self._namespace[name], shortcuts, self._locate)

    def _locate(self, file: str, line: int) -> str | None:
        if file.startswith(STUDENT_FILE):
            return self._files().locate(file, line)
        if CELL.search(file):
            return _quote(file, line)
        return f"{Path(file).name}, {_quote(file, line)}" if Path(file).parent == Path.cwd() else None

    def _link(self, name: str) -> Callable[..., Any]:
        def link(*args: Any, **kwargs: Any) -> Any:
            if name not in self._saved:
                self._saved[name] = self._files().function(name)
            return self._saved[name](*args, **kwargs)

        link.__doc__ = f"Your {name}, from the files saved beside this notebook."
        return link

    def _files(self) -> Folder:
        self._folder = self._folder or Folder(Path.cwd(), self._exercises)
        return self._folder

    def _refresh(self, *_: Any) -> None:
        """Forget the saved files, which may have changed since the last cell ran."""
        self._folder, self._saved = None, {}
        lend(self._links, self._namespace, Path.cwd())


def _quote(file: str, line: int) -> str:
    return f"line {line}: {linecache.getline(file, line).strip()}"
