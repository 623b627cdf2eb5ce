"""Cut out the statements that one answer needs. All else at top level is scratch work, and never runs."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from logitlab.answers.finding import Answer, Script, Strength, Work
from logitlab.answers.statements import Statement
from logitlab.sandbox.protocol import Module, Program, Step

INDIRECT_ACCESS = ("__import__", "__builtins__", "importlib", "pkgutil", "pydoc", "modules", "eval", "exec", "pickle")


class Slice:
    """There are two ways to read a file in which a name is set more than once.

    As written, a function sees each name as it was when the function was defined, and later lines are scratch
    work. Read literally, the last line to set a name wins, as it does when Python has run the whole file.
    """

    def __init__(self, work: Work, answer: Answer, literally: bool = False) -> None:
        self.work, self.answer, self._literally = work, answer, literally
        self.statements: dict[Statement, set[str]] = {}  # each with the functions that it defines
        self.helpers: set[str] = set()  # the other exercises that it uses
        self._wanted: set[tuple[int, str]] = set()
        self._links: dict[int, dict[str, int]] = defaultdict(dict)
        self._mentions: dict[int, set[str]] = defaultdict(set)
        self._pending: list[Statement] = []
        self._want(answer.file, answer.name)
        for statement in work.scripts[answer.file].statements if literally else ():
            if isinstance(statement.node, ast.Expr) and statement.raises_warnings:
                self._take(statement)
        while self._pending:
            while self._pending:
                self._follow(self._pending.pop())
            self._follow_imports()
        self.helpers.discard(answer.name)
        self.mentions = set().union(*self._mentions.values())

    @staticmethod
    def readings(work: Work, answer: Answer) -> Iterator["Slice"]:
        """Yield the answer as written and then, if that is another program, read literally."""
        yield (as_written := Slice(work, answer))
        if (literal := Slice(work, answer, literally=True)).statements != as_written.statements:
            yield literal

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

    def _want(self, file: int, name: str, reader: Statement | None = None) -> None:
        if (file, name) in self._wanted:
            return
        self._wanted.add((file, name))
        script = self.work.scripts[file]
        binders, changers = script.binders.get(name, []), script.changers.get(name, [])
        defines = {name} if name in script.functions else set()
        stars = script.binders.get("*", [])
        if name in self.work.exercises:
            self.helpers.add(name)
            imports = [statement for statement in binders if name in statement.imports]
            answer = self.work.answer(name, file)
            if answer and answer.file == file and answer.strength != Strength.BROKEN:
                binders, defines = answer.rebindings if self._literally else answer.statements, {name}
            elif answer and answer.file != file:  # as written, no import displaces it
                self._links[file][name] = answer.file
                self._want(answer.file, name)
                home = _module_name(self.work.scripts[answer.file])
                rivals = [statement for statement in [*imports, *stars] if home not in statement.mentions]
                binders, defines = rivals if self._literally else [], {name}
            elif answer or imports:  # either beats this file's stub
                binders, defines = imports, set()
        else:
            binders = [s for s in binders if name in s.functions or not defines or name not in dict(s.calls)]
            if not self._literally:
                binders, changers = _as_written(name, binders, changers, reader)
        for statement in [*changers, *stars]:
            self._take(statement)
        for statement in binders:
            self._take(statement).update(defines)

    def _take(self, statement: Statement) -> set[str]:
        if statement not in self.statements:
            self.statements[statement] = set()
            self._pending.append(statement)
        return self.statements[statement]

    def _follow(self, statement: Statement) -> None:
        file, script = statement.file, self.work.scripts[statement.file]
        self._mentions[file] |= statement.mentions
        for name in sorted(statement.mentions):
            if (file, name) in self._wanted:
                continue
            binders = script.binders.get(name, [])
            if not (binders or name in script.changers or name in self.work.exercises):
                continue
            # Running a def or import for nothing is harmless. For all else, `X.T` must not pull in a scratch `T`.
            harmless = binders and all(isinstance(s.node, (ast.FunctionDef, ast.Import)) for s in binders)
            if harmless or name in statement.reads:
                self._want(file, name, statement)

    def _follow_imports(self) -> None:
        """From each of the student's modules that needed code names, take every name that this code mentions."""
        for importer, mentions in list(self._mentions.items()):
            for file, script in enumerate(self.work.scripts):
                if file != importer and _module_name(script) in mentions:
                    self._want(file, "*")
                    for name in sorted(mentions & {*script.binders, *self.work.exercises}):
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


def _as_written(
    name: str, binders: list[Statement], changers: list[Statement], reader: Statement | None
) -> tuple[list[Statement], list[Statement]]:
    """Leave out what comes after the reader or under the main guard, unless the name has no value without it."""
    predefined = name == "np" or hasattr(builtins, name)

    def before(statement: Statement) -> bool:
        return not statement.guarded and (reader is None or statement.id <= reader.id)

    def unguarded(statement: Statement) -> bool:
        return not statement.guarded

    for counts in (before, unguarded):
        if predefined or any(map(counts, binders)):
            return list(filter(counts, binders)), list(filter(counts, changers))
    return binders, changers


def _module_name(script: Script) -> str:
    name = script.source.module
    return PurePosixPath(script.source.path).parent.name if name == "__init__" else name
