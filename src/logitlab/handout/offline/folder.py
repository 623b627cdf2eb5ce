"""The student's saved files: find each answer in them, and run only the statements that it needs."""

import __future__

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...checking.calling import TIMEOUT, Failure, quiet
from ...checking.feedback import describe_failure
from ...intake.names import finality, is_litter
from .answers import blame_helpers, helpers_of, lend
from .public import PATIENCE, Entry, as_timeout, check_function, time_limit
from .report import Report
from .source import Source


@dataclass
class Loaded:
    """What became of the statements that one answer needs."""

    namespace: dict[str, Any]
    failures: list[Failure] = field(default_factory=list)


class Folder:
    """Reads the modules and notebooks that lie directly in `path`, once."""

    def __init__(self, path: Path, exercises: Mapping[str, Entry]) -> None:
        self.path, self.exercises = path, exercises
        self.sources: list[Source] = []  # in the order in which the grader prefers them
        self.notes: list[str] = []
        self._loaded: dict[tuple[str, str], Loaded] = {}
        self._reports: dict[str, Report] = {}
        files = (file for file in path.iterdir() if file.suffix.lower() in (".py", ".ipynb"))
        for file in sorted(files, key=lambda file: finality(file.name)):
            try:
                self.sources += [] if is_litter(file.name, folder=False) else [Source(file)]
            except (OSError, ValueError, LookupError, TypeError, SyntaxError) as error:
                self.notes.append(f"{file.name} cannot be read ({error}). Save it again, as UTF-8.")

    def check(self, name: str) -> Report:
        report, home = self._check_alone(name), self._home(name)
        if home is None:
            return report
        helpers = helpers_of(name, self._load(home, name).namespace, self.exercises)
        report = blame_helpers(report, map(self._check_alone, helpers))
        if rivals := [s.name for s in self.sources if s.defines(name) and s.code_of(name) != home.code_of(name)]:
            remark = f"This is the {name} in {home.name}. The different one in {rivals[0]} does not count."
            return replace(report, text=f"{report.text}\n\n{remark}")
        return report

    def function(self, name: str, caller: Source | None = None) -> Any:
        """Return the student's function, from the caller's own file if it has one."""
        if (home := self._home(name, caller)) and callable(function := self._load(home, name).namespace.get(name)):
            return function
        raise NameError(self.lack(name) or f"the definition of {name} fails. Check it first.")

    def lack(self, name: str) -> str | None:
        """Say what to do about a function that no file gives."""
        unit = self.exercises[name].unit
        if self._home(name):
            return None
        if error := self._syntax_error(name):
            return f"Python cannot read {name} ({error.message}) at {error.where}"
        if any(name in statement.sets for source in self.sources for statement in source.statements):
            return f"{name} is not written yet. Write it in {unit}.ipynb or {unit}.py, and save."
        return f"{name} is in no file of this folder. Paste your `def {name}` here, or put your {unit}.ipynb beside it."

    def locate(self, place: str, line: int) -> str | None:
        place = Path(place).name if Path(place).parent == self.path else place  # a module that was imported
        return next(filter(None, (source.locate(place, line) for source in self.sources)), None)

    def _check_alone(self, name: str) -> Report:
        if name not in self._reports:
            self._reports[name] = self._judge(name)
        return self._reports[name]

    def _judge(self, name: str) -> Report:
        home = self._home(name)
        if (error := self._syntax_error(name)) and not (home and home.defines(name)):
            return Report(name, "failed", f"Reading {name}\n{describe_failure(error)}")
        loaded = self._load(home, name) if home else Loaded({})
        causes = [f"A line that {name} needs\n{describe_failure(failure)}" for failure in loaded.failures]
        stop = next((failure for failure in loaded.failures if failure.kind == TIMEOUT), None)
        if callable(loaded.namespace.get(name)) and not stop:
            report = check_function(self.exercises[name], loaded.namespace, self.locate)
            return report if report.fine else replace(report, text="\n\n".join([report.text, *causes]))
        if home and home.defines(name):
            return Report(name, "failed", "\n\n".join(causes) or f"{name} is not a function.", stop)
        unit = self.exercises[name].unit
        return Report(name, "missing", f"Write it in {unit}.ipynb or {unit}.py, and save.")

    def _home(self, name: str, caller: Source | None = None) -> Source | None:
        attempts = [source for source in [caller, *self.sources] if source and source.attempt(name)]
        return max(attempts, key=lambda source: source.defines(name), default=None)

    def _syntax_error(self, name: str) -> Failure | None:
        return next((source.broken[name] for source in self.sources if name in source.broken), None)

    def _load(self, source: Source, name: str) -> Loaded:
        if (source.name, name) in self._loaded:
            return self._loaded[source.name, name]
        namespace: dict[str, Any] = {"__name__": "answers", "__file__": str(self.path / source.name), "np": np}
        loaded = self._loaded[source.name, name] = Loaded(namespace)
        links = {other: self._link(other, source) for other in self.exercises if other != name}
        statements = source.needed_by(name, self.exercises)
        with quiet(), time_limit(self.exercises[name].seconds * PATIENCE) as limit:
            for statement in statements:
                namespace.update(links)
                try:
                    module = ast.Module([statement.node], [])
                    exec(compile(module, statement.place, "exec", __future__.annotations.compiler_flag), namespace)
                except BaseException as error:
                    loaded.failures.append(as_timeout(Failure.of(error, self.locate), limit))
                    if isinstance(error, KeyboardInterrupt):
                        break
        namespace.update(links)
        lend({other: self._link(other, None) for other in self.exercises}, {}, self.path)
        mentioned = {other for statement in statements for other in statement.reads} - self.exercises.keys()
        loaded.failures += [error for helper, error in source.broken.items() if helper in mentioned]
        return loaded

    def _link(self, name: str, caller: Source | None) -> Callable[..., Any]:
        found: list[Any] = []

        def link(*args: Any, **kwargs: Any) -> Any:
            found[:] = found or [self.function(name, caller)]
            return found[0](*args, **kwargs)

        return link
