"""The package of public checks that a handout carries: a copy of the checking code, with cases and plots."""

import base64
import json
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any

from logitlab.files import PACKAGE
from logitlab.handout.contents import PLOTS, Handout
from logitlab.handout.offline.library import INDEX, Entry

FOLDER = "_checks"  # intake never grades a folder of this name
# These must need only NumPy and Python 3.10.
COPIED = (
    "answers/*.py",
    "portable/checking/*.py",
    "handout/offline/*.py",
    *(f"portable/reading/{name}.py" for name in ("layout", "limits", "model", "names", "tree")),
    *(f"sandbox/{name}.py" for name in ("loader", "protocol", "shortcuts")),
)
PATIENCE = 5  # times the grader's limit, which counts only CPU time and no imports


def package_files(handout: Handout, units: Collection[str], plots: bool) -> dict[str, str]:
    """Return the package's files by path, with the cases of `units` and, if asked for, their plots."""
    files = _engine_files()
    if plots and (drawing := [unit for unit in units if handout.units[unit].plots]):
        for path in (handout.course.root / PLOTS).glob("*.py"):
            if path.stem in drawing or path.stem not in handout.course.units:
                files[f"{PLOTS}/{path.name}"] = path.read_text(encoding="utf-8-sig")
    files = {str(folder / "__init__.py"): "" for name in files for folder in PurePosixPath(name).parents} | files

    index: dict[str, Any] = {"exercises": [], "plots": {}}
    for unit in handout.units.values():
        for task in unit.tasks:
            listing, seconds = task.listing, task.limits.seconds * PATIENCE
            entry = Entry(task.name, unit.name, listing.parameters, listing.banned, seconds, unit.name in units)
            index["exercises"].append(asdict(entry))
            if entry.has_cases:
                files[f"cases/{task.name}.json"] = _dumps(handout.sheets[task.name].to_json())
        if plots and unit.name in units:
            index["plots"] |= {plot.name: [unit.name, plot.needs] for plot in unit.plots}
    return dict(sorted((files | {INDEX: _dumps(index)}).items()))


def packed(package: str, files: Mapping[str, str]) -> str:
    """Return the files as the set-up cell holds them."""
    by_path = {f"{package}/{name}": text for name, text in files.items()}
    return base64.b64encode(zlib.compress(_dumps(by_path).encode(), 9)).decode()


def _engine_files() -> dict[str, str]:
    """Return the copies, which import each other relatively."""
    files = {"intake/__init__.py": "from ..portable.reading.model import Broken, Cell, SourceFile, Submission\n"}
    for path in (path for pattern in COPIED for path in PACKAGE.glob(pattern)):
        name = path.relative_to(PACKAGE)
        text = path.read_text(encoding="utf-8")
        files[name.as_posix()] = re.sub(r"(?m)^from logitlab\.", "from " + "." * len(name.parts), text)
    return files


def _dumps(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
