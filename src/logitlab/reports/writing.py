"""Put the pages into a results folder, and touch no file that is not ours."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.records import grades_csv
from logitlab.records.gradebook import Gradebook
from logitlab.reports.pages import anonymous_page, class_page, feedback_page

REPORT = "report.html"
ANONYMOUS_REPORT = "report-anonymous.html"
FEEDBACK = "feedback"
SIGNATURE = b'<meta name="generator" content="logitlab">'
LONGEST_STEM = 100  # bytes


def write_reports(gradebook: Gradebook, folder: Path, anonymous: bool = False) -> dict[str, Path]:
    """Write `grades.csv` and the pages, and return their paths by purpose. An anonymous report is kept current."""
    names = page_names([row.student.id for row in gradebook.rows])
    pages = [folder / FEEDBACK / name for name in names]
    try:
        present = [*folder.glob(REPORT), *folder.glob(ANONYMOUS_REPORT), *(folder / FEEDBACK).glob("*.html")]
        ours = {path for path in present if _is_ours(path)}
        anonymous = anonymous or folder / ANONYMOUS_REPORT in ours
        grades_csv.write_grades_csv(gradebook, folder)
        for path in [folder / REPORT, *([folder / ANONYMOUS_REPORT] if anonymous else []), *pages]:
            if path not in ours and path.exists() and not _is_ours(path):
                raise UsageError(f"{path} was not written by logitlab. Move it, then run `logitlab report {folder}`.")
        (folder / FEEDBACK).mkdir(exist_ok=True)
        for path in ours - {folder / REPORT, folder / ANONYMOUS_REPORT, *pages}:
            path.unlink()
        for path, row in zip(pages, gradebook.rows, strict=True):
            page = feedback_page(gradebook, row).encode(errors="backslashreplace")
            if path not in ours or path.read_bytes() != page:
                path.write_bytes(page)  # with no flush to disk, which is slow: a page can always be made again
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    write_atomically(folder / REPORT, class_page(gradebook, [f"{FEEDBACK}/{quote(name)}" for name in names]))
    written = {"Class report": folder / REPORT}
    if anonymous:
        write_atomically(folder / ANONYMOUS_REPORT, anonymous_page(gradebook))
        written["Safe to project"] = folder / ANONYMOUS_REPORT
    return written | {"Students' pages": folder / FEEDBACK, "Marks": folder / grades_csv.FILE_NAME}


def page_names(ids: Sequence[str]) -> list[str]:
    """Return `ID.html` where every system can hold that name and tell it from the rest, or else add a hash."""
    stems = [_safe_stem(student_id) for student_id in ids]
    uses = Counter(map(_as_compared, stems))
    return [
        f"{stem}.html" if stem == student_id and uses[_as_compared(stem)] == 1 else f"{stem}~{_hash(student_id)}.html"
        for student_id, stem in zip(ids, stems, strict=True)
    ]


def _safe_stem(student_id: str) -> str:
    if re.fullmatch(r"\w{5,24}", student_id):  # the usual id, too long to be a device's name on Windows
        return student_id
    from pathvalidate import sanitize_filename

    plain = re.sub(r"[^\w .,@+'()-]", "_", student_id).lstrip(" .-")
    return str(sanitize_filename(plain, platform="universal", max_len=LONGEST_STEM)) or "student"


def _as_compared(stem: str) -> str:
    """Windows and macOS ignore letter case, and macOS how an accent is encoded."""
    return unicodedata.normalize("NFKD", stem.upper().casefold())


def _hash(student_id: str) -> str:
    return hashlib.sha256(student_id.encode(errors="surrogatepass")).hexdigest()[:12]


def _is_ours(path: Path) -> bool:
    """A page is ours if it is signed, or empty, as an interrupted run may leave it."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(200)
    return not head or SIGNATURE in head
