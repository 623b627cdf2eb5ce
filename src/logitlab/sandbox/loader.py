"""Build a student's modules from the statements that one answer needs."""

import builtins
import inspect
import marshal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from logitlab.portable.checking.calling import Failure, Outcome, fresh
from logitlab.portable.checking.compare import as_numbers
from logitlab.sandbox.protocol import STUDENT_FILE, Program, Step

LIBRARIES = {"numpy", "scipy", "sklearn", "pandas", "matplotlib"}  # no file of a student's shadows these


def locate(filename: str, line: int) -> str | None:
    return f"{filename}:{line}" if filename.startswith(STUDENT_FILE) else None


def _as_array(value: Any) -> Any:
    """A student's helper may take a list of numbers where the solution takes only an array."""
    is_table = isinstance(value, list) and not any(isinstance(item, tuple) for item in value)
    return np.array(value) if is_table and as_numbers(value) is not None else value


class Loader:
    def __init__(
        self,
        program: Program,
        on_step: Callable[[int], None],
        call_helper: Callable[[str, tuple[Any, ...]], Outcome],
    ) -> None:
        self.program, self.on_step, self.call_helper = program, on_step, call_helper
        self.modules: dict[int, ModuleType] = {}
        self.failures: list[tuple[int, str, str, str]] = []

    def answer(self) -> Any:
        entry = self._module(self.program.entry)
        for position in range(len(self.program.modules)):  # now, so that a step that hangs can be left out
            self._module(position)
        return getattr(entry, self.program.function, None)

    def _module(self, position: int) -> ModuleType:
        if position in self.modules:
            return self.modules[position]
        source = self.program.modules[position]
        module = self.modules[position] = sys.modules[f"submission{position}"] = ModuleType(f"submission{position}")
        namespace = vars(module)
        # Every stub imports NumPy, so deleting that cell costs nothing.
        namespace["__builtins__"] = {**vars(builtins), "__import__": self._importer(position), "np": np}
        namespace["__builtins__"]["display"] = print
        namespace["__file__"] = f"{source.name}.py"
        functions = {name: self._link(name, home) for name, home in source.links.items()}
        namespace.update(functions)
        failed = [step for step in source.steps if self._run(step, namespace, functions)]
        # Cells that were moved about may use a name before the line that sets it.
        for step in failed:
            if not step.binds <= namespace.keys() - source.links.keys() or not step.binds:
                self._run(step, namespace, functions)
        for name in self.program.stand_ins.keys() - namespace.keys():  # one with a syntax error
            namespace[name] = self._stand_in(name, None)
        return module

    def _run(self, step: Step, namespace: dict[str, Any], functions: dict[str, Any]) -> bool:
        """Run one statement, and say whether it failed for want of a name."""
        self.on_step(step.id)
        failure = None
        try:
            exec(marshal.loads(step.code), namespace)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            failure = Failure.of(error, locate)
            self.failures.append((step.id, failure.kind, failure.message, failure.where))
        for name in step.defines:
            value = namespace.get(name)
            if callable(value) and value is not functions.get(name):
                functions[name] = self._stand_in(name, value) if name in self.program.stand_ins else value
        namespace.update(functions)
        return failure is not None and failure.kind == "NameError"

    def _link(self, name: str, home: int) -> Callable[..., Any]:
        return lambda *args, **kwargs: getattr(self._module(home), name)(*args, **kwargs)

    def _stand_in(self, name: str, own: Any) -> Callable[..., Any]:
        """Return a function that has the signature of the student's helper and the values of the right one."""
        arity, signature = self.program.stand_ins[name], None
        with suppress(TypeError, ValueError):
            signature = inspect.signature(own)

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            values = (*args, *kwargs.values())
            if len(args) > arity and own:  # what the extra arguments mean is not known
                return own(*args, **kwargs)
            if signature and len(args) != arity:
                bound = signature.bind(*args, **kwargs)
                bound.apply_defaults()
                values = bound.args[:arity]
            if any(map(callable, values)):  # a function cannot leave this process
                return own(*args, **kwargs)
            outcome = self.call_helper(name, tuple(map(_as_array, values)))
            if outcome.failure:
                raise ValueError(f"{name} cannot take these arguments")
            return np.float64(outcome.value) if isinstance(outcome.value, float) else fresh(outcome.value)

        return stand_in

    def _importer(self, importer: int) -> Callable[..., Any]:
        """Return an `__import__` that finds the student's other files by name, whatever folder they are in."""
        own: dict[str, int] = {}
        for position, module in enumerate(self.program.modules):
            if position != importer:
                own.setdefault(module.name, position)

        def import_(name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
            root, *rest = parts = name.split(".")
            members = [member for member in fromlist or () if member in own]
            foreign = not level and (root in LIBRARIES or root in sys.stdlib_module_names and root not in own)
            if foreign or parts[-1] not in own and not members:
                return __import__(name, scope, None, fromlist, level)
            found: Any = self._module(own[parts[-1]]) if parts[-1] in own else SimpleNamespace()
            for member in members:
                vars(found).setdefault(member, self._module(own[member]))
            for part in () if fromlist else reversed(rest):
                found = SimpleNamespace(**{part: found})
            return found

        return import_
