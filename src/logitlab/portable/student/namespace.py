"""The student's functions as they stand in a running notebook."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any

from ..answers import statements
from ..running.shortcuts import ShortcutWatch


def is_stub(function: Any) -> bool:
    with suppress(OSError, TypeError, SyntaxError, IndexError):
        return statements.is_stub(ast.parse(textwrap.dedent(inspect.getsource(function))).body[0])
    return False


def lend(links: Mapping[str, Any], namespace: dict[str, Any]) -> None:
    """Put `links` in place of absent names and stubs."""
    taken = (name for name, link in links.items() if namespace.get(name) is not link)
    namespace.update({name: links[name] for name in taken if name not in namespace or is_stub(namespace[name])})


def helpers_of(name: str, namespace: Mapping[str, Any], exercises: Collection[str]) -> list[str]:
    """Return the other exercises that a function names, itself or through the student's own helpers."""
    names = [name]
    for each in names:
        function = namespace.get(each)
        if getattr(function, "__globals__", None) is namespace:
            codes = [function.__code__]  # type: ignore[union-attr]
            for code in codes:
                codes += [value for value in code.co_consts if isinstance(value, CodeType)]
                names += [other for other in code.co_names if other not in names]
    return [other for other in exercises if other in names[1:]]


@contextmanager
def watching_shortcuts(banned: Sequence[str], namespace: dict[str, Any]) -> Iterator[ShortcutWatch]:
    """Watch for the banned calls, also under a name that the student's code has already imported."""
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
            yield watch
        finally:
            watch.close()
            rebind()
