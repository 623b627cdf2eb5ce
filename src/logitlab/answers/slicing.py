"""Cut out the statements that one answer needs. All else at top level is scratch work, and never runs."""

import ast
from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from logitlab.answers.finding import Answer, Script, Strength, Work
from logitlab.answers.statements import Statement
from logitlab.sandbox.protocol import Module, Program, Step

INDIRECT_ACCESS = ("__import__", "__builtins__", "importlib", "pkgutil", "pydoc", "modules", "eval", "exec", "pickle")


class Slice:
    def __init__(self, work: Work, answer: Answer) -> None:
        self.work, self.answer = work, answer
        self.statements: dict[Statement, set[str]] = {}  # each with the functions that it defines
        self.helpers: set[str] = set()  # the other exercises that it uses
        self._wanted: set[tuple[int, str]] = set()
        self._links: dict[int, dict[str, int]] = defaultdict(dict)
        self._mentions: dict[int, set[str]] = defaultdict(set)
        self._pending: list[Statement] = []
        self._want(answer.file, answer.name)
        while self._pending:
            while self._pending:
                self._follow(self._pending.pop())
            self._follow_imports()
        self.helpers.discard(answer.name)
        self.mentions = set().union(*self._mentions.values())

    def program(self, banned: Collection[str], stand_ins: dict[str, int], skip: Collection[int] = ()) -> Program:
        files = sorted({file for file, _ in self._wanted})
        steps = defaultdict(list)
        for statement in sorted(self.statements, key=lambda statement: statement.id):
            if statement.id not in skip:
                defines = frozenset(self.statements[statement])
                steps[statement.file].append(Step(statement.id, statement.bytecode, statement.binds, defines))
        modules = [
            Module(
                _module_name(self.work.scripts[file]),
                steps[file],
                {name: files.index(home) for name, home in self._links[file].items()},
            )
            for file in files
        ]
        entry = files.index(self.answer.file)
        # Watching slows a Python loop down, so only bans that the code could reach are watched.
        indirect = not self.mentions.isdisjoint(INDIRECT_ACCESS)
        watched = tuple(ban for ban in banned if indirect or ban.partition(".")[0] in self.mentions)
        return Program(self.answer.name, entry, modules, self._data(), stand_ins, watched)

    def own_statements(self) -> list[Statement]:
        """Return the answer with its private helpers and constants, but no import and no other answer."""
        exercises = self.work.exercises
        return [
            statement
            for statement in sorted(self.statements, key=lambda statement: statement.id)
            if statement in self.answer.statements or not statement.imports and statement.binds.isdisjoint(exercises)
        ]

    def code(self) -> str:
        return "\n\n".join(dict.fromkeys(statement.source for statement in self.own_statements()))

    def _want(self, file: int, name: str) -> None:
        if (file, name) in self._wanted:
            return
        self._wanted.add((file, name))
        script = self.work.scripts[file]
        binders = script.binders.get(name, [])
        defines = {name} if name in script.functions else set()
        if name in self.work.exercises:
            self.helpers.add(name)
            imports = [statement for statement in binders if name in statement.imports]
            answer = self.work.answer(name, file)
            if answer and answer.file == file and answer.strength != Strength.BROKEN:
                binders, defines = answer.statements, {name}
            elif answer or imports:  # either beats this file's stub
                binders, defines = imports, set()
                if answer and answer.file != file:
                    self._links[file][name] = answer.file
                    self._want(answer.file, name)
        elif defines:
            binders = [s for s in binders if name in s.functions or name not in (callee for callee, _ in s.calls)]
        changers = script.changers.get(name, [])
        # The main guard's statements count only for a name that nothing else sets.
        guarded_only = all(statement.guarded for statement in binders)
        for statement in [*binders, *changers, *script.binders.get("*", [])]:
            if guarded_only or not statement.guarded or name in statement.functions:
                if statement not in self.statements:
                    self.statements[statement] = set()
                    self._pending.append(statement)
                self.statements[statement] |= defines if statement in binders else set()

    def _follow(self, statement: Statement) -> None:
        file, script = statement.file, self.work.scripts[statement.file]
        self._mentions[file] |= statement.mentions
        for name in statement.mentions:
            if (file, name) in self._wanted:
                continue
            binders = script.binders.get(name, [])
            if not (binders or name in script.changers or name in self.work.exercises):
                continue
            # Running a def or import for nothing is harmless. For all else, `X.T` must not pull in a scratch `T`.
            harmless = binders and all(isinstance(s.node, (ast.FunctionDef, ast.Import)) for s in binders)
            if harmless or name in statement.reads:
                self._want(file, name)

    def _follow_imports(self) -> None:
        """From each of the student's modules that needed code names, take every name that this code mentions."""
        for importer, mentions in list(self._mentions.items()):
            for file, script in enumerate(self.work.scripts):
                if file != importer and _module_name(script) in mentions:
                    self._want(file, "*")
                    for name in mentions & {*script.binders, *self.work.exercises}:
                        self._want(file, name)
                    if "*" in script.binders:  # it may pass on names from a third module
                        self._mentions[file] |= mentions

    def _data(self) -> dict[str, bytes]:
        """Return the data files that the code names, placed as the student's own run would find them."""
        if not (data := self.work.submission.data):
            return {}
        strings = {text for statement in self.statements for text in statement.strings}
        home = PurePosixPath(self.work.scripts[self.answer.file].source.path).parent
        named = (path for path in map(PurePosixPath, data) if any(path.name in text for text in strings))
        return {str(p.relative_to(home) if p.is_relative_to(home) else p): data[str(p)] for p in named}


def _module_name(script: Script) -> str:
    name = script.source.module
    return PurePosixPath(script.source.path).parent.name if name == "__init__" else name
