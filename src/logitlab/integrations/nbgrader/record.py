"""What decides an assignment's marks. It lies outside every folder that nbgrader copies to students."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.files import write_atomically

RECORDS = "logitlab-records"
FILE_NAME = "assignment.json"


@dataclass(frozen=True)
class AssignmentRecord:
    course: str | None  # absolute, or relative to nbgrader's root; None for the bundled course
    points: dict[str, float]  # the selection, as it was when the notebook was written
    seed: int
    sandbox: bool

    def course_folder(self, root: Path) -> Path | None:
        return None if self.course is None else root / self.course

    @property
    def only(self) -> str:
        return ",".join(self.points)

    def save(self, root: Path, name: str) -> None:
        write_atomically(record_folder(root, name) / FILE_NAME, json.dumps(asdict(self), indent=2) + "\n")

    @staticmethod
    def load(root: Path, name: str) -> "AssignmentRecord":
        path = record_folder(root, name) / FILE_NAME
        try:
            record = AssignmentRecord(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise _damaged(path) from error
        if list(map(type, [record.course or "", record.points, record.seed, record.sandbox])) != [str, dict, int, bool]:
            raise _damaged(path)
        return record


def record_folder(root: Path, name: str) -> Path:
    return root / RECORDS / name


def is_ours(root: Path, name: str) -> bool:
    return (record_folder(root, name) / FILE_NAME).exists()


def our_assignments(root: Path) -> list[str]:
    return sorted(path.parent.name for path in (root / RECORDS).glob(f"*/{FILE_NAME}"))


def _damaged(path: Path) -> UsageError:
    return UsageError(f"{path} cannot be read. Restore it, or delete it and run `logitlab nbgrader` with --force.")
