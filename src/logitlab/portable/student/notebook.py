"""`check` and `plot`, for the functions that a running notebook has defined."""

import linecache
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from .. import versions
from ..answers import remarks
from ..answers.uses import Uses
from ..checking.calling import quiet
from ..feedback import Feedback, Remark
from ..running.importing import after_import, finding
from ..running.links import Link
from .borrowing import Saved, stamp_of, unseen
from .history import History
from .library import Library
from .namespace import helpers_of, is_stub, lend, watching_shortcuts
from .notices import Notice, Summary, blaming
from .plotting import Picture, render_plot
from .public import check_here

CELL = re.compile(r"ipython-input-|[/\\]ipykernel_\d+[/\\]")  # in the file name of a cell's code
NOT_LOADED = "This assignment is graded by logitlab, which nbgrader has not loaded. Run `logitlab nbgrader` again.\n"

_notebook: "Notebook"


def start(namespace: dict[str, Any]) -> None:
    """A second run of the set-up cell keeps the first one's notebook, whose links the namespace holds."""
    global _notebook
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":  # public checks must never become a mark
        os.write(getattr(sys.stderr, "_original_stdstream_copy", 2), NOT_LOADED.encode())
        os._exit(1)
    if "_notebook" not in globals():
        _notebook = Notebook(namespace)


def check(function: Any = None) -> None:
    """Run the public checks on one function, as in `check(f)`, or with `check()` on all of this notebook's."""
    _notebook.check(function)


def plot(name: str) -> None:
    """Draw one of the lesson's plots from your functions."""
    _notebook.plot(name)


class StopRunAll(KeyboardInterrupt):
    """Ends Run All. The notice above it has already shown the line."""

    def _render_traceback_(self) -> list[str]:
        return []


