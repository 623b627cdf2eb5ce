"""The package of public checks that a handout carries: a copy of the checking code, with cases and plots."""

import base64
import io
import json
import zipfile
import zlib
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath
from typing import Any

from logitlab.course.folder import PACKAGE
from logitlab.handout.contents import PLOTS, Handout
from logitlab.handout.offline.public import INDEX

FOLDER = "_checks"  # intake never grades a folder of this name
# These need only NumPy, run on Python 3.10, and import each other relatively.
COPIED = ("checking/*.py", "intake/names.py", "sandbox/shortcuts.py", "handout/offline/*.py")


def package_files(handout: Handout, units: Collection[str], plots: bool) -> dict[str, str]:
    """Return the package's files by path, with the cases of `units` and, if asked for, their plots."""
    sources = {path.relative_to(PACKAGE): path for pattern in COPIED for path in PACKAGE.glob(pattern)}
    if plots and (drawing := [unit for unit in units if handout.units[unit].plots]):
        course = handout.course
        modules = (course.root / PLOTS).glob("*.py")
        sources |= {p.relative_to(course.root): p for p in modules if p.stem in drawing or p.stem not in course.units}
    files = {name.as_posix(): path.read_text(encoding="utf-8-sig") for name, path in sources.items()}
    files = {str(folder / "__init__.py"): "" for name in files for folder in PurePosixPath(name).parents} | files

    index: dict[str, Any] = {"exercises": {}, "plots": {}}
    for unit in handout.units.values():
        for task in unit.tasks:
            entry = {"unit": unit.name, "banned": task.listing.banned, "seconds": task.limits.seconds}
            index["exercises"][task.name] = entry | {"has_cases": unit.name in units}
            if unit.name in units:
                files[f"cases/{task.name}.json"] = _dumps(handout.sheets[task.name].to_json())
        if plots and unit.name in units:
            index["plots"] |= {plot.name: [unit.name, plot.needs] for plot in unit.plots}
    return dict(sorted((files | {INDEX: _dumps(index)}).items()))


def packed(package: str, files: Mapping[str, str]) -> str:
    """Return a zip that Python can import `package` from, compressed as a whole and written as text."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(f"{package}/{name}"), text)
    return base64.b64encode(zlib.compress(buffer.getvalue(), 9)).decode()


def _dumps(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
