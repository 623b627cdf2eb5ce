"""What holds for a student's functions wherever they come from: saved files or a running notebook."""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any

from .report import Report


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


def blame_helpers(report: Report, helpers: Iterable[Report]) -> Report:
    """The grader would put a right helper in place of a wrong one. Here, the student is sent to mend it."""
    if report.state != "failed" or report.stop:
        return report
    culprit = next((helper for helper in helpers if helper.state in ("failed", "missing")), None)
    if culprit is None:
        return report
    advice = f"{report.name} calls {culprit.name}, which is {culprit.label}. Start there: the fault may be all in it."
    return replace(report, text=f"{advice}\n\n{report.text}")
