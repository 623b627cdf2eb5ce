"""`logitlab export`: final marks into a platform's own grade sheet."""

from pathlib import Path

import click

from logitlab.cli import options
from logitlab.errors import KitFault, UsageError


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.option("--to", type=click.Choice(["canvas", "moodle"], False), required=True, help="Whose sheet it is.")
@click.option("--sheet", type=options.PATH, required=True, metavar="FILE", help="The grade sheet, as downloaded.")
@click.option("--out", type=options.PATH, required=True, metavar="FILE", help="Where the filled sheet goes.")
@click.option("--assignment", metavar="NAME", help="Its title or id, if Canvas's sheet has several.")
@click.option("--force", is_flag=True, help="Replace an earlier export.")
def export(folder: Path, to: str, sheet: Path, out: Path, assignment: str | None, force: bool) -> None:
    """Fill in Canvas's or Moodle's grade sheet with the final marks.

    DIR is the folder that `logitlab grade` wrote.
    """
    from logitlab.cli.classroom import print_export, print_paths
    from logitlab.files import write_atomically
    from logitlab.integrations import canvas, moodle
    from logitlab.integrations.grade_sheet import UNGRADED, fill
    from logitlab.records import attempts
    from logitlab.records.class_list import ClassList
    from logitlab.records.gradebook import Gradebook

    gradebook = Gradebook.open(folder)
    if gradebook.unattempted:
        raise UsageError(attempts.advice(gradebook.results, gradebook.unattempted))
    platform = canvas if to == "canvas" else moodle
    class_list = ClassList.read(sheet)
    if class_list.platform != to:
        advice = f"Use --to {class_list.platform}." if class_list.platform else platform.SOURCE
        raise UsageError(f"{sheet} is not {to.title()}'s grade sheet. {advice}")
    filled = fill(platform.open_sheet(class_list, assignment), gradebook)

    if out.is_dir():
        raise UsageError(f"--out {out} is a folder. Name a file, like {out / 'upload.csv'}.")
    files = {out: filled.to_csv().encode()}
    paths = {"Sheet to upload": out}
    if to == "moodle":
        paths["Feedback files to upload"] = feedback = out.with_name(f"{out.stem}-feedback.zip")
        files[feedback] = moodle.feedback_zip(filled, gradebook)
    for path, content in files.items():
        _require_replaceable(path, content, sheet, force)
    for path, content in files.items():
        write_atomically(path, content)
    print_export(filled, gradebook)
    print_paths(paths)
    if to == "moodle" and filled.sheet.delimiter == ";":
        print("In Moodle's upload form, set the separator to semicolon.")
    if ungraded := filled.remarks[UNGRADED]:
        raise KitFault(f"{len(ungraded)} UNGRADED and given no mark. Grade again, or override the mark.")


def _require_replaceable(path: Path, content: bytes, sheet: Path, force: bool) -> None:
    if not path.exists():
        return
    if path.samefile(sheet):
        raise UsageError(f"--out {path} is the downloaded sheet, which is never changed. Choose another name.")
    if not force and not (path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content):
        raise UsageError(f"{path} exists. Choose another --out, or replace it with --force.")
