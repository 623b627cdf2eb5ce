"""Keep each student's result as it is finished, so that an interrupted or repeated run redoes nothing."""

import hashlib
import json
import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from logitlab.errors import UsageError
from logitlab.files import remove_partial_files
from logitlab.records.results import Results
from logitlab.records.results_file import FILE_NAME, StoredStudent, dumps, load_results
from logitlab.records.students import Student

JOURNAL = ".journal.jsonl"
LOCK = ".lock"


class Journal(ExitStack):
    """Holds the results folder for one run. `blank` is this run's results, as yet without students."""

    def __init__(self, folder: Path, blank: Results) -> None:
        super().__init__()
        self._path, self._key = folder / JOURNAL, _key(blank)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.enter_context(FileLock(folder / LOCK, timeout=0))
            remove_partial_files(folder)
        except Timeout as error:
            raise UsageError(f"Another run is writing to {folder}. Wait for it, or choose another --out.") from error
        except OSError as error:
            raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from error
        with ExitStack() as undo:
            undo.callback(self.close)
            self.earlier = earlier_results(folder)
            undo.pop_all()
        known = self.earlier.students if self.earlier and _key(self.earlier) == self._key else []
        lines = self._read()
        known = [*known, *(student for key, student in lines if key == self._key)]
        self.known = {student.id: student.work for student in known if student.work.is_settled}
        self.begun = {student.id for _, student in lines}  # by runs that were stopped

    def add(self, student: Student) -> None:
        try:
            with self._path.open("a", encoding="ascii") as file:
                # The line end comes first, so that a line cut off by a full disk spoils no other.
                file.write("\n" + f'["{self._key}", {StoredStudent.of(student).dumps()}]')
        except OSError as error:
            raise UsageError(f"Cannot write {self._path}: {error.strerror}. The same command resumes.") from error

    def discard(self) -> None:
        """Call once `results.json` holds all that the journal does."""
        self._path.unlink(missing_ok=True)

    def _read(self) -> list[tuple[str, Student]]:
        lines = []
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, msgspec.ValidationError):
                    key, student = json.loads(line)
                    lines.append((key, msgspec.convert(student, StoredStudent).student()))
        return lines


def _key(results: Results) -> str:
    """Sum up all that decides a mark, the submission aside."""
    return hashlib.sha256(dumps(replace(results, students=[], chosen=True, unfinished=[])).encode()).hexdigest()


def earlier_results(folder: Path) -> Results | None:
    path = folder / FILE_NAME
    try:
        return load_results(path) if os.path.exists(path) else None  # noqa: PTH110, which raises where it may not look
    except UsageError as error:
        raise UsageError(f"{error} It was left alone: move it, or choose another --out.") from error
