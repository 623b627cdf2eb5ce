"""The student's functions as they stand in a running notebook."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

from ...sandbox.shortcuts import ShortcutWatch


def is_stub(function: Any) -> bool:
    return hasattr(function, "__code__") and function.__code__.co_names == ("NotImplementedError",)


def lend(links: Mapping[str, Callable[..., Any]], namespace: dict[str, Any], folder: Path) -> None:
    """Put `links` in place of absent names and stubs, here and in the modules that were imported from `folder`."""
    files = {module: str(vars(module).get("__file__")) for module in _top_level_modules()}
    for names in [namespace, *(vars(module) for module, file in files.items() if Path(file).parent == folder)]:
        names.update({name: link for name, link in links.items() if name not in names or is_stub(names[name])})


def _top_level_modules() -> Iterable[Any]:
    return [module for name, module in sys.modules.copy().items() if "." not in name and type(module) is type(sys)]


def helpers_of(name: str, namespace: Mapping[str, Any], exercises: Collection[str]) -> list[str]:
    """Return the other exercises that a function names, itself or through the student's own helpers."""
    names = [name]
    for each in names:
        function = namespace.get(each)
        if (each == name or each not in exercises) and getattr(function, "__globals__", None) is namespace:
            codes = [function.__code__]  # type: ignore[union-attr]
            for code in codes:
                codes += [value for value in code.co_consts if isinstance(value, CodeType)]
                names += [other for other in code.co_names if other not in names]
    return [other for other in exercises if other in names[1:]]


@contextmanager
def watching_shortcuts(banned: Sequence[str], namespace: dict[str, Any]) -> Iterator[set[str]]:
    """Collect the banned calls, also those under a name that the student's code has already imported."""
    places = [(sys.modules.get(module), name) for module, _, name in (ban.rpartition(".") for ban in banned)]
    aliases = {
        alias: (module, name)
        for module, name in places
        for alias, value in namespace.items()
        if hasattr(module, name) and value is getattr(module, name)
    }

    def rebind() -> None:
        namespace.update({alias: getattr(module, name) for alias, (module, name) in aliases.items()})

    with ShortcutWatch(banned) as watch:
        rebind()
        try:
            yield watch.calls
        finally:
            watch.close()
            rebind()
