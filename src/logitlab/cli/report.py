"""`logitlab report`: the pages again, without grading."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def report(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that holds results.json.")],
    anonymous: Annotated[
        bool, Option("--anonymous", help="Also write report-anonymous.html, which is safe to project.")
    ] = False,
) -> None:
    """Rebuild the class report, grades.csv and each student's feedback, without grading."""
    from logitlab.checking.text import printable
    from logitlab.gradebook import Gradebook
    from logitlab.reports import ANONYMOUS_REPORT, FEEDBACK, REPORT, write_reports

    folder = folder.parent if folder.is_file() else folder
    gradebook = Gradebook.open(folder)
    write_reports(gradebook, folder, anonymous)
    lines = [f"Note: {warning}" for warning in gradebook.warnings]
    lines += [f"Class report: {folder / REPORT}", f"Students' pages: {folder / FEEDBACK}"]
    lines += [f"Safe to project: {folder / ANONYMOUS_REPORT}"] if anonymous else []
    print("\n".join(map(printable, lines)))
