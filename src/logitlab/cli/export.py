"""`logitlab export`: final marks into a platform's own grade sheet."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logitlab.errors import KitFault, UsageError


class Platform(StrEnum):
    canvas = "canvas"
    moodle = "moodle"


def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that `logitlab grade` wrote.")],
    to: Annotated[Platform, Option(case_sensitive=False, help="Whose sheet it is.")],
    sheet: Annotated[Path, Option(metavar="FILE", help="The grade sheet, as downloaded.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where the filled sheet goes.")],
    assignment: Annotated[
        str | None, Option(metavar="NAME", help="Its title or id, if Canvas's sheet has several.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace an earlier export.")] = False,
) -> None:
    """Fill in Canvas's or Moodle's grade sheet with the final marks."""
    from logitlab.cli.classroom import print_export, print_paths
    from logitlab.exports import canvas, moodle
    from logitlab.exports.sheet import UNGRADED, fill
    from logitlab.files import write_atomically
    from logitlab.gradebook import Gradebook, attempts
    from logitlab.gradebook.people import ClassList

    gradebook = Gradebook.open(folder)
    if gradebook.unattempted:
        raise UsageError(attempts.advice(gradebook.results, gradebook.unattempted))
    platform = canvas if to == Platform.canvas else moodle
    class_list = ClassList.read(sheet)
    if class_list.platform != to:
        advice = f"Use --to {class_list.platform}." if class_list.platform else platform.SOURCE
        raise UsageError(f"{sheet} is not {to.title()}'s grade sheet. {advice}")
    filled = fill(platform.open_sheet(class_list, assignment), gradebook)

    if out.is_dir():
        raise UsageError(f"--out {out} is a folder. Name a file, like {out / 'upload.csv'}.")
    files = {out: filled.to_csv().encode()}
    paths = {"Sheet to upload": out}
    if to == Platform.moodle:
        paths["Feedback files to upload"] = feedback = out.with_name(f"{out.stem}-feedback.zip")
        files[feedback] = moodle.feedback_zip(filled, gradebook)
    for path, content in files.items():
        _require_replaceable(path, content, sheet, force)
    for path, content in files.items():
        write_atomically(path, content)
    print_export(filled, gradebook)
    print_paths(paths)
    if to == Platform.moodle and filled.sheet.delimiter == ";":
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
