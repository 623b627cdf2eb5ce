"""What an answer builds on, as far as its text tells. That may be too little, so it stops nothing running."""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .script import Script
from .statements import ASSIGNMENTS, IMPORTS, Statement
from .work import Answer, Work

Choice = Callable[[Script, str], Iterable[Statement]]


class View(NamedTuple):
    """How far to run which file."""

    file: int
    end: int | None  # a count of statements; None for all
    has_all_helpers: bool = True  # no function that the answer uses is defined further down


class Uses:
    def __init__(self, work: Work, answer: Answer) -> None:
        self.work, self.answer = work, answer
        self.statements, self.names = self._follow(lambda script, name: script.binders.get(name, []))

    @cached_property
    def helpers(self) -> list[str]:
        """The other exercises that it may call, in teaching order."""
        return [name for name in self.work.exercises if name in self.names and name != self.answer.name]

    @cached_property
    def variables(self) -> set[str]:
        """The names that it uses for anything but functions, classes and imports."""
        return {name for s in self.statements if not s.is_definition for name in s.binds} & self.names

    @cached_property
    def mentions(self) -> frozenset[str]:
        return frozenset().union(*(statement.mentions for statement in self.statements))

    @cached_property
    def imports(self) -> list[str]:
        """The full names of what it imports: within its functions, above them, or with a star."""
        stars = self.work.scripts[self.answer.home].binders.get("*", [])
        named = [origin for statement in [*self.statements, *stars] for _, origin in statement.imports]
        return sorted({*named, *(name for statement in self.statements for name in statement.imported_within)})

    @cached_property
    def own_statements(self) -> list[Statement]:
        """The answer with its private helpers and constants, but no import and no other answer."""
        statements, _ = self._follow(self._last_setter)
        return sorted(statements, key=lambda statement: (statement.file, statement.index))

    def code(self) -> str:
        return "\n\n".join(dict.fromkeys(statement.source for statement in self.own_statements))

    @cached_property
    def scripts(self) -> list[Script]:
        """The files that may run for it."""
        homes = (self.work.answers[name].home for name in self.helpers if name in self.work.answers)
        found = [self.work.scripts[file] for file in dict.fromkeys([self.answer.file, *homes])]
        for script in found:
            found += [other for other in self.work.modules_of(script) if other not in found]
        return found

    @cached_property
    def views(self) -> list[View]:
        """The whole file, and then the earlier points of it at which the answer may have been otherwise.

        Those are where its last helper is defined, and its own cell. If it is imported, its own file follows.
        """
        work, answer = self.work, self.answer
        views = [View(answer.file, None), *self._points(answer)]
        module = work.scripts[answer.home].source.module
        homes = {each.home: each for each in work.attempts[answer.name] if each.file == each.home}
        if answer.file != answer.home and sum(work.scripts[file].source.module == module for file in homes) == 1:
            views += [View(answer.home, None), *self._points(homes[answer.home])]
        return views

    def _points(self, answer: Answer) -> Iterator[View]:
        script = self.work.scripts[answer.file]
        below = script.statements[answer.end :]
        used = (s for s in reversed(below) if s.functions.keys() & self.names - {answer.name} and not s.as_main)
        last_helper = next(used, None)
        complete = script.end_of_cell(last_helper, answer.name) if last_helper else answer.end

        def is_harmless(statement: Statement) -> bool:
            is_new = all(script.binders[name][0] is statement for name in statement.binds)
            return statement.is_inert and is_new and self.names.isdisjoint(statement.binds)

        for end in dict.fromkeys([complete, answer.end]):
            if not all(map(is_harmless, script.statements[end:])):
                yield View(answer.file, end, has_all_helpers=end == complete)

    def _last_setter(self, script: Script, name: str) -> list[Statement]:
        if name in self.work.exercises:
            return []
        kinds = (ast.ClassDef, *ASSIGNMENTS)
        values = [s for s in script.binders.get(name, []) if isinstance(s.node, kinds)]
        above = [s for s in values if s.file != self.answer.file or s.index < self.answer.end]
        return (script.definitions(name) or above or values[:1])[-1:]

    def _follow(self, choose: Choice) -> tuple[list[Statement], set[str]]:
        """Follow each name to the chosen statements that set it, in the reader's file or a module that it names."""
        work, names = self.work, {self.answer.name}
        found = dict.fromkeys(self.answer.statements)
        seen: set[tuple[int, str]] = set()
        pending = list(found)
        for statement in pending:
            script = work.scripts[statement.file]
            for name in sorted(name for name in statement.mentions if (statement.file, name) not in seen):
                own = list(choose(script, name))
                elsewhere = [s for other in self.work.modules_of(script) for s in choose(other, name)]
                if name in work.answers and not own and name != self.answer.name:
                    elsewhere += choose(work.scripts[work.answers[name].home], name)
                # `X.T` must not pull in a scratch `T`. Telling the two apart is slow, and needless for a def.
                if not all(s.functions or isinstance(s.node, IMPORTS) for s in own) and name not in statement.reads:
                    own = []
                elif own and not any(isinstance(s.node, IMPORTS) for s in own):
                    elsewhere = []
                if own or elsewhere or name in work.exercises or name in script.broken:
                    names.add(name)
                    seen.add((statement.file, name))
                pending += [each for each in own + elsewhere if each not in found]
                found |= dict.fromkeys(own + elsewhere)
        return list(found), names
