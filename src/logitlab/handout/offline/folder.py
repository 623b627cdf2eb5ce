"""The student's saved files: find each answer in them, and run only the statements that it needs."""

import __future__

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...checking.calling import Failure, quiet
from ...checking.feedback import describe_failure
from ...intake.names import finality, is_litter
from .public import Entry, check_function
from .report import Report
from .source import Source, Statement


class Folder:
    """Reads the modules and notebooks that lie directly in `path`, as they are now."""

    def __init__(self, path: Path, exercises: Mapping[str, Entry]) -> None:
        self.exercises = exercises
        self.sources: list[Source] = []  # in the order in which the grader prefers them
        self.notes: list[str] = []
        self._functions: dict[tuple[str, str], Any] = {}
        self._failures: list[Failure] = []
        for file in saved_files(path):
            try:
                self.sources.append(Source(file))
            except (OSError, ValueError, LookupError, TypeError, SyntaxError) as error:
                self.notes.append(f"{file.name} cannot be read ({error}). Save it again, as UTF-8.")

    def check(self, name: str) -> Report:
        home = self.home(name)
        if home is None:
            if errors := [source.broken[name] for source in self.sources if name in source.broken]:
                return Report(name, "failed", f"Python cannot read {name}:\n  {errors[0]}")
            unit = self.exercises[name].unit
            return Report(name, "missing", f"Write it in {unit}.py or {unit}.ipynb, and save.")
        self._failures.clear()
        function = self._load(home, name)
        remarks = [f"A line that {name} needs\n{describe_failure(failure)}" for failure in self._failures]
        if not callable(function):
            return Report(name, "failed", "\n\n".join(remarks) or f"{name} in {home.name} is not a function.")
        report = check_function(self.exercises[name], function, self.locate)
        remarks = [] if report.fine else remarks
        if rivals := [s.name for s in self.sources if s.attempt(name) and _code(s, name) != _code(home, name)]:
            remarks.append(f"This is the {name} in {home.name}. A different one in {rivals[0]} was not checked.")
        return replace(report, text="\n\n".join([report.text, *remarks]))

    def home(self, name: str, caller: Source | None = None) -> Source | None:
        """Return the file whose attempt counts: the caller's own, if it has one."""
        return next((source for source in [caller, *self.sources] if source and source.attempt(name)), None)

    def function(self, name: str, caller: Source | None = None) -> Any:
        """Return the student's function. Raises NameError if they have none."""
        if home := self.home(name, caller):
            return self._load(home, name)
        if errors := [source.broken[name] for source in self.sources if name in source.broken]:
            raise NameError(f"Python cannot read {name}. {' '.join(errors[0].split())}")
        unit = self.exercises[name].unit
        if not any(name in statement.sets for source in self.sources for statement in source.statements):
            raise NameError(f"{name} is not here. Paste your `def {name}` from the {unit} unit into this file or cell.")
        raise NameError(f"{name} is not written yet. Write it in the {unit} unit, and save that file.")

    def locate(self, place: str, line: int) -> str | None:
        return next(filter(None, (source.locate(place, line) for source in self.sources)), None)

    def _load(self, source: Source, name: str) -> Any:
        if (source.name, name) not in self._functions:
            statements = self._needed(source, name)
            namespace: dict[str, Any] = {"__name__": "answers", "__file__": source.name, "np": np}
            links = {other: self._link(other, source) for other in self.exercises if other != name}
            with quiet():
                for statement in statements:
                    namespace.update(links)  # an import of a stub must not hide the attempt
                    self._run(statement, namespace)
            namespace.update({other: link for other, link in links.items()})
            self._functions[source.name, name] = namespace.get(name)
        return self._functions[source.name, name]

    def _needed(self, source: Source, name: str) -> list[Statement]:
        needed = source.attempt(name) + [statement for statement in source.statements if "*" in statement.sets]
        for statement in needed:
            names = statement.reads - self.exercises.keys()
            needed += [other for other in source.statements if other.sets & names and other not in needed]
        return sorted(needed, key=lambda s: (name in s.sets, source.statements.index(s)))

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> None:
        try:
            module = ast.Module([statement.node], [])
            exec(compile(module, statement.place, "exec", __future__.annotations.compiler_flag), namespace)
        except (Exception, SystemExit) as error:
            self._failures.append(Failure.of(error, self.locate))

    def _link(self, name: str, caller: Source) -> Callable[..., Any]:
        found: list[Any] = []

        def link(*args: Any, **kwargs: Any) -> Any:
            found[:] = found or [self.function(name, caller)]
            return found[0](*args, **kwargs)

        return link


def saved_files(folder: Path) -> list[Path]:
    files = (path for path in folder.iterdir() if path.suffix.lower() in (".py", ".ipynb") and path.is_file())
    return sorted((f for f in files if not is_litter(f.name, folder=False)), key=lambda file: finality(file.name))


def _code(source: Source, name: str) -> list[str]:
    return [ast.dump(statement.node) for statement in source.attempt(name)]
