"""What an answer builds on, as far as its text tells. It is for showing and explaining: it never limits what runs."""

import ast
from collections.abc import Callable, Iterable
from functools import cached_property

from .script import Script
from .statements import ASSIGNMENTS, IMPORTS, Statement
from .work import Answer, Work

Choice = Callable[[Script, str], Iterable[Statement]]


class Uses:
    def __init__(self, work: Work, answer: Answer) -> None:
        self.work, self.answer = work, answer
        self.statements, self.names = self._follow(lambda script, name: script.binders.get(name, []))

    @cached_property
    def helpers(self) -> list[str]:
        """The other exercises that it may call, in teaching order."""
        return [name for name in self.work.exercises if name in self.names and name != self.answer.name]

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

    @property
    def has_work_below(self) -> bool:
        """Whether what stands below the answer's cell could change what it returns."""
        script = self.work.scripts[self.answer.file]

        def is_harmless(statement: Statement) -> bool:
            is_new = all(script.binders[name][0] is statement for name in statement.binds)
            return statement.is_inert and is_new and self.names.isdisjoint(statement.binds)

        return not all(map(is_harmless, script.statements[self.answer.end :]))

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
