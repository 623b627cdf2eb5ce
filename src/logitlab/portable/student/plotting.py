"""Draw one of the course's plots from a student's functions, whatever they do."""

import base64
import importlib
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..checking.calling import Failure, Locator, quiet
from ..checking.explaining import explain_failure
from .library import ROOT
from .notices import Notice
from .timing import time_limit

SECONDS = 120
STYLE = {
    "figure.figsize": (9, 3.5),
    "figure.constrained_layout.use": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.titlesize": 11,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


@dataclass(frozen=True)
class Picture:
    name: str
    png: bytes
    fine = True
    interrupted = False

    def __str__(self) -> str:
        return f"<plot: {self.name.replace('_', ' ')}>"

    def rich(self) -> dict[str, str]:
        return {"image/png": base64.b64encode(self.png).decode()}


def render_plot(module: str, name: str, functions: Sequence[Callable[..., Any]], locate: Locator) -> Picture | Notice:
    buffer = io.BytesIO()
    with quiet(), time_limit(SECONDS) as limit:
        try:
            import matplotlib.style
            from matplotlib.figure import Figure

            with matplotlib.style.context(["tableau-colorblind10", STYLE]):
                figure = Figure()
                getattr(importlib.import_module(f"{ROOT}.plots.{module}"), name)(figure, *functions)
                figure.savefig(buffer, format="png", dpi=96, facecolor="white")
        except BaseException as error:
            failure = limit.explain(Failure.of(error, locate))
            feedback = explain_failure(f'plot("{name}")', failure)
            return Notice("This plot could not be drawn", "note", feedback, failure)
    return Picture(name, buffer.getvalue())
