"""`logitlab report`: the pages again, without grading."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.errors import UsageError


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that holds results.json.")],
    anonymous: Annotated[
        bool, Option("--anonymous", help="Also write report-anonymous.html, which is safe to project.")
    ] = False,
) -> None:
    """Rebuild the class report, grades.csv and each student's feedback, without grading."""
    from logitlab import reports, results
    from logitlab.cli.classroom import print_paths, print_warnings
    from logitlab.gradebook import Gradebook

    if os.path.isfile(folder):  # noqa: PTH113, since `Path.is_file` raises where it may not look
        if folder.name != results.FILE_NAME:
            raise UsageError(f"{folder} is a file. Give the folder that holds {results.FILE_NAME}.")
        folder = folder.parent
    gradebook = Gradebook.open(folder)
    print_warnings(gradebook.warnings)
    print_paths(reports.write_reports(gradebook, folder, anonymous))
