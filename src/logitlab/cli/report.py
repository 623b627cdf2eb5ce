"""`logitlab report`: the pages again, without grading."""

import os
from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import UsageError


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@options.anonymous
def report(folder: Path, anonymous: bool) -> None:
    """Rebuild the reports and grades.csv, without grading.

    DIR is the folder that holds results.json.
    """
    from logitlab import reports
    from logitlab.cli.classroom import print_paths, print_warnings
    from logitlab.records import results_file
    from logitlab.records.gradebook import Gradebook

    if os.path.isfile(folder):  # noqa: PTH113, since `Path.is_file` raises where it may not look
        if folder.name != results_file.FILE_NAME:
            raise UsageError(f"{folder} is a file. Give the folder that holds {results_file.FILE_NAME}.")
        folder = folder.parent
    gradebook = Gradebook.open(folder)
    print_warnings(gradebook)
    print_paths(reports.write_reports(gradebook, folder, anonymous))
