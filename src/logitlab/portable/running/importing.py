"""Python's own import, in the scratch copy. It differs in two ways.

A student's module runs a statement at a time, like any file of theirs. And where Python finds no module, a file of that
name in another folder will do, since platforms rename and flatten what they are given.
"""

import os
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from ..answers.script import LIBRARIES, Script
from ..answers.work import Work

Finder = Callable[[str, Sequence[str] | None], ModuleSpec | None]

AT_START_UP = {"abc", "codecs", "io", "math", "os", "site", "stat", *sys.builtin_module_names}


class Importer(ExitStack):
    """While it is open, the student's modules are found from `entry`. `execute` runs one in a namespace."""

    def __init__(
        self,
        work: Work,
        root: Path,
        entry: Script,
        script_at: Callable[[Path], Script],
        execute: Callable[[Script, dict[str, Any]], None],
    ) -> None:
        super().__init__()
        self._work, self._root, self._entry, self._script_at, self._execute = work, root, entry, script_at, execute
        self._own: set[str] = set()  # the names of the modules that were found here
        self._shadows = _shadows(work, entry)

    def __enter__(self) -> "Importer":
        hidden = [name for name, module in sys.modules.copy().items() if name in self._shadows or self._is_own(module)]
        self.callback(sys.modules.update, {name: sys.modules.pop(name) for name in hidden})
        self.callback(lambda: [sys.modules.pop(name, None) for name in self._own])
        self.enter_context(finding(self._on_the_path, sys.meta_path.index(PathFinder)))
        self.enter_context(finding(self._anywhere, len(sys.meta_path)))
        return self

    def named(self, module: str) -> Script | None:
        """Return the file of this name that lies nearest, and then the likeliest to be final."""
        folder = Path(self._entry.path).parent
        scripts = (script for script in self._work.scripts if script.source.module == module)
        others = [script for script in scripts if script is not self._entry]
        return min(others, key=lambda script: Path(script.path).parent != folder, default=None)

    def _on_the_path(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        entries = [entry for entry in (sys.path if path is None else path) if isinstance(entry, str)]
        own = [entry for entry in entries if not os.path.isabs(entry) or self._holds(entry)]  # noqa: PTH117
        if not own:
            return None
        for entry in own:  # a cell may have written the module, or changed the folder, within the clock's last tick
            sys.path_importer_cache.pop(entry or str(Path.cwd()), None)
        if path is None and name not in self._shadows and (name in LIBRARIES or name in sys.stdlib_module_names):
            return PathFinder.find_spec(name, [entry for entry in entries if entry not in own])
        spec = PathFinder.find_spec(name, path)
        if spec and any(self._holds(place) for place in [spec.origin or "", *(spec.submodule_search_locations or ())]):
            self._own.add(name)
            if isinstance(spec.loader, SourceFileLoader):
                file = Path(spec.loader.path).resolve()
                spec.loader = _Statements(name, str(file), lambda names: self._execute(self._script_at(file), names))
        return spec

    def _anywhere(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if parent and parent not in self._own:
            return None
        spec = None
        if (script := self.named(last)) and any(last in each.words for each in self._work.scripts):
            file = self._root / script.path
            loader = _Statements(name, str(file), lambda names: self._execute(script, names))
            spec = ModuleSpec(name, loader, origin=str(file))
            spec.has_location = True
            spec.submodule_search_locations = [str(file.parent)] if file.stem == "__init__" else None
        elif (folders := self._folders(last)) or self._leads_to_a_file(name):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = folders
        self._own.update([name] if spec else [])
        return spec

    def _folders(self, name: str) -> list[str]:
        folders = (folder for script in self._work.scripts for folder in (self._root / script.path).parents)
        return sorted({str(folder) for folder in folders if folder.name == name and self._holds(str(folder))})[:1]

    def _leads_to_a_file(self, name: str) -> bool:
        """Tell the `lib` of `from lib.util import f`, where `util.py` was handed in without its folder."""
        imports = (origin for script in self._work.scripts for s in script.statements for _, origin in s.imports)
        tails = (origin.removeprefix(f"{name}.") for origin in imports if origin.startswith(f"{name}."))
        return any(self.named(part) for tail in tails for part in tail.split("."))

    def _holds(self, path: str) -> bool:
        return bool(path) and f"{os.path.abspath(path)}{os.sep}".startswith(f"{self._root}{os.sep}")  # noqa: PTH100

    @staticmethod
    def _is_own(module: Any) -> bool:
        return type(module) is ModuleType and isinstance(vars(module).get("__loader__"), _Statements)


class _Statements(SourceFileLoader):
    def __init__(self, name: str, path: str, execute: Callable[[dict[str, Any]], None]) -> None:
        super().__init__(name, path)
        self._execute = execute

    def exec_module(self, module: ModuleType) -> None:
        self._execute(vars(module))


def finding(find: Finder, position: int = 0) -> ExitStack:
    """Put a finder among Python's, until the result is closed."""
    finder: Any = SimpleNamespace(find_spec=lambda name, path=None, target=None: find(name, path))
    sys.meta_path.insert(position, finder)
    (stack := ExitStack()).callback(lambda: setattr(sys, "meta_path", [f for f in sys.meta_path if f is not finder]))
    return stack


def after_import(names: Collection[str], action: Callable[[ModuleType], None]) -> ExitStack:
    """Call `action` on each of these modules as soon as it has been imported, until the result is closed."""

    class Followed(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            action(module)

    def find(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in names else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = Followed(name, spec.loader.path)
            return spec
        return None

    return finding(find)


def _shadows(work: Work, entry: Script) -> set[str]:
    """Return the standard modules that a script's neighbours replace. In a notebook, the standard ones come first."""
    if entry.source.is_notebook:
        return set()
    beside = [script for script in work.scripts if Path(script.path).parent == Path(entry.path).parent]
    wanted = {s.source.module for s in beside if any(s.source.module in o.imported for o in beside if o is not s)}
    return wanted.intersection(sys.stdlib_module_names) - AT_START_UP
