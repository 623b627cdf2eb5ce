"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

CourseFolder = Annotated[
    Path | None, Option("--course", metavar="DIR", help="Use this course in place of the bundled one.")
]
Only = Annotated[str | None, Option(metavar="NAMES", help="Exercises, units or `core`, separated by commas.")]
Seed = Annotated[int | None, Option(min=0, metavar="S", help="Draw other cases than the course's own.")]
NoSandbox = Annotated[bool, Option("--no-sandbox", help="Run the code unconfined. Only for code that you trust.")]
