"""The ways in which a command stops. A student's mistake is none of them: it is a mark."""

import difflib
from collections.abc import Iterable


class UsageError(Exception):
    """The call was wrong. The message is one line that names the cause; the exit code is 2."""


class CourseError(UsageError):
    """The course's own code failed. The message names its file and line."""


class KitFault(Exception):
    """The kit or the course is at fault, so no mark may be given. The exit code is 3."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Word an error about a mistyped name, with the nearest right one."""
    nearest = difflib.get_close_matches(name.lower(), list(known), n=1, cutoff=0.4)
    return f"there is no {what} {name!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")
