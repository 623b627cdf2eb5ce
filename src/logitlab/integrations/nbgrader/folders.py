"""A submission's two folders, wherever the course's config puts them."""

import glob
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from logitlab.errors import UsageError
from logitlab.intake import Entry, single_entry
from logitlab.portable.reading import formats
from logitlab.portable.reading.limits import Unreadable
from logitlab.portable.reading.tree import DiskFile

TIMESTAMP = "timestamp.txt"
RECEIPTS = (TIMESTAMP, "submission_secret.txt")  # what nbgrader's exchange adds, and needs to return feedback
RECEIPT_BYTES = 1000


@dataclass(frozen=True)
class StudentFolders:
    assignment: str
    student: str
    submitted: Path
    autograded: Path

    @property
    def notebook(self) -> Path:
        return self.autograded / f"{self.assignment}.ipynb"

    def entry(self) -> Entry:
        return replace(single_entry(self.submitted), id=self.student, platform="nbgrader")

    def receipts(self) -> dict[str, str]:
        """Return the only files that are passed on. No link is followed, since they end up with the student."""
        found = {}
        for name in RECEIPTS:
            with suppress(OSError, Unreadable):
                found[name] = formats.decode(DiskFile(name, self.submitted / name, None).read(RECEIPT_BYTES))
        return found

    def timestamp(self) -> datetime | None:
        """An unreadable time is never taken as being on time."""
        path, text = self.submitted / TIMESTAMP, self.receipts().get(TIMESTAMP)
        if text is None and not (path.is_symlink() or path.exists()) or text is not None and not text.strip():
            return None
        try:
            time: datetime = parse_utc((text or "unreadable").strip())
        except (ValueError, OverflowError) as error:
            raise UsageError(f"{path} holds no date. Correct it, or delete it.") from error
        return time


def find_folders(coursedir: CourseDirectory, assignments: str, students: str) -> list[StudentFolders]:
    """Return each submission that the two glob patterns match, whatever files it holds."""
    step, excluded = coursedir.submitted_directory, coursedir.student_id_exclude.split(",")
    layout = coursedir.format_path(step, "(?P<student>.*)", "(?P<assignment>.*)", escape=True)
    found = []
    for path in sorted(glob.glob(coursedir.format_path(step, students, assignments))):  # noqa: PTH207
        if (ids := re.match(layout, path)) and ids["student"] not in excluded and Path(path).is_dir():
            autograded = coursedir.format_path(coursedir.autograded_directory, ids["student"], ids["assignment"])
            found.append(StudentFolders(ids["assignment"], ids["student"], Path(path), Path(autograded)))
    return found