class Notebook:
    """Lends the notebook each of the course's other exercises, which is looked up in the saved files when called."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace, self._library = namespace, Library.carried()
        self._exercises, self._own = self._library.exercises, self._library.asked
        self._saved = Saved(Path.cwd(), self._library)
        self._links = {name: Link(name, self._borrow) for name in self._exercises if name not in self._own}
        self._shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
        self._history = History(self._shell, namespace, self._library)
        if self._shell:
            self._shell.events.register("pre_run_cell", self._refresh)
        units = {exercise.unit for exercise in self._exercises.values()}
        after_import(units, self._lend_to)
        finding(self._find_notebook, len(sys.meta_path))
        self._refresh()

    def check(self, function: Any) -> None:
        self._refresh()
        if function is None:
            return self._show(Summary.of(self._own, self._check))
        names = [name for name in self._exercises if self._namespace.get(name) is function]
        name = function if isinstance(function, str) else names[0] if names else getattr(function, "__name__", None)
        if name in self._own:
            return self._show(self._check(name))
        if name in self._links:
            advice = f"Check {name} in the notebook for {self._exercises[name].unit}, after running its set-up cell."
        else:
            advice = (
                f"Pass one of this notebook's exercises itself, as in `check({self._own[0]})`: {', '.join(self._own)}."
            )
        return self._show(Notice.saying("Nothing was checked", "note", advice))

    def plot(self, name: str) -> None:
        self._refresh()
        if name not in self._library.plots:
            known = ", ".join(self._library.plots) or "none"
            return self._show(Notice.saying("There is no such plot", "note", f"This notebook has: {known}."))
        module, needs = self._library.plots[name]
        notices = Summary.of(needs, self._check_alone).notices
        if stuck := [notice for notice in notices if notice.stop]:
            return self._show(stuck[-1])
        if waiting := [notice for notice in notices if notice.state == "missing"]:
            causes = tuple(cause for each in waiting if each.name in self._links for cause in each.feedback.causes)
            advice = Feedback(causes).adding(Remark("Run this cell again once that is done."))
            heading = f"This plot needs your {' and '.join(notice.name for notice in waiting)}"
            return self._show(Notice(heading, "note", advice))
        if wrong := [f"`check({notice.name})`" for notice in notices if not notice.fine]:
            self._show(Notice.saying("This plot may mislead", "note", f"Get {' and '.join(wrong)} to pass first."))
        return self._show(render_plot(module, name, [self._namespace[need] for need in needs], self._locate))

    def _show(self, output: Notice | Summary | Picture) -> None:
        if os.environ.get("NBGRADER_VALIDATING"):  # a cell fails by writing to stderr, of which 80 columns are shown
            for line in [] if output.fine else str(output).split("\n"):
                print(textwrap.fill(line, 78, subsequent_indent=" " * 4), file=sys.stderr)
        elif self._shell is None:
            print(output)
        else:
            from IPython.display import display

            display({"text/plain": str(output), **output.rich()}, raw=True)  # type: ignore[no-untyped-call]
        if output.interrupted:
            raise StopRunAll

    def _check(self, name: str) -> Notice:
        helpers = helpers_of(name, self._namespace, self._exercises)
        notice = blaming(name, helpers, cache(self._check_alone))
        unchecked = [h for h in helpers if self._is_borrowed(h) and not self._exercises[h].has_cases]
        if notice.state == "failed" and unchecked:
            doubt = f"This used your {' and '.join(unchecked)} as last saved. Does its own check pass?"
            return notice.adding(Remark(doubt))
        return notice

    def _check_alone(self, name: str) -> Notice:
        function, exercise = self._namespace.get(name), self._exercises[name]
        if error := self._history.failure(name):
            advice = f"Python has not taken your new {name}. Mend the cell, and run it again."
            return Notice.saying(name, "failed", f"Its cell failed with {error}", advice)
        if name in self._links and function is self._links[name] and (lack := self._saved.lack(name)):
            return Notice(name, "missing", lack)
        if function is None or is_stub(function):
            todo = "Replace `raise NotImplementedError` with your code, and run that cell."
            if near := remarks.near_miss(self._history.work(), name):
                return Notice(name, "missing", Feedback(causes=(near[0],)))
            return Notice.saying(name, "missing", todo if function else f"Run the cell that defines {name}.")
        if not callable(function):
            advice = f"The name {name} now holds a value. Run the cell that defines it again."
            return Notice.saying(name, "failed", advice)
        if not exercise.has_cases:
            return Notice(name, "unchecked")
        noticed: dict[str, str] = {}
        with (
            quiet(),
            unseen(),
            versions.noticing(noticed),
            watching_shortcuts(exercise.banned, self._namespace) as watch,
        ):
            packages = [ban for ban in exercise.banned if "." not in ban]
            notice = check_here(exercise, watch.watching(self._namespace[name], packages), watch.calls, self._locate)
        return self._with_advice(notice, noticed)

    def _with_advice(self, notice: Notice, noticed: dict[str, str]) -> Notice:
        name = notice.name
        if self._is_borrowed(name):
            file = self._saved.file_of(name)
            advice = f"This is your {name} as last saved in {file}. Mend it there, and save that file."
            return notice.adding(Remark(advice))
        if not (answer := (work := self._history.work()).answers.get(name)):
            return notice
        if not notice.fine:
            return notice.adding(*remarks.on_form(work, answer))
        uses = Uses(work, answer)
        return notice.warning(self._library.warnings(versions.used_by(uses.code(), uses.imports) | noticed))

    def _is_borrowed(self, name: str) -> bool:
        return isinstance(self._namespace.get(name), Link) and not self._saved.lack(name)

    def _locate(self, file: str, line: int) -> str | None:
        if CELL.search(file):
            return _quote(file, line)
        if file.endswith("]"):
            return self._saved.work.locate(file, line)
        return f"{Path(file).name}, {_quote(file, line)}" if Path(file).parent == Path.cwd() else None

    def _borrow(self, name: str) -> Any:
        return self._saved.function(name)

    def _lend_to(self, module: ModuleType) -> None:
        """`from odds import sigmoid` must not give the stub in odds.py, when the answer is in odds.ipynb."""
        if Path(vars(module).get("__file__") or "/").parent == Path.cwd():
            lend(self._links, vars(module))

    def _find_notebook(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """As in the grader, a notebook can be imported where there is no module of its name."""
        if path is not None or not Path(f"{name}.ipynb").is_file():
            return None

        def execute(module: ModuleType) -> None:
            for script in (script for script in self._saved.work.scripts if script.path == f"{name}.ipynb"):
                vars(module).update(self._saved.run(script.number).own_names())
            vars(module).update(
                {each: link for each, link in self._links.items() if self._exercises[each].unit == name}
            )

        loader: Any = SimpleNamespace(create_module=lambda spec: None, exec_module=execute)
        return ModuleSpec(name, loader)

    def _refresh(self, *_: Any) -> None:
        """Forget the saved files, if they have changed since the last cell ran."""
        if stamp_of(Path.cwd()) != self._saved.stamp:
            self._saved = Saved(Path.cwd(), self._library)
        lend(self._links, self._namespace)


def _quote(file: str, line: int) -> str:
    return f"line {line}: {linecache.getline(file, line).strip()}"
